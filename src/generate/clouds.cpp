#include "generate/clouds.h"

#include "backends/provider/pattern.h"
#include "generate/hints.h"
#include "model/backend.h"

namespace graft::generate {

std::string Clouds::target_of(const std::string& type) {
  const auto serves = [&](const std::string& name) {
    Diagnostics ignored;
    return ignored.attempt({}, [&] { providers_.type(type, Value::map({{"provider", name}})); });
  };
  const std::string usual = provider_of(type);
  return !serves(usual) && serves(usual + "-beta") ? usual + "-beta" : usual;
}

provider::ResourceType Clouds::type(const std::string& name) {
  return providers_.type(name, Value::map({{"provider", target_of(name)}}));
}

void Clouds::prefer(const std::string& type, const Value& config) {
  const std::string name = target_of(type);
  const Lock lock(mutex_);
  if (config.size() != 0) configs_.emplace(name, config);
}

provider::Reader Clouds::reader(const std::string& type, const std::string& region) {
  const std::string name = target_of(type);
  const Lock lock(mutex_);
  std::shared_ptr<provider::Cloud>& cloud = connected_[name];
  if (!cloud)
    cloud = providers_.connect(providers_.target(type, Value::map({{"provider", name}, {"config", configs_[name]}})));
  return {*cloud, cloud->type(type), region};
}

Value Clouds::target(const std::string& provider) {
  const Lock lock(mutex_);
  const Value facts = connected_.at(provider)->facts();
  Value target = Value::map({{"provider", provider}});
  if (facts.contains("@account")) target.set("account", facts["@account"]);
  const Value config = provider::fill_arguments(hints_for(provider::type_prefix_of(provider)).target, facts);
  if (config.size() != 0) target.set("config", config);
  return target;
}

}  // namespace graft::generate
