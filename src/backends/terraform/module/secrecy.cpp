#include "backends/terraform/module/secrecy.h"

#include "backends/terraform/hcl/syntax.h"
#include "input/json.h"

namespace graft::terraform {
namespace {

// An expression that is more than one string stands for its value.
Value variables_in_file(const std::string& text) {
  if (hcl::is_json(text)) return input::parse_json(text, "an item of tfvars");
  Value variables = Value::map();
  const std::vector<hcl::Block> wrapped = hcl::parse("file {\n" + text + "\n}", "tfvars");
  for (const auto& [name, expression] : wrapped.front().arguments) {
    variables.set(name, hcl::unquote(expression).value_or(expression));
  }
  return variables;
}

Value secrets_by_variable(const Value& inputs) {
  constexpr std::string_view prefix = "TF_VAR_";
  Value secrets = Value::map();
  for (const Member& variable : inputs["env"].members()) {
    if (variable.value.sensitive() && variable.key.starts_with(prefix)) {
      secrets.set(variable.key.substr(prefix.size()), variable.value);
    }
  }
  for (const Value& text : inputs["tfvars"].items()) {
    const Value variables = text.sensitive() ? variables_in_file(text.str()) : Value();
    for (const Member& variable : variables.members()) secrets.set(variable.key, sensitive(variable.value));
  }
  for (const Member& variable : inputs["vars"].members()) {
    if (variable.value.contains_sensitive()) secrets.set(variable.key, variable.value);
  }
  return secrets;
}

}  // namespace

std::set<std::string> secret_variables(const Value& inputs) {
  const Value secrets = secrets_by_variable(inputs);
  std::set<std::string> names;
  for (const Member& secret : secrets.members()) names.insert(secret.key);
  return names;
}

void Secrecy::learn(const Value& inputs) {
  scrubber_.learn(inputs);
  scrubber_.learn(secrets_by_variable(inputs));
}

void Secrecy::mark(Value& value) const {
  if (value.is_list()) {
    for (Value& item : value.edit_items()) mark(item);
  } else if (value.is_map()) {
    for (Member& member : value.edit_members()) mark(member.value);
  } else if (value.is_string() && scrubber_.scrub(value.str()) != value.str()) {
    value.mark_sensitive();
  }
}

void Secrecy::mark(Preview& preview) const {
  mark(preview.planned);
  for (FieldChange& change : preview.changes) {
    mark(change.before);
    mark(change.after);
    change.note = scrubber_.scrub(change.note);
  }
  for (std::string& note : preview.notes) note = scrubber_.scrub(note);
  for (std::string& warning : preview.warnings) warning = scrubber_.scrub(warning);
}

void Secrecy::mark(Written& written) const {
  mark(written.observed);
  for (std::string& warning : written.warnings) warning = scrubber_.scrub(warning);
}

void Secrecy::mark(Observation& observed) const {
  mark(observed.value);
  if (!observed.parts) return;
  std::vector<Part> parts = *observed.parts;
  for (Part& part : parts) {
    mark(part.preview);
    part.observed.label = scrubber_.scrub(part.observed.label);
  }
  observed.parts = std::make_shared<const std::vector<Part>>(std::move(parts));
}

Failure Secrecy::scrubbed(const Failure& failure) const {
  std::vector<Error> errors = failure.errors();
  for (Error& error : errors) error.message = scrubber_.scrub(error.message);
  return Failure(std::move(errors));
}

}  // namespace graft::terraform
