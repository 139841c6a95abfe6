#pragma once

#include <map>
#include <memory>
#include <string>

#include "backends/provider/providers.h"
#include "backends/provider/reader.h"
#include "core/mutex.h"

namespace graft::generate {

// The clouds that the caller's environment leads to, one for each provider. Threads may share it.
class Clouds {
 public:
  explicit Clouds(provider::Providers& providers) : providers_(providers) {}

  // Contacts no cloud. Throws an input error if no installed provider has the type.
  provider::ResourceType type(const std::string& name);
  // Settings for a provider that has not been connected yet. The first that are given stay.
  void prefer(const std::string& type, const Value& config);
  provider::Reader reader(const std::string& type, const std::string& region = {});

  // The key of `spec.targets` for a type, which is its provider's name.
  std::string target_of(const std::string& type);
  // That target, which leads only to the place that was read.
  Value target(const std::string& provider);

 private:
  provider::Providers& providers_;
  Mutex mutex_;
  std::map<std::string, Value> configs_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, std::shared_ptr<provider::Cloud>> connected_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::generate
