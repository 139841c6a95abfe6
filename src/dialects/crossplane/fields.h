#pragma once

// Turns `forProvider` and `initProvider` into a provider's fields.

#include <functional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/path.h"
#include "dialects/crossplane/kinds.h"

namespace graft::dialects::crossplane {

// A field that has a `*Ref`, `*Refs` or `*Selector`.
struct Link {
  std::vector<std::string> fields;  // from the type's root
  bool is_list = false;
  Value given;  // the field's own value, if it has one too
  Value reference;
  Value selector;
  std::string reference_path;  // as they were written, for errors
  std::string selector_path;
};

// A field that has a `*SecretRef`. Its value among the fields is unknown.
struct SecretUse {
  Path path;
  Value reference;  // of a key, of a whole Secret, or a list of the first
  std::string reference_path;
  bool generated = false;  // the Secret is to get a random password if it does not exist
};

struct Fields {
  Value values;
  Value region;                      // if it says where the object is, and is no field; global types take one too
  std::vector<std::string> initial;  // the paths that only `initProvider` has
  std::vector<SecretUse> secrets;
};

using Resolver = std::function<Value(const Link& link)>;

// Only names are checked here. The provider's backend checks the values.
Fields read_fields(const Kind& kind, const Value& manifest, const Resolver& resolve, Diagnostics& diagnostics);

}  // namespace graft::dialects::crossplane
