#include "controller/workplace.h"

#include "backends/kubernetes/driver.h"
#include "engine/engine.h"

namespace graft::controller {

Workplace::Workplace(const Facilities& facilities, const Turn& turn, const Controls& controls)
    : facilities_(facilities), turn_(turn), client_(facilities.client) {
  tenant_ = tenant_of(turn.space, controls.service_account, facilities.settings.trusted_namespaces,
                      [this](const kube::ApiResource& resource, const std::string& space, const std::string& name) {
                        return read(resource, space, name, Rights::controller);
                      });
  if (!tenant_.user.empty()) client_ = client_.as_user(tenant_.user);

  const std::string space = turn.space.empty() ? "default" : turn.space;
  const kubernetes::Settings cluster{
      .selection = {facilities.settings.kubeconfig, facilities.settings.context, space},
      .client = client_,
      .trust = tenant_.trusted ? kube::Trust::full : kube::Trust::confined,
      .on_sighting =
          [this](const kubernetes::Sighting& seen) { facilities_.drift.note(turn_.key, tenant_.user, seen); },
      .client_for = [this](kube::Config config) { return facilities_.other_clusters.get(std::move(config)); }};
  wiring::Toolkit toolkit = wiring::make_toolkit(cluster, facilities.providers);
  drivers_ = confined(std::move(toolkit.drivers), tenant_);
  context_.schemas = toolkit.schemas;
  context_.default_namespace = space;
  context_.validate = [this](const Stack& stack, Diagnostics& faults) { engine::validate(stack, drivers_, faults); };
}

std::optional<Value> Workplace::read(const kube::ApiResource& resource, const std::string& space,
                                     const std::string& name, Rights rights) {
  const bool as_tenant = rights == Rights::tenant;
  const std::string user = as_tenant ? tenant_.user : "";
  kubernetes::Sighting sighting{as_tenant ? client_ : facilities_.client, resource, resource.namespaced ? space : "",
                                name};
  facilities_.drift.note(turn_.key, user, sighting);
  std::optional<Value> object = sighting.client.get(resource.path(space, name));
  sighting.version = object ? (*object)["metadata"]["resourceVersion"].str() : "";
  facilities_.drift.note(turn_.key, user, sighting);
  if (object) {
    object->edit("metadata").erase("managedFields");
    object->mark_spelling_lost();
  }
  return object;
}

}  // namespace graft::controller
