#include "dialects/lifecycle_defaults.h"

namespace graft::dialects {
namespace {

Value assigned_lifecycle(const std::vector<std::string>& assignments, Diagnostics& diagnostics) {
  Value keys;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == assignment.size()) {
      diagnostics.error({}, fmt::format("--lifecycle takes KEY=VALUE, not \"{}\"", assignment),
                        "as in --lifecycle takeover=true");
      continue;
    }
    const std::string key = assignment.substr(0, equals);
    const bool adds_paths = (key == "initial" || key == "exclusive") && keys.contains(key);
    keys.set(key, (adds_paths ? keys[key].str() + "," : "") + assignment.substr(equals + 1));
  }
  Diagnostics faults;
  read_lifecycle(keys, faults);
  for (const Error& fault : faults.errors()) diagnostics.error({}, "--lifecycle: " + fault.message, fault.hint);
  return keys;
}

}  // namespace

Value inherited_lifecycle(const Value& defaults, Value own) {
  if (own.is_null()) return defaults.is_map() ? defaults : own;
  if (!defaults.is_map() || !own.is_map()) return own;
  const bool has_role = own.contains("role");
  Diagnostics reported_by_validation;
  const Create create = read_lifecycle(own, reported_by_validation).create;
  for (const auto& [key, value] : defaults.members()) {
    const bool is_set_by_role = has_role && (key == "create" || key == "update" || key == "delete");
    const bool has_no_sense =
        (key == "replace" && create != Create::always) || (key == "adopt" && create == Create::never);
    if (own[key].is_null() && !is_set_by_role && !has_no_sense) own.set(key, value);
  }
  return own;
}

void apply_lifecycle_defaults(const std::vector<std::string>& assignments, Stack& stack, Diagnostics& diagnostics) {
  const std::size_t earlier_faults = diagnostics.errors().size();
  read_lifecycle(stack.lifecycle, diagnostics);
  const Value assigned = assigned_lifecycle(assignments, diagnostics);
  if (diagnostics.errors().size() != earlier_faults) return;
  stack.lifecycle = inherited_lifecycle(stack.lifecycle, assigned);
  if (stack.lifecycle.size() == 0) return;
  for (Resource& resource : stack.graph.resources) {
    const bool only_reads = resource.kind == ResourceKind::terraform_state || resource.kind == ResourceKind::data;
    if (!only_reads) resource.lifecycle = inherited_lifecycle(stack.lifecycle, std::move(resource.lifecycle));
  }
}

}  // namespace graft::dialects
