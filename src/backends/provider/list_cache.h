#pragma once

#include <map>
#include <memory>
#include <string>

#include "backends/provider/reader.h"

namespace graft::provider {

// The objects that one list call gives, such as the subnets of a VPC, for the resources of one batch to share.
class ListCache {
 public:
  ListCache(Reader reader, Value scope, Value config);

  // What the list call gives. It proves presence, never absence. Empty if the caller may not list.
  const Objects& listed();
  // Those, and the ones that the call left out.
  const Objects& all();

 private:
  Reader reader_;
  Value scope_;
  Value config_;
  Mutex mutex_;
  std::optional<Objects> listed_ ABSL_GUARDED_BY(mutex_);
  std::optional<Objects> all_ ABSL_GUARDED_BY(mutex_);
  std::optional<Error> error_ ABSL_GUARDED_BY(mutex_);  // shared, so that a batch asks a cloud in trouble once
};

// The caches of one batch. Threads may share it.
class ListCaches {
 public:
  // The one that an object with these fields would be in; nullptr if there is none.
  ListCache* find(const Reader& reader, const Value& fields);

 private:
  Mutex mutex_;
  std::map<std::string, std::unique_ptr<ListCache>> caches_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::provider
