#include "backends/provider/ways/likely_key.h"

#include <algorithm>

#include "backends/provider/pattern.h"
#include "backends/provider/states.h"
#include "core/text.h"

namespace graft::provider {
namespace {

// Nothing if the provider will not say.
std::optional<plugin::Plan> trial_plan(const Reader& reader, const Value& prior, const Value& config) {
  const ResourceType& type = reader.type();
  std::optional<plugin::Plan> plan;
  Diagnostics().attempt({}, [&] {
    plan = reader.cloud().client().plan(type.name(), {prior}, proposed_state(type.root(), prior, config), config);
  });
  return plan;
}

// The scopes that are not declared, as the provider will fill them.
Value with_default_scopes(const Reader& reader, Value fields, const Value& planned) {
  const ProviderEntry& provider = reader.type().provider();
  for (const std::string& name : provider.scopes) {
    const Path path = Path::parse(name);
    const Value* usual = path.find_in(planned);
    if (path.find_in(fields) == nullptr && usual != nullptr && usual->is_string()) path.edit_in(fields) = *usual;
  }
  const Value defaults = fill_arguments(provider.scope_defaults, reader.scope(Value::map()));
  for (const Member& scope : defaults.members()) {
    if (!fields.contains(scope.key) && reader.type().root().part(scope.key) != nullptr)
      fields.set(scope.key, scope.value);
  }
  return fields;
}

// An object that differs from the declared one in each of these parts.
Value other_than(const NameParts& parts, const Value& planned) {
  Value state = without_unknowns(planned);
  state.set("id", "other");
  for (const NamePart& part : parts) {
    if (part.value.is_unknown()) continue;
    part.path.edit_in(state) = part.value.is_int() ? Value(part.value.as_int() + 1) : Value(part.text() + "x");
  }
  return state;
}

}  // namespace

LikelyKey::LikelyKey(const Reader& reader, const Value& fields) : parts_(name_parts(reader.type(), fields)) {
  const ProviderEntry& provider = reader.type().provider();
  const bool has_defaults = !provider.scopes.empty() || !provider.scope_defaults.is_null();
  if (parts_.empty() || (parts_.size() == own_names().size() && !has_defaults)) return;

  const std::optional<plugin::Plan> fresh = trial_plan(reader, {}, fields);
  const Value planned = fresh ? fresh->planned.state : fields;
  const Value whole = with_default_scopes(reader, fields, planned);
  parts_ = name_parts(reader.type(), whole);
  if (parts_.size() == own_names().size()) return;
  const std::optional<plugin::Plan> moved = trial_plan(reader, other_than(parts_, planned), whole);
  const auto can_change = [&](const NamePart& part) {
    if (part.role == NamePart::Role::own_name || is_among(part.path.str(), provider.scopes)) return false;
    if (is_in_import_id(reader.type(), part.path.str())) return false;
    if (!moved) return part.role == NamePart::Role::trait;
    return std::ranges::find(moved->replace, part.path) == moved->replace.end();
  };
  for (const NamePart& part : parts_) {
    if (part.is_required && can_change(part)) changeable_.push_back(part);
  }
  std::erase_if(parts_, can_change);
}

bool LikelyKey::is_known() const {
  return std::ranges::none_of(parts_, [](const NamePart& part) { return part.value.is_unknown(); });
}

Value with_planned_defaults(const Reader& reader, const Value& fields) {
  const std::optional<plugin::Plan> fresh = trial_plan(reader, {}, fields);
  Value whole = with_default_scopes(reader, fields, {});
  if (!fresh) return whole;
  for (const Member& planned : fresh->planned.state.members()) {
    if (planned.value.is_scalar() && whole[planned.key].is_null()) whole.set(planned.key, planned.value);
  }
  return whole;
}

NameParts differing_parts(const NameParts& parts, const Object& object, Unread unread) {
  NameParts differing = parts;
  std::erase_if(differing, [&](const NamePart& part) {
    const Value* found = part.path.find_in(object.state());
    const std::string live = found != nullptr && found->is_scalar() ? found->as_text() : "";
    if (live.empty()) return unread == Unread::agrees;
    return part.role == NamePart::Role::scope ? same_name(live, part.text()) : live == part.text();
  });
  return differing;
}

bool has_part(const NameParts& parts, const Path& path) {
  return std::ranges::find(parts, path, &NamePart::path) != parts.end();
}

Value fields_of(const NameParts& parts) {
  Value fields = Value::map();
  for (const NamePart& part : parts) part.path.edit_in(fields) = part.value;
  return fields;
}

std::string names_of(const NameParts& parts) {
  Names names;
  for (const NamePart& part : parts) names.push_back(std::get<std::string>(part.path.steps().back()));
  if (names.size() < 2) return "its " + join(names, "");
  return fmt::format("its {} and {}", join({names.begin(), names.end() - 1}, ", "), names.back());
}

}  // namespace graft::provider
