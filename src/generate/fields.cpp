#include "generate/fields.h"

#include <algorithm>

#include "backends/provider/marker.h"
#include "backends/provider/meaning.h"
#include "backends/provider/pattern.h"
#include "core/path.h"
#include "model/backend.h"

namespace graft::generate {
namespace {

using provider::Field;
using provider::is_among;
using provider::is_blank;
using provider::ResourceType;

bool holds_blocks(const Field& field) { return field.is_sequence() && field.element().kind == Field::Kind::object; }

class Selector {
 public:
  Selector(const ResourceType& type, Value facts)
      : type_(type),
        own_(hints_for(type.name())),
        common_(hints_for(provider_of(type.name()))),
        key_(key_fields(type)),
        facts_(std::move(facts)) {}

  Selection run(const Value& state, const Value& defaults) {
    Value fields = select_members(type_.root(), "", state, defaults);
    return {std::move(fields), std::move(secrets_)};
  }

 private:
  bool is_left_out(const Field& field, const std::string& path) const {
    if (!field.settable() || field.write_only || path == "id" || is_among(path, type_.provider().all_tags)) return true;
    if (is_among(path, own_.omit) || is_among(path, common_.omit)) return true;
    if (type_.is_create_only(path) && !field.required) return true;
    return field.deprecated && !is_needed(field, path);
  }

  bool is_needed(const Field& field, const std::string& path) const {
    return field.required || is_among(path, key_) || is_among(path, own_.keep);
  }

  const provider::Collection* collection_around(const std::string& path) const {
    return type_.collection(path.substr(0, path.find('.')));
  }

  bool is_usual(const std::string& path, const Value& value) const {
    const Value* usual = own_.usual.contains(path) ? own_.usual.find(path) : common_.usual.find(path);
    return usual != nullptr && provider::fill(*usual, facts_) == value;
  }

  bool says_something(const Field& field, const std::string& path, const Value& value, const Value& fallback) const {
    if (value.is_null() || is_usual(path, value)) return false;
    // An entry is compared whole, so it cannot leave a default out.
    if (const provider::Collection* collection = collection_around(path)) {
      const bool needs_zero = field.required || field.name.ends_with("_port") || is_among(field.name, collection->key);
      return !is_blank(value) || (value.is_number() && needs_zero);
    }
    if (value == Value("")) return false;
    if (field.required) return true;
    if (is_needed(field, path)) return !is_blank(value) || value.is_number();
    if (fallback.is_null() || fallback.contains_unknown() || holds_blocks(field)) return !is_blank(value);
    return !provider::same_or_blank(value, fallback);
  }

  Value select_members(const Field& object, const std::string& parent, const Value& state, const Value& defaults) {
    Value kept = Value::map();
    for (const Field& field : object.parts) {
      const std::string path = provider::field_path(parent, field);
      if (is_left_out(field, path)) continue;
      Value value = select(field, path, state[field.name], defaults[field.name]);
      if (says_something(field, path, value, defaults[field.name])) kept.set(field.name, std::move(value));
    }
    for (const Names& group : type_.entry().one_of) keep_first_of(group, parent.empty() ? "" : parent + ".", kept);
    return kept;
  }

  // A read may fill several fields that exclude one another.
  static void keep_first_of(const Names& paths, const std::string& prefix, Value& kept) {
    bool has_one = false;
    for (const std::string& path : paths) {
      if (!path.starts_with(prefix)) continue;
      const std::string name = path.substr(prefix.size());
      if (has_one) kept.erase(name);
      has_one = has_one || kept.contains(name);
    }
  }

  Value select(const Field& field, const std::string& path, const Value& value, const Value& defaults) {
    if (field.sensitive || value.sensitive()) return withhold(path, value);
    if (field.kind == Field::Kind::object && value.is_map()) return select_members(field, path, value, defaults);
    if (field.kind == Field::Kind::map && value.is_map()) return select_keys(field, path, value);
    if (holds_blocks(field) && (collection_around(path) == nullptr || !value.contains_sensitive())) {
      return select_blocks(field, path, value, defaults);
    }
    return value.contains_sensitive() ? withhold(path, value) : value;
  }

  Value select_keys(const Field& field, const std::string& path, const Value& map) {
    Value kept = Value::map();
    for (const Member& member : map.members()) {
      const bool is_secret = member.value.sensitive();
      Value value = select(field.element(), is_secret ? child_path(path, member.key) : path, member.value, {});
      if (!value.is_null()) kept.set(member.key, std::move(value));
    }
    return kept;
  }

  // A schema's defaults are the same for each block of a list.
  Value select_blocks(const Field& field, const std::string& path, const Value& blocks, const Value& defaults) {
    const Value fallback = defaults.size() == 0 ? Value() : defaults.items().front();
    Value kept = Value::list();
    for (const Value& block : blocks.items()) kept.push_back(select_members(field.element(), path, block, fallback));
    if (kept.size() != 1) return kept;
    const Value& only = kept.items().front();
    const bool is_a_switch = field.element().settable_names().empty();
    if (only.size() == 0) return is_a_switch || is_needed(field, path) ? kept : Value();
    return field.single ? only : kept;
  }

  Value withhold(const std::string& path, const Value& value) {
    if (!is_blank(value)) secrets_.push_back(path);
    return {};
  }

  const ResourceType& type_;
  const Hints& own_;
  const Hints& common_;
  Names key_;
  Value facts_;
  Names secrets_;
};

Value required_members(const Field& object, const Value& state, const Names& also) {
  Value bare = Value::map();
  for (const Field& field : object.parts) {
    const Value& value = state[field.name];
    if (!field.settable() || field.deprecated || field.name == "timeouts") continue;
    if (holds_blocks(field) && value.size() != 0) {
      bare.set(field.name, Value::list({required_members(field.element(), value.items().front(), {})}));
    } else if (field.required || (is_among(field.name, also) && !is_blank(value))) {
      bare.set(field.name, value);
    }
  }
  return bare;
}

}  // namespace

Selection select_fields(const ResourceType& type, const Value& state, const Value& defaults, const Value& facts) {
  return Selector(type, facts).run(state, defaults);
}

Value bare_fields(const ResourceType& type, const Value& state) {
  Names needed = key_fields(type);
  const Names& kept = hints_for(type.name()).keep;
  needed.insert(needed.end(), kept.begin(), kept.end());
  Value bare = required_members(type.root(), state, needed);
  for (const provider::Collection& collection : type.entry().collections) bare.erase(collection.name);
  return bare;
}

Names key_fields(const ResourceType& type) {
  Names fields;
  for (const provider::Key& key : type.entry().keys) {
    for (const Names& paths : {key.fields, key.optional}) {
      for (const std::string& path : paths) fields.push_back(path.substr(0, path.find_first_of(".[")));
    }
  }
  if (!fields.empty() || type.identity() == nullptr) return fields;
  for (const Field& part : type.identity()->parts) fields.push_back(part.name);
  return fields;
}

Value declarable_tags(Value tags) {
  std::erase_if(tags.edit_members(), [](const Member& tag) {
    return tag.key == provider::marker_tag || tag.key == provider::token_tag || tag.key.starts_with("aws:") ||
           tag.key.starts_with("goog-") || lifecycle_key_of(tag.key).has_value();
  });
  return tags;
}

}  // namespace graft::generate
