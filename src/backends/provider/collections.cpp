#include "backends/provider/collections.h"

#include <algorithm>
#include <map>

#include "backends/provider/meaning.h"
#include "core/mutex.h"
#include "core/path.h"
#include "documents/rule.h"

namespace graft::provider {
namespace {

constexpr int deepest_map = 4;

class BuiltInCollections {
 public:
  const std::vector<Collection>& of(const std::string& type) {
    const Lock lock(mutex_);
    const auto [entry, is_new] = by_type_.try_emplace(type);
    const Value described = is_new ? documents::built_in_entries(type) : Value();
    for (const Member& field : described.members()) entry->second.push_back(read_collection(field));
    return entry->second;
  }

 private:
  Mutex mutex_;
  std::map<std::string, std::vector<Collection>> by_type_ ABSL_GUARDED_BY(mutex_);
};

void add_unless_named(std::vector<Collection>& all, Collection more) {
  const auto meets = [&](const Collection& each) { return path_within(more.name, each.name); };
  if (std::ranges::none_of(all, meets)) all.push_back(std::move(more));
}

// A secret may never be read back, and the blocks of a longer list have no path that lasts.
void add_maps(const ResourceType& type, const Field& object, const std::string& path, const std::string& name,
              int depth, std::vector<Collection>& all) {
  for (const Field& field : object.parts) {
    const bool is_block = field.is_sequence() && field.single && field.element().kind == Field::Kind::object;
    if (!is_block && field.kind != Field::Kind::map && field.kind != Field::Kind::object) continue;
    const std::string inner = field_path(name, field);
    if (!field.settable() || field.sensitive || field.write_only || inner == type.tags() || type.is_option(inner) ||
        type.is_create_only(inner) || is_among(inner, type.provider().all_tags) ||
        is_among(inner, type.entry().unreadable)) {
      continue;
    }
    const std::string at = child_path(path, field.name);
    if (field.kind == Field::Kind::map) {
      if (field.element().kind != Field::Kind::object) add_unless_named(all, {.name = at, .codec = "map"});
    } else if (depth < deepest_map) {
      add_maps(type, is_block ? field.element() : field, is_block ? at + "[0]" : at, inner, depth + 1, all);
    }
  }
}

}  // namespace

std::vector<Collection> collections_of(const ResourceType& type) {
  static BuiltInCollections built_in;
  std::vector<Collection> all = type.entry().collections;
  for (const Collection& each : built_in.of(type.name())) add_unless_named(all, each);
  std::erase_if(all, [&](const Collection& each) {
    const Field* field = field_of(type, each);
    return field == nullptr || !field->settable() || (each.codec == "map" && field->kind != Field::Kind::map);
  });
  // Nobody else writes what lives in the ledger alone.
  if (!type.provider().ledger_only) add_maps(type, type.root(), "", "", 1, all);
  return all;
}

std::optional<Collection> collection_at(const ResourceType& type, std::string_view path) {
  for (Collection& each : collections_of(type)) {
    if (each.name == path) return std::move(each);
  }
  return std::nullopt;
}

bool applies_to(const Collection& collection, const Value& fields) {
  return !collection.document || std::ranges::all_of(collection.document->when.members(), [&](const Member& wanted) {
    return fields[wanted.key] == wanted.value;
  });
}

const Field* field_of(const ResourceType& type, const Collection& collection) {
  const Field* field = &type.root();
  const Path path = Path::parse(collection.name);
  for (const Path::Step& step : path.steps()) {
    const auto* name = std::get_if<std::string>(&step);
    field = name != nullptr ? field->part(*name) : field->is_sequence() ? &field->element() : nullptr;
    if (field == nullptr) break;
  }
  return field;
}

Value value_at(const std::string& path, const Value& fields) {
  const Value* part = &fields;
  const Path parsed = Path::parse(path);
  for (const Path::Step& step : parsed.steps()) {
    if (part->is_unknown()) break;
    part = std::visit([&](const auto& next) { return (Path() / next).find_in(*part); }, step);
    if (part == nullptr) return {};
  }
  return *part;
}

}  // namespace graft::provider
