#include "backends/provider/providers.h"

#include "core/json_writer.h"
#include "model/backend.h"

namespace graft::provider {
namespace {

Shape::Kind shape_kind(Field::Kind kind) {
  switch (kind) {
    case Field::Kind::string: return Shape::Kind::string;
    case Field::Kind::number: return Shape::Kind::number;
    case Field::Kind::boolean: return Shape::Kind::boolean;
    case Field::Kind::list:
    case Field::Kind::set: return Shape::Kind::list;
    case Field::Kind::map: return Shape::Kind::map;
    case Field::Kind::object: return Shape::Kind::object;
    default: return Shape::Kind::any;
  }
}

Shape shape_from(const Field& field) {
  Shape shape{field.name, shape_kind(field.kind), field.settable(), field.required, field.sensitive, field.single};
  if (shape.kind == Shape::Kind::any) return shape;
  for (const Field& part : field.parts) shape.parts.push_back(shape_from(part));
  return shape;
}

}  // namespace

Providers::Providers(process::Environment environment, PoolLimits limits, Time& time)
    : environment_(std::move(environment)), limits_(limits), time_(time) {}

Providers::~Providers() {
  {
    const Lock lock(pool_mutex_);
    closed_ = true;
  }
  closing_.notify_all();
  if (reaper_.joinable()) reaper_.join();
}

std::vector<std::string> Providers::types_of(const std::string& provider) {
  return schema(provider)->names(plugin::ProviderSchema::Section::resource);
}

Shape Providers::shape_of(const std::string& type) { return shape_from(this->type(type).root()); }

std::shared_ptr<const plugin::ProviderSchema> Providers::schema(const std::string& provider) {
  const Lock lock(schemas_mutex_);
  if (const auto found = schemas_.find(provider); found != schemas_.end()) return found->second;
  auto loaded = std::make_shared<plugin::ProviderSchema>(plugin::find_provider(provider, environment_), environment_);
  return schemas_[provider] = std::move(loaded);
}

ResourceType Providers::type(const std::string& name, const Value& target) {
  return {name, *schema(provider_for(name, target))};
}

Target Providers::target(const std::string& type, const Value& target) {
  Diagnostics diagnostics;
  Target result = read_target(target, *schema(provider_for(type, target)), diagnostics);
  diagnostics.throw_if_any();
  return result;
}

std::shared_ptr<Cloud> Providers::connect(const Target& target) {
  std::shared_ptr<Cloud> cloud = pooled(target);
  if (target.account.empty()) return cloud;
  const std::string actual = cloud->facts()["@account"].str();
  if (actual.empty()) {
    fail(ErrorKind::input, fmt::format("the {} provider has no account that graft can check", target.provider),
         "remove `account` from the target");
  }
  if (actual != target.account) {
    fail(ErrorKind::input,
         fmt::format("the target is for account {}, but its credentials lead to {}", target.account, actual),
         "correct the credentials or the target");
  }
  return cloud;
}

// A process that is replaced here lives on until the runs that use it have ended.
std::shared_ptr<Cloud> Providers::pooled(const Target& target) {
  auto provider = schema(target.provider);
  const Clock::time_point now = time_.now();
  const Lock lock(pool_mutex_);
  Pooled& entry = pool_[target.provider + to_json(target.config)];
  if (!entry.cloud || now - entry.started > limits_.age || entry.cloud->client().credentials_expired()) {
    entry = {std::make_shared<Cloud>(std::move(provider), target.config, environment_, time_), now};
  }
  entry.last_used = now;
  if (!reaper_.joinable()) reaper_ = std::thread([this] { expire_idle(); });
  return entry.cloud;
}

void Providers::expire_idle() {
  Lock lock(pool_mutex_);
  while (!closed_) {
    lock.wait_for(closing_, limits_.idle / 4);
    const Clock::time_point now = time_.now();
    for (auto& entry : pool_) {
      if (entry.second.cloud.use_count() > 1) entry.second.last_used = now;
    }
    std::erase_if(pool_, [&](const auto& entry) { return now - entry.second.last_used > limits_.idle; });
  }
}

}  // namespace graft::provider
