#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "backends/provider/cloud.h"
#include "backends/provider/target.h"
#include "model/shape.h"

namespace graft::provider {

struct PoolLimits {
  Duration idle = std::chrono::minutes(3);  // a process holds some 300 MB
  Duration age = std::chrono::minutes(30);  // a process reads its credentials only when it starts
};

// The installed providers: their schemas, and their processes, pooled by config. Threads may share it.
class Providers : public Schemas {
 public:
  explicit Providers(process::Environment environment = process::current_environment(), PoolLimits limits = {},
                     Time& time = system_time());
  Providers(const Providers&) = delete;
  Providers& operator=(const Providers&) = delete;
  ~Providers() override;

  std::vector<std::string> types_of(const std::string& provider) override;
  Shape shape_of(const std::string& type) override;

  // These three contact no cloud, and throw input errors. A target is a value of `spec.targets`, or null.
  std::shared_ptr<const plugin::ProviderSchema> schema(const std::string& provider);
  ResourceType type(const std::string& name, const Value& target = {});
  Target target(const std::string& type, const Value& target);

  // Checks the target's account before anything else is asked.
  std::shared_ptr<Cloud> connect(const Target& target);

 private:
  struct Pooled {
    std::shared_ptr<Cloud> cloud;
    Clock::time_point started;
    Clock::time_point last_used;
  };

  std::shared_ptr<Cloud> pooled(const Target& target);
  void expire_idle();

  process::Environment environment_;
  PoolLimits limits_;
  Time& time_;
  Mutex schemas_mutex_;
  std::map<std::string, std::shared_ptr<const plugin::ProviderSchema>> schemas_ ABSL_GUARDED_BY(schemas_mutex_);
  Mutex pool_mutex_;
  std::map<std::string, Pooled> pool_ ABSL_GUARDED_BY(pool_mutex_);
  std::condition_variable closing_;
  bool closed_ ABSL_GUARDED_BY(pool_mutex_) = false;
  std::thread reaper_;
};

}  // namespace graft::provider
