#include "backends/kubernetes/reader.h"

#include <map>
#include <unordered_map>

#include "core/mutex.h"
#include "core/workers.h"

namespace graft::kubernetes {
namespace {

constexpr std::size_t parallel_reads = 16;
constexpr std::size_t parallel_lists = 4;
constexpr std::size_t fewest_for_list = 9;
constexpr std::size_t fewest_namespaces_for_one_list = 5;
constexpr std::size_t items_worth_one_get = 12;  // what the server spends on a GET, in items of a LIST
constexpr std::size_t largest_page = 500;

using Indexes = std::vector<std::size_t>;

// Neighbours in a list mostly have the same managed fields, which are half of a small object's memory.
void share_fields(Value& object, Value& previous) {
  if (object["metadata"]["managedFields"].size() == 0) return;
  Value& fields = object.edit("metadata").edit("managedFields").edit_items().front().edit("fieldsV1");
  if (fields == previous) fields = previous;
  previous = fields;
}

class BulkRead {
 public:
  BulkRead(const kube::Client& client, const std::vector<Locator>& locators, const ReadResults& results)
      : client_(client), locators_(locators), results_(results), done_(locators.size()) {}

  void run() {
    std::map<const kube::ApiResource*, Indexes> by_kind;
    for (std::size_t index = 0; index < locators_.size(); ++index) {
      if (locators_[index].resource->listable) by_kind[locators_[index].resource.get()].push_back(index);
    }
    std::vector<Indexes> kinds;
    for (auto& entry : by_kind) {
      if (entry.second.size() >= fewest_for_list) kinds.push_back(std::move(entry.second));
    }
    parallel_for(kinds.size(), parallel_lists, [&](std::size_t at) { list_kind(kinds[at]); });

    Indexes rest;
    for (std::size_t index = 0; index < locators_.size(); ++index) {
      if (done_[index] == 0) rest.push_back(index);
    }
    parallel_for(rest.size(), parallel_reads, [&](std::size_t at) { get(rest[at]); });
  }

 private:
  void list_kind(const Indexes& indexes) {
    std::map<std::string, Indexes> by_space;
    for (const std::size_t index : indexes) by_space[locators_[index].space].push_back(index);
    if (by_space.size() >= fewest_namespaces_for_one_list) list("", indexes);
    for (const auto& [space, inside] : by_space) list(space, inside);
  }

  // Settles what it can. Only a list that came to its end proves an object absent.
  void list(const std::string& space, const Indexes& indexes) {
    std::unordered_multimap<std::string, std::size_t> wanted(indexes.size());
    for (const std::size_t index : indexes) {
      if (done_[index] == 0) wanted.emplace(locators_[index].space + "/" + locators_[index].name, index);
    }
    if (wanted.size() < fewest_for_list) return;

    const kube::ApiResource& resource = *locators_[indexes.front()].resource;
    const kube::Listing listing{.path = resource.collection(space),
                                .page_size = std::min(largest_page, wanted.size() * items_worth_one_get),
                                .goes_on = [&](std::optional<std::int64_t> remaining) {
                                  return static_cast<std::size_t>(remaining.value_or(largest_page)) <=
                                         wanted.size() * items_worth_one_get;
                                }};
    try {
      if (!client_.list(listing, [&](kube::Page& page) { take(page, resource, wanted); })) return;
    } catch (const Failure&) {
      return;  // a caller may be allowed to get what it may not list
    }
    for (const auto& [name, index] : wanted) {
      results_.missing(index);
      done_[index] = 1;
    }
  }

  void take(kube::Page& page, const kube::ApiResource& resource,
            std::unordered_multimap<std::string, std::size_t>& wanted) {
    Value previous_fields;
    for (Value& object : page.items) {
      const Value& metadata = object["metadata"];
      const auto [first, last] = wanted.equal_range(metadata["namespace"].str() + "/" + metadata["name"].str());
      if (first == last) continue;
      object.edit_members().reserve(object.size() + 2);
      object.set("apiVersion", resource.api_version);
      object.set("kind", resource.kind);
      share_fields(object, previous_fields);
      for (auto match = first; match != last; match = wanted.erase(match)) {
        results_.found(match->second, std::next(match) == last ? std::exchange(object, {}) : object);
        done_[match->second] = 1;
      }
    }
  }

  void get(std::size_t index) {
    if (const std::optional<Failure> failure = outage()) return results_.failed(index, *failure);
    try {
      std::optional<Value> object = read_object(client_, locators_[index]);
      if (!object) return results_.missing(index);
      results_.found(index, std::move(*object));
    } catch (const kube::ApiFailure& failure) {
      if (failure.code() == 401 || failure.code() == 429) note_outage(failure);
      results_.failed(index, failure);
    } catch (const http::NetworkFailure& failure) {
      note_outage(failure);
      results_.failed(index, failure);
    } catch (const Failure& failure) {
      results_.failed(index, failure);
    }
  }

  // What would meet every other request too is not found out ten thousand times.
  void note_outage(const Failure& failure) {
    const Lock lock(mutex_);
    outage_ = failure;
  }

  std::optional<Failure> outage() {
    const Lock lock(mutex_);
    return outage_;
  }

  const kube::Client& client_;
  const std::vector<Locator>& locators_;
  const ReadResults& results_;
  std::vector<char> done_;  // not bool, so that threads may write different items
  Mutex mutex_;
  std::optional<Failure> outage_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

void read_objects(const kube::Client& client, const std::vector<Locator>& locators, const ReadResults& results) {
  BulkRead(client, locators, results).run();
}

std::optional<Value> read_object(const kube::Client& client, const Locator& locator) {
  const kube::ApiResource& resource = *locator.resource;
  try {
    return client.call({.path = resource.path(locator.space, locator.name)});
  } catch (const kube::ApiFailure& failure) {
    if (failure.code() != 404) throw;
    if (failure.says_object_is_missing()) return std::nullopt;
    const std::string message =
        fmt::format("the cluster no longer serves {} in {}", resource.kind, resource.api_version);
    throw kube::ApiFailure({ErrorKind::transient, message}, failure.code(), failure.status());
  }
}

}  // namespace graft::kubernetes
