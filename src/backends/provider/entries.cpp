#include "backends/provider/entries.h"

#include <algorithm>

#include "backends/provider/codecs/codec.h"
#include "backends/provider/collections.h"
#include "backends/provider/marker.h"
#include "backends/provider/meaning.h"

namespace graft::provider {
namespace {

// One field that holds entries.
struct EntryField {
  Collection collection;
  std::unique_ptr<EntryCodec> codec;
  bool is_tags = false;

  Value live_in(const Object& object) const {
    if (is_tags) return object.tags;
    const Value& all = object.state()[collection.live];
    return all.is_map() ? all : value_at(collection.name, object.state());
  }
};

// Tags' paths begin with the provider's name for them, whatever this type calls its field.
std::vector<EntryField> entry_fields(const ResourceType& type, const Value& fields) {
  std::vector<EntryField> all;
  if (!type.tags().empty()) all.push_back({{.name = type.tags()}, tags_codec(type.tags(), type.provider().tags), true});
  for (Collection& each : collections_of(type)) {
    if (!applies_to(each, fields)) continue;
    std::unique_ptr<EntryCodec> codec = each.document         ? document_codec(type, each)
                                        : each.codec == "map" ? map_codec(type, each)
                                                              : keyed_set_codec(type, each);
    all.push_back({std::move(each), std::move(codec)});
  }
  return all;
}

// Also the blocks on the way to it that hold nothing else.
void erase_with_blocks(const std::string& path, Value& fields) {
  if (!Path::parse(path).erase_in(fields)) return;
  const std::size_t cut = path.find_last_of(".[");
  if (cut == std::string::npos) return;
  const std::string parent = path.substr(0, cut);
  if (value_at(parent, fields).size() == 0) erase_with_blocks(parent, fields);
}

// A table has exactly the attributes that its keys and its indexes name, whoever added either.
void follow_edits(const Collection& follower, const Object& object, EditedFields& fields) {
  const documents::Rule& rule = *follower.document;
  const auto is_edited = [&](const std::string& field) { return fields.after.contains(field); };
  if (!is_edited(follower.name) && std::ranges::none_of(rule.follows, is_edited)) return;
  const auto afterwards = [&](const std::string& field) {
    return is_edited(field) ? fields.after[field] : value_at(field, object.state());
  };
  Names named;
  const auto collect = [&](const auto& self, const Value& value, const std::string& field) -> void {
    if (value.is_string() && field != "name") named.push_back(value.str());
    for (const Value& item : value.is_list() ? value.items() : Value::Items()) {
      if (item.is_map()) self(self, item, field);
    }
    for (const Member& part : value.is_map() ? value.members() : Value::Members()) self(self, part.value, part.key);
  };
  for (const std::string& field : rule.follows) collect(collect, afterwards(field), field);
  const Value live = value_at(follower.name, object.state());
  Value kept = Value::list();
  for (const Value& items : {afterwards(follower.name), live}) {
    for (const Value& item : items.items()) {
      if (std::erase(named, item[rule.key.empty() ? "name" : rule.key.front()].str()) != 0) kept.push_back(item);
    }
  }
  fields.before.set(follower.name, live);
  fields.after.set(follower.name, std::move(kept));
}

}  // namespace

Value without_entries(const ResourceType& type, Value fields) {
  if (!fields.is_map()) return fields;
  fields.erase(type.tags());
  for (const Collection& each : collections_of(type)) {
    if (applies_to(each, fields)) erase_with_blocks(each.name, fields);
  }
  return fields;
}

DeclaredEntries declared_entries(const ResourceType& type, const Value& fields, const Value& default_tags) {
  DeclaredEntries entries{Value::map()};
  for (const auto& [collection, codec, is_tags] : entry_fields(type, fields)) {
    const bool has_defaults = !is_tags || codec->split_declared(default_tags, entries.known);
    const bool has_own = codec->split_declared(value_at(collection.name, fields), entries.known);
    if (!has_defaults || !has_own) entries.unknown.push_back(codec->root());
  }
  return entries;
}

Value live_entries(const ResourceType& type, const Object& object, const Subject& subject) {
  Value entries = Value::map();
  for (const EntryField& field : entry_fields(type, object.state()))
    field.codec->split_live(field.live_in(object), subject, entries);
  return entries;
}

Names reserved_tags(const std::string& type, const Value& live_entries) {
  const ProviderEntry& provider = provider_entry(provider_of(type));
  Names paths;
  for (const Member& entry : live_entries.members()) {
    if (!path_within(entry.key, provider.tags.empty() ? "tags" : provider.tags)) continue;
    const std::string key = std::get<std::string>(Path::parse(entry.key).steps().back());
    if (key == marker_tag || key == token_tag || is_like_any(key, provider.reserved_tags)) paths.push_back(entry.key);
  }
  return paths;
}

Value with_entries(const ResourceType& type, Value fields, const DeclaredEntries& entries) {
  for (const auto& [collection, codec, is_tags] : entry_fields(type, fields)) {
    const Value declared = value_at(collection.name, fields);
    const bool is_sent_as_declared = collection.document || collection.codec == "map";
    if (is_sent_as_declared && !declared.is_null()) continue;
    std::vector<EntryEdit> additions;
    for (const Member& entry : entries.known.members()) {
      if (path_within(entry.key, codec->root())) additions.push_back({entry.key, std::nullopt, entry.value});
    }
    if (is_among(codec->root(), entries.unknown)) {
      Path::parse(collection.name).edit_in(fields) = Value::unknown();
    } else if (!additions.empty()) {
      Path::parse(collection.name).edit_in(fields) = codec->join({}, additions, {declared}).after;
    }
  }
  return fields;
}

EditedFields edit_entries(const ResourceType& type, const Object& object, const std::vector<EntryEdit>& edits,
                          const Value& declared, const Value& originals) {
  EditedFields fields;
  if (edits.empty()) return fields;
  const std::vector<EntryField> all = entry_fields(type, object.state());
  for (const EntryField& field : all) {
    const std::vector<EntryEdit> own = edits_within(edits, field.codec->root());
    if (own.empty()) continue;
    const std::string& name = field.collection.name;
    EntryCodec::Joined joined = field.codec->join(field.live_in(object), own, {value_at(name, declared), originals});
    fields.before.set(name, std::move(joined.before));
    fields.after.set(name, std::move(joined.after));
  }
  for (const EntryField& field : all) {
    const auto& rule = field.collection.document;
    if (rule && !rule->follows.empty()) follow_edits(field.collection, object, fields);
  }
  return fields;
}

std::vector<EntryEdit> edits_within(std::vector<EntryEdit> edits, const std::string& root) {
  std::erase_if(edits, [&](const EntryEdit& edit) { return !path_within(edit.path, root); });
  return edits;
}

}  // namespace graft::provider
