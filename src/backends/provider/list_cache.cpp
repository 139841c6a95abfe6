#include "backends/provider/list_cache.h"

#include <set>

#include "backends/provider/pattern.h"
#include "core/json_writer.h"

namespace graft::provider {

ListCache::ListCache(Reader reader, Value scope, Value config)
    : reader_(std::move(reader)), scope_(std::move(scope)), config_(std::move(config)) {}

const Objects& ListCache::listed() {
  const Lock lock(mutex_);
  if (listed_) return *listed_;
  if (error_) throw Failure(*error_);
  try {
    return listed_.emplace(reader_.listed(config_));
  } catch (const Failure& failure) {
    if (failure.error().kind != ErrorKind::transient) return listed_.emplace();
    error_ = failure.error();
    throw;
  }
}

const Objects& ListCache::all() {
  const Objects& known = listed();
  const Lock lock(mutex_);
  if (all_) return *all_;
  if (error_) throw Failure(*error_);
  try {
    std::set<std::string> seen;
    for (const Object& object : known) seen.insert(object.id);
    Value::Items ids = reader_.cloud().search(reader_.type().entry().bulk->ids, scope_, reader_.region());
    std::erase_if(ids, [&](const Value& id) { return seen.contains(id.str()); });
    Objects objects = reader_.by_ids(ids);
    objects.insert(objects.end(), known.begin(), known.end());
    return all_.emplace(std::move(objects));
  } catch (const Failure& failure) {
    error_ = failure.error();
    throw;
  }
}

ListCache* ListCaches::find(const Reader& reader, const Value& fields) {
  const ResourceType& type = reader.type();
  if (!type.entry().bulk || !type.can_be_listed() || fields.is_unknown()) return nullptr;
  Value scope = reader.scope(fields);
  std::optional<Value> config = fill(type.entry().bulk->with, scope);
  if (!config) return nullptr;
  const Lock lock(mutex_);
  std::unique_ptr<ListCache>& cache = caches_[fmt::format("{} {} {}", type.name(), reader.region(), to_json(*config))];
  if (!cache) cache = std::make_unique<ListCache>(reader, std::move(scope), std::move(*config));
  return cache.get();
}

}  // namespace graft::provider
