#include "controller/uninstall/uninstall.h"

#include <algorithm>

#include "clients/kube/rest.h"
#include "controller/runtime/served_object.h"
#include "controller/settings.h"
#include "controller/telemetry/log.h"
#include "controller/uninstall/spare_account.h"
#include "core/workers.h"

namespace graft::controller {
namespace {

constexpr const char* crds_path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
constexpr const char* namespaces_path = "/api/v1/namespaces";
constexpr Duration uninstall_tick{100};
constexpr int most_failed_looks = 12;

bool is_leaving(const kube::Client& client, const char* collection, const std::string& name) {
  try {
    const Value object =
        client.call({.path = fmt::format("{}/{}", collection, http::escape(name)),
                     .accept = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json"});
    return object["metadata"].contains("deletionTimestamp");
  } catch (const kube::ApiFailure& failure) {
    if (!failure.says_object_is_missing()) throw;
    return true;
  }
}

void drop_finalizers(const kube::Client& client, const Kind& kind) {
  constexpr std::size_t at_once = 32;
  Value::Items objects;
  try {
    objects = client.list_all({.path = kind.resource().collection(""), .metadata_only = true});
  } catch (const kube::ApiFailure& failure) {
    if (failure.code() != 404) throw;
  }
  std::erase_if(objects, [](const Value& object) { return object["metadata"]["finalizers"].size() == 0; });
  parallel_for(objects.size(), at_once, [&](std::size_t at) {
    const Value& metadata = objects[at]["metadata"];
    auto object = ServedObject::read(client, kind.resource().path(metadata["namespace"].str(), metadata["name"].str()));
    if (object) object->set_finalizer(false);
  });
  if (!objects.empty()) log(Level::info, "uninstalled, so its objects are abandoned", {{"kind", kind.name()}});
}

}  // namespace

bool is_being_uninstalled(const kube::Client& client, const Kind& kind) {
  return is_leaving(client, crds_path, kind.name()) || is_leaving(client, namespaces_path, home_namespace);
}

UninstallWatch::UninstallWatch(const kube::Client& client, std::function<Kinds()> served)
    : client_(client),
      served_(std::move(served)),
      needs_spare_(runs_as_installed_account(client)),
      home_(client,
            {.path = namespaces_path,
             .query = "fieldSelector=" + http::escape(fmt::format("metadata.name={}", home_namespace)),
             .metadata_only = true},
            listener()),
      crds_(client, {.path = crds_path, .query = "labelSelector=" + http::escape(served_label), .metadata_only = true},
            listener()),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

kube::Watch::Listener UninstallWatch::listener() {
  const auto on_object = [this](kube::Watch::Change /*change*/, const Value& object) {
    if (object["metadata"].contains("deletionTimestamp")) has_news_ = true;
  };
  // A denial may be the uninstall itself, met between two streams.
  const auto on_failure = [this](const Failure& failure) {
    if (failure.error().kind != ErrorKind::denied) return;
    has_news_ = true;
    log(Level::warning, "cannot watch for an uninstall", {{"error", failure.error().str()}});
  };
  return {[] {}, on_object, [](const std::string& /*version*/) {}, on_failure};
}

void UninstallWatch::run(const std::stop_token& stop) {
  for (int failures = 0; kube::rest(backoff(failures, uninstall_tick, Duration(5000)), stop);) {
    Kinds served = served_();
    if (has_news_.exchange(false)) failures = std::max(failures, 1);
    if (failures != 0) {
      kinds_.merge(served);  // the kind of a definition that has just gone still has objects
      failures = look() ? 0 : (failures + 1) % most_failed_looks;
      continue;
    }
    if (served != kinds_) next_renewal_ = {};
    kinds_ = std::move(served);
    if (needs_spare_ && !kinds_.empty() && client_.time().now() >= next_renewal_) renew_spare();
  }
}

void UninstallWatch::finish() {
  thread_.request_stop();
  thread_.join();
  kinds_.merge(served_());
  if (!kinds_.empty()) look();
}

void UninstallWatch::renew_spare() {
  std::vector<kube::ApiResource> resources;
  try {
    for (const auto& [name, kind] : kinds_) {
      if (!kind->is_defined() || may_patch(client_, kind->resource())) resources.push_back(kind->resource());
    }
    spare_ = spare_account(client_, resources);
    next_renewal_ = client_.time().now() + std::chrono::minutes(20);
  } catch (const Failure& failure) {
    log(Level::warning, "cannot prepare the account for an uninstall", {{"error", failure.error().str()}});
    next_renewal_ = client_.time().now() + std::chrono::minutes(1);
  }
}

bool UninstallWatch::look() {
  try {
    try {
      free_objects(spare_.value_or(client_));
    } catch (const Failure& failure) {
      if (!spare_ || failure.error().kind != ErrorKind::denied) throw;
      free_objects(client_);
    }
    return true;
  } catch (const Failure& failure) {
    log(Level::warning, "cannot look for an uninstall, or finish one", {{"error", failure.error().str()}});
    return false;
  }
}

// The kinds that definitions made are served only for as long as the definitions are.
void UninstallWatch::free_objects(const kube::Client& client) const {
  const bool is_all = is_leaving(client, namespaces_path, home_namespace);
  const bool lose_definitions = std::ranges::any_of(kinds_, [&](const auto& each) {
    return each.second->defines_kinds() && is_leaving(client, crds_path, each.first);
  });
  std::optional<Failure> first;
  for (const auto& [name, kind] : kinds_) {
    try {
      if (is_all || (lose_definitions && kind->is_defined()) || is_leaving(client, crds_path, name)) {
        drop_finalizers(client, *kind);
      }
    } catch (const Failure& failure) {
      if (!first) first = failure;
    }
  }
  if (first) throw Failure(*first);
}

}  // namespace graft::controller
