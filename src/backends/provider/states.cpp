#include "backends/provider/states.h"

#include <algorithm>

#include "backends/provider/meaning.h"
#include "backends/provider/pairing.h"

namespace graft::provider {
namespace {

template <typename Drop>
Value without_fields(const Field& field, const Value& value, const Drop& drop) {
  Value result = value;
  if (value.is_list() && field.is_sequence()) {
    for (Value& item : result.edit_items()) item = without_fields(field.element(), item, drop);
  } else if (value.is_map() && field.kind != Field::Kind::dynamic) {
    for (Member& member : result.edit_members()) {
      const Field* part = field.kind == Field::Kind::map ? &field.element() : field.part(member.key);
      member.value = part == nullptr || drop(*part) ? Value() : without_fields(*part, member.value, drop);
    }
  }
  return result;
}

// Whether all that the config sets is so in the state.
bool describes(const Value& config, const Value& state) {
  if (config.is_map() && state.is_map()) {
    return std::ranges::all_of(config.members(),
                               [&](const Member& each) { return describes(each.value, state[each.key]); });
  }
  if (config.is_list() && state.is_list()) return std::ranges::equal(config.items(), state.items(), describes);
  return config.is_null() || same_or_blank(config, state);
}

// A set's elements have no names, so each is paired with the first unused one that differs only in computed fields.
Value proposed_set(const Field& element, const Value& prior, const Value& config) {
  Value::Items unused = prior.is_list() ? prior.items() : Value::Items();
  Value result = config;
  for (Value& item : result.edit_items()) {
    const auto partner = std::find_if(unused.begin(), unused.end(), [&](const Value& candidate) {
      return proposed_state(element, candidate, item) == candidate;
    });
    item = proposed_state(element, partner == unused.end() ? Value() : *partner, item);
    if (partner != unused.end()) unused.erase(partner);
  }
  return result;
}

}  // namespace

Value mirror_of(const Field& field, const Value& state) {
  return without_fields(field, state, [](const Field& part) { return !part.settable() || part.write_only; });
}

Value without_inherited(const Field& field, const Value& prior, const Value& config) {
  if (config.is_null() && field.computed && field.settable()) return {};
  Value result = prior;
  if (prior.is_map() && config.is_map() && field.kind == Field::Kind::object) {
    for (const Field& part : field.parts)
      result.set(part.name, without_inherited(part, prior[part.name], config[part.name]));
  } else if (prior.is_list() && config.is_list() && field.kind == Field::Kind::list) {
    for (std::size_t index = 0; index < std::min(prior.size(), config.size()); ++index) {
      result.edit_items()[index] = without_inherited(field.element(), prior.items()[index], config.items()[index]);
    }
  }
  return result;
}

Value without_unknowns(const Value& value) {
  Value known = value.is_unknown() ? Value() : value;
  if (known.is_list()) {
    for (Value& item : known.edit_items()) item = without_unknowns(item);
  } else if (known.is_map()) {
    for (Member& member : known.edit_members()) member.value = without_unknowns(member.value);
  }
  return known;
}

Value without_given_secrets(const Field& field, const Value& state) {
  return without_fields(field, state, [](const Field& part) { return part.sensitive && !part.computed; });
}

Value proposed_state(const Field& field, const Value& prior, const Value& config) {
  if (field.write_only) return {};
  if (config.is_null() && field.computed) return prior;
  if (config.is_null()) return field.block && field.is_sequence() ? Value::list() : Value();
  Value result = config;
  if (config.is_map() && field.kind == Field::Kind::object) {
    for (const Field& part : field.parts)
      result.set(part.name, proposed_state(part, prior[part.name], config[part.name]));
  } else if (config.is_map() && field.kind == Field::Kind::map) {
    for (Member& member : result.edit_members()) {
      member.value = proposed_state(field.element(), prior[member.key], member.value);
    }
  } else if (config.is_list() && field.is_sequence() && field.element().kind == Field::Kind::object) {
    if (field.kind == Field::Kind::set) return proposed_set(field.element(), prior, config);
    const Value::Items before = prior.is_list() ? prior.items() : Value::Items();
    const Partners partners = pair_items(field, config.items(), before, describes);
    for (std::size_t index = 0; index < config.size(); ++index) {
      const Value partner = partners[index] ? before[*partners[index]] : Value();
      result.edit_items()[index] = proposed_state(field.element(), partner, config.items()[index]);
    }
  }
  return result;
}

}  // namespace graft::provider
