#include "backends/provider/natural_key.h"

#include <algorithm>

#include "backends/provider/meaning.h"
#include "backends/provider/pattern.h"
#include "core/json_writer.h"
#include "core/text.h"

namespace graft::provider {
namespace {

const Value no_value;

const std::string& first_step(const Path& path) { return std::get<std::string>(path.steps().front()); }

// Unknown if something on the way is.
Value part_at(const Path& path, const Value& fields) {
  if (const Value* part = path.find_in(fields)) return *part;
  return fields.is_unknown() || fields[first_step(path)].is_unknown() ? Value::unknown() : Value();
}

bool is_given(const Value& part) { return !part.is_null() && (part.is_number() || part.is_bool() || !is_blank(part)); }

std::optional<Key> identity_key(const ResourceType& type, const Value& fields) {
  if (type.identity() == nullptr || !type.entry().members.empty()) return std::nullopt;
  Key key;
  for (const Field& part : type.identity()->parts) {
    if (part.name == type.provider().region_field) continue;
    if (!fields[part.name].is_null() || (fields.is_unknown() && part.required)) {
      key.fields.push_back(part.name);
    } else if (part.required) {
      return std::nullopt;
    }
  }
  // With no part at all it names one object for each account, unless a part that can be set was left out.
  const auto is_left_out = [&](const Field& part) {
    const Field* field = type.root().part(part.name);
    return field != nullptr && field->settable() && part.name != type.provider().region_field;
  };
  const std::vector<Field>& parts = type.identity()->parts;
  if (key.fields.empty() && std::any_of(parts.begin(), parts.end(), is_left_out)) return std::nullopt;
  return key;
}

std::string text_of_part(const Value& part) { return part.is_scalar() ? part.as_text() : to_json(part); }

}  // namespace

std::optional<NaturalKey> NaturalKey::of(const ResourceType& type, const Value& fields) {
  std::vector<NaturalKey> keys = all_of(type, fields);
  return keys.empty() ? std::nullopt : std::optional(std::move(keys.front()));
}

std::vector<NaturalKey> NaturalKey::all_of(const ResourceType& type, const Value& fields) {
  std::vector<NaturalKey> keys;
  if (type.provider().ledger_only) return keys;
  const TypeEntry& entry = type.entry();
  const auto is_filled = [&](const std::string& name) {
    return entry.defaults.contains(name) || is_given(part_at(Path::parse(name), fields));
  };
  for (const Key& key : entry.keys) {
    if (!std::ranges::all_of(key.fields, is_filled) || !std::ranges::all_of(key.given, is_filled)) continue;
    keys.push_back({type, key, false, fields});
    if (!key.falls_back) break;
  }
  if (!keys.empty()) return keys;
  if (std::optional<Key> key = identity_key(type, fields)) keys.push_back({type, std::move(*key), true, fields});
  return keys;
}

NaturalKey::NaturalKey(const ResourceType& type, Key rule, bool is_identity, const Value& fields)
    : type_(type), rule_(std::move(rule)), is_identity_(is_identity), fields_(Value::map()), tags_(Value::map()) {
  Names parts = rule_.fields;
  parts.insert(parts.end(), rule_.optional.begin(), rule_.optional.end());
  parts.insert(parts.end(), rule_.given.begin(), rule_.given.end());
  for (const std::string& name : parts) {
    const Path path = Path::parse(name);
    const Value part = part_at(path, fields);
    known_ = known_ && !part.contains_unknown();
    if (!part.is_null()) path.edit_in(fields_) = part;
    if (first_step(path) != type.tags() && !is_among(name, rule_.given)) paths_.push_back(path);
  }
  if (fields_[type.tags()].is_map()) tags_ = fields_[type.tags()];
  if (rule_.exact) known_ = known_ && !fields.contains_unknown();
  meaning_ = canonical(type, fields_);
}

const Value& NaturalKey::meaning_at(const Path& path) const {
  const Value* part = path.find_in(meaning_);
  return part == nullptr ? no_value : *part;
}

bool NaturalKey::leads_to_marker() const { return rule_.weak && !has_tags() && type_.entry().arn_type.empty(); }

bool NaturalKey::is_a_name() const { return is_identity_ || (rule_.search.empty() && !has_tags()); }

bool NaturalKey::shows_absence() const {
  if (rule_.search.empty()) return !has_tags() || !type_.finds_tags_by_index();
  return !type_.is_index(rule_.search);
}

bool NaturalKey::address_is_whole() const {
  const auto can_change = [&](const Path& path) { return is_among(path.str(), type_.entry().renamable); };
  return !has_tags() && std::ranges::none_of(paths_, can_change);
}

std::string NaturalKey::address() const {
  if (rule_.exact) return {};
  Names parts;
  for (const Path& path : paths_) {
    const Value& part = meaning_at(path);
    if (part.contains_unknown()) return {};
    if (part.is_null() || is_among(path.str(), type_.entry().renamable)) continue;
    parts.push_back(path.str() + "=" + to_json(part));
  }
  return join(parts, " ");
}

std::string NaturalKey::values() const {
  Names parts;
  for (const Path& path : paths_) {
    const Value part = part_at(path, fields_);
    if (!part.is_null() && !part.contains_unknown()) parts.push_back(text_of_part(part));
  }
  for (const Member& tag : tags_.members()) {
    if (tag.value.is_string()) parts.push_back(tag.value.str());
  }
  return join(parts, " ");
}

std::string NaturalKey::names() const {
  Names parts;
  for (const Path& path : paths_) {
    if (!meaning_at(path).is_null()) parts.push_back(path.str());
  }
  parts.insert(parts.end(), rule_.given.begin(), rule_.given.end());
  for (const Member& tag : tags_.members()) parts.push_back(tag.key + " tag");
  if (rule_.exact) parts.emplace_back("other declared values");
  if (parts.empty()) return "its type";
  const std::string last = parts.back();
  parts.pop_back();
  return parts.empty() ? "its " + last : fmt::format("its {} and {}", join(parts, ", "), last);
}

NaturalKey NaturalKey::completed(const Reader& reader) const {
  Value fields = fields_;
  for (const auto& fallback : type_.entry().defaults) {
    const Path path = Path::parse(fallback.first);
    if (!is_among(fallback.first, rule_.fields) || is_given(part_at(path, fields))) continue;
    const Value::Items found = reader.cloud().search(fallback.second, reader.scope(fields), reader.region());
    if (found.size() != 1) {
      fail(ErrorKind::terminal, fmt::format("{} needs {}, which has no default here", type_.name(), fallback.first),
           "declare it");
    }
    path.edit_in(fields) = found.front();
  }
  return {type_, rule_, is_identity_, fields};
}

Objects NaturalKey::candidates(const Reader& reader) const {
  Value scope = reader.scope(fields_);
  scope.set("@tags", has_tags() ? tags_ : Value());
  if (!rule_.search.empty()) return reader.by_search(rule_.search, scope);
  if (has_tags()) return reader.by_tags(tags_);
  std::optional<Object> object;
  if (is_identity_) {
    object = reader.by_identity(fields_);
  } else {
    const std::string id = fill_text(rule_.import.empty() ? type_.entry().id : rule_.import, scope);
    if (id.empty()) fail(ErrorKind::terminal, fmt::format("the key of {} does not give its import id", type_.name()));
    object = reader.by_id(id);
  }
  if (!object) return {};
  if (!rule_.confirm.empty() && reader.cloud().search(rule_.confirm, object->state(), reader.region()).empty()) {
    fail(ErrorKind::terminal, fmt::format("{} {} exists, but not where it is declared", type_.name(), values()),
         "declare where it is, or another name");
  }
  return {std::move(*object)};
}

bool NaturalKey::matches(const Object& object) const {
  const auto agrees = [&](const Path& path) {
    if (type_.entry().defaults.contains(path.str()) && part_at(path, fields_).is_null()) return true;
    const Value* live = path.find_in(object.meaning);
    if (same_or_blank(meaning_at(path), live == nullptr ? no_value : *live)) return true;
    // The provider was asked for this very identity, and may report a part of it in a longer form, or not at all.
    return is_identity_ && (live == nullptr || lower(last_part_of(text_of_part(*live))) ==
                                                   lower(last_part_of(text_of_part(meaning_at(path)))));
  };
  return std::all_of(paths_.begin(), paths_.end(), agrees) && provider::has_tags(object, tags_);
}

bool is_marked(const ResourceType& type, const std::optional<NaturalKey>& key) {
  return !type.tags().empty() && !(key && key->is_a_name());
}

bool is_sought_by_marker(const ResourceType& type, const std::optional<NaturalKey>& key) {
  if (!is_marked(type, key)) return false;
  if (key && key->leads_to_marker()) return true;
  const bool is_shared = !key || key->has_tags() || key->rule().weak || key->rule().exact;
  return type.can_be_found_by_tags() && (is_shared || !type.entry().tagged.empty());
}

Objects marked_with(const Reader& reader, const Value& fields, const Value& tags) {
  const std::optional<NaturalKey> key = NaturalKey::of(reader.type(), fields);
  if (!key || !key->leads_to_marker()) return reader.by_tags(tags);
  Objects objects = key->completed(reader).candidates(reader);
  std::erase_if(objects, [&](const Object& object) { return !has_tags(object, tags); });
  return objects;
}

}  // namespace graft::provider
