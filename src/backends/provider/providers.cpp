#include "backends/provider/providers.h"

#include "backends/provider/pins.h"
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
    : pool_(std::make_shared<ProviderPool>(std::move(environment), limits, time)) {}

void Providers::pin(const Value& pins, Diagnostics& diagnostics) {
  if (pins.size() != 0) pinned_ = choose_pinned(pins, plugin::installed_providers(pool_->environment()), diagnostics);
}

void Providers::use_catalog(const Value& entries, Diagnostics& diagnostics) {
  const std::size_t errors = diagnostics.errors().size();
  for (const Member& entry : entries.members()) {
    std::shared_ptr<const plugin::ProviderSchema> known;
    Diagnostics().attempt({}, [&] { known = schema(provider_of(entry.key)); });
    if (known) {
      check_own_entry(entry.key, entry.value, *known, diagnostics);
    } else {
      diagnostics.attempt(entry.value.position(), [&] { overlaid_entry(entry.key, entry.value); });
    }
  }
  if (diagnostics.errors().size() == errors) catalog_ = OwnCatalog(entries);
}

std::vector<std::string> Providers::types_of(const std::string& provider) {
  return schema(provider)->names(plugin::ProviderSchema::Section::resource);
}

Shape Providers::shape_of(const std::string& type) { return shape_from(this->type(type).root()); }

std::shared_ptr<const plugin::ProviderSchema> Providers::schema(const std::string& provider) {
  const auto pinned = pinned_.find(provider);
  return pinned == pinned_.end() ? pool_->usual_schema(provider) : pool_->schema(pinned->second);
}

ResourceType Providers::type(const std::string& name, const Value& target) {
  return {name, *schema(provider_for(name, target)), catalog_.find(name)};
}

Target Providers::target(const std::string& type, const Value& target) {
  Diagnostics diagnostics;
  Target result = read_target(target, *schema(provider_for(type, target)), diagnostics);
  diagnostics.throw_if_any();
  return result;
}

std::shared_ptr<Cloud> Providers::connect(const Target& target) {
  std::shared_ptr<Cloud> cloud = pool_->cloud(schema(target.provider), target.config, catalog_);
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

}  // namespace graft::provider
