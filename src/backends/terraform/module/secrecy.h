#pragma once

#include <set>
#include <string>

#include "core/error.h"
#include "core/secrets.h"
#include "model/part.h"

namespace graft::terraform {

// `inputs` is a module's body, or what inputs_of makes of it.
std::set<std::string> secret_variables(const Value& inputs);

// tofu follows a secret through expressions, but loses it where a provider copies it to another attribute.
// This finds it again by its text.
class Secrecy {
 public:
  void learn(const Value& inputs);

  void mark(Value& value) const;
  void mark(Preview& preview) const;
  void mark(Observation& observed) const;
  void mark(Written& written) const;
  Failure scrubbed(const Failure& failure) const;

 private:
  Scrubber scrubber_;
};

}  // namespace graft::terraform
