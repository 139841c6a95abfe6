#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clients/kube/client.h"
#include "clients/kube/discovery.h"

namespace graft::kubernetes {

struct Locator {
  std::shared_ptr<const kube::ApiResource> resource;  // one pointer for all objects of a kind
  std::string space;
  std::string name;
};

// One of them is called for each locator, with its index, from any thread.
struct ReadResults {
  std::function<void(std::size_t, Value object)> found;
  std::function<void(std::size_t)> missing;
  std::function<void(std::size_t, const Failure&)> failed;
};

// Reads many objects in as little time as it can: a LIST where it pays and is allowed, and parallel GETs otherwise.
void read_objects(const kube::Client& client, const std::vector<Locator>& locators, const ReadResults& results);

// Nothing if the server says that this object does not exist. Any other 404 is a transient ApiFailure.
std::optional<Value> read_object(const kube::Client& client, const Locator& locator);

}  // namespace graft::kubernetes
