#include "backends/provider/entries.h"

#include <algorithm>

#include "backends/provider/codecs/codec.h"

namespace graft::provider {
namespace {

// Tags' paths begin with the provider's name for them, whatever this type calls its field.
std::vector<std::unique_ptr<EntryCodec>> codecs_of(const ResourceType& type) {
  std::vector<std::unique_ptr<EntryCodec>> codecs;
  if (!type.tags().empty()) codecs.push_back(map_codec(type.tags(), type.provider().tags));
  for (const Collection& collection : type.entry().collections) {
    if (type.root().part(collection.name) == nullptr) continue;
    codecs.push_back(collection.codec == "map" ? map_codec(collection.name, collection.name)
                                               : keyed_set_codec(type, collection));
  }
  return codecs;
}

const Value& live_value(const ResourceType& type, const Object& object, const EntryCodec& codec) {
  return codec.field() == type.tags() ? object.tags : object.state()[codec.field()];
}

}  // namespace

bool holds_entries(const ResourceType& type, std::string_view field) {
  return field == type.tags() || type.collection(field) != nullptr;
}

DeclaredEntries declared_entries(const ResourceType& type, const Value& fields, const Value& default_tags) {
  DeclaredEntries entries{Value::map()};
  for (const auto& codec : codecs_of(type)) {
    const bool has_defaults = codec->field() != type.tags() || codec->split_declared(default_tags, entries.known);
    const bool has_own = codec->split_declared(fields.is_unknown() ? fields : fields[codec->field()], entries.known);
    if (!has_defaults || !has_own) entries.unknown.push_back(codec->root());
  }
  return entries;
}

Value live_entries(const ResourceType& type, const Object& object, const Subject& subject) {
  Value entries = Value::map();
  for (const auto& codec : codecs_of(type)) codec->split_live(live_value(type, object, *codec), subject, entries);
  return entries;
}

Value with_entries(const ResourceType& type, Value fields, const DeclaredEntries& entries) {
  std::vector<EntryEdit> additions;
  for (const Member& entry : entries.known.members()) additions.push_back({entry.key, std::nullopt, entry.value});
  const EditedFields added = edit_entries(type, {}, additions, fields);
  for (const Member& field : added.after.members()) fields.set(field.key, field.value);
  for (const std::string& root : entries.unknown) {
    fields.set(root == type.provider().tags ? type.tags() : root, Value::unknown());
  }
  return fields;
}

EditedFields edit_entries(const ResourceType& type, const Object& object, const std::vector<EntryEdit>& edits,
                          const Value& declared) {
  EditedFields fields;
  for (const auto& codec : codecs_of(type)) {
    std::vector<EntryEdit> own;
    std::ranges::copy_if(edits, std::back_inserter(own),
                         [&](const EntryEdit& edit) { return path_within(edit.path, codec->root()); });
    if (own.empty()) continue;
    EntryCodec::Joined joined = codec->join(live_value(type, object, *codec), own, declared[codec->field()]);
    fields.before.set(codec->field(), std::move(joined.before));
    fields.after.set(codec->field(), std::move(joined.after));
  }
  return fields;
}

}  // namespace graft::provider
