#pragma once

// Terraform's state format, version 4.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.h"
#include "model/shape.h"

namespace graft::terraform {

// One object that a state tracks.
struct Instance {
  std::string address;  // module.a.aws_subnet.b[0], data.aws_vpc.main
  std::string type;
  bool managed = true;  // false for a data source
  Value attributes;     // with the secrets marked
};

struct State {
  std::string writer_version;
  Value outputs = Value::map();  // by name, with the secrets marked
  std::vector<Instance> instances;
};

// Throws a terminal error that begins with `what` and names the cause: empty, cut off, encrypted, or too old or new.
State read_state(std::string text, std::string_view what);

// Older writers record only the secrets that the configuration marked, and leave those of a provider's schema
// unmarked. This marks them, from the schema if the provider is installed, and else by their usual names.
void mark_provider_secrets(State& state, Schemas& schemas);

// What expressions read: {outputs, resources}.
Value to_value(State state);

// The text of a state without those instances, one serial number on.
std::string without_instances(std::string text, const std::vector<std::string>& addresses);
// The same with instances at other addresses of their blocks: the new one, by the old.
std::string with_moves(std::string text, const std::map<std::string, std::string>& moves);
// The same with other values for some attributes, by address.
std::string with_attributes(std::string text, const std::map<std::string, Value>& attributes);

}  // namespace graft::terraform
