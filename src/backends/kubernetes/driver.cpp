#include "backends/kubernetes/driver.h"

#include <map>

#include "backends/kubernetes/backend.h"
#include "backends/kubernetes/builtin_kinds.h"
#include "backends/kubernetes/implied_order.h"
#include "backends/kubernetes/manifest.h"
#include "backends/kubernetes/target.h"
#include "core/json_writer.h"
#include "core/mutex.h"

namespace graft::kubernetes {
namespace {

class KubernetesDriver final : public ClusterDriver {
 public:
  explicit KubernetesDriver(Settings settings) : settings_(std::move(settings)) {}

  Traits traits() const override {
    return {.identity = Traits::Identity::address,
            .writes_atomically = true,
            .takes_many_writers = true,
            .fills_objects_in = true,
            .longest_poll = std::chrono::seconds(2)};
  }

  Outline inspect(const Subject& subject, Diagnostics& diagnostics) override {
    const Value& manifest = subject.body;
    check_target(subject, diagnostics);
    if (!check_identity(manifest, diagnostics)) return {};

    Address address = declared_address(manifest);
    const BuiltinGroup* builtin = builtin_group(address.group);
    if (builtin != nullptr && builtin->is_cluster_wide(address.kind)) {
      address.space.clear();
    } else if (address.space.empty() && !manifest["metadata"]["namespace"].is_unknown()) {
      address.space = likely_space(subject);
    }
    const Value& cluster = subject.target["kubernetes"];
    std::string secret_space = subject.stack.space;
    if (secret_space.empty() && cluster.contains("kubeconfigSecret")) secret_space = likely_space({});
    return outline_of(manifest, address, cluster, secret_space);
  }

  Ranking rank_at_teardown(const Record& record) const override {
    return record.address.empty() ? Ranking() : teardown_ranking(Address::parse(record.address), record.place);
  }

  kube::Client client_of(const Subject& subject) override {
    const Value& target = subject.target["kubernetes"];
    Diagnostics diagnostics;
    check_target(subject, diagnostics);
    diagnostics.throw_if_any();
    return target.contains("kubeconfigSecret") ? client_from_secret(subject) : client_for(target, subject.folder);
  }

  std::shared_ptr<Backend> connect(const Subject& subject) override {
    const kube::Client client = client_of(subject);
    std::string space = space_in(subject.target["kubernetes"], client);
    return make_backend(client, std::move(space), settings_.on_read);
  }

 private:
  static bool is_default_cluster(const Value& target) {
    return target.size() == (target.contains("namespace") ? 1 : 0);
  }

  std::string space_in(const Value& target, const kube::Client& client) const {
    if (target["namespace"].is_scalar()) return target["namespace"].as_text();
    return settings_.selection.space.empty() ? client.config().space : settings_.selection.space;
  }

  // The default namespace, if it can be told without a cluster.
  std::string likely_space(const Subject& subject) {
    const Value& target = subject.target["kubernetes"];
    if (target["namespace"].is_string()) return target["namespace"].str();
    if (!settings_.selection.space.empty()) return settings_.selection.space;
    if (subject.target.contains_unknown() || target.contains("kubeconfigSecret")) return {};
    std::string space;
    Diagnostics().attempt({}, [&] { space = client_for(target, subject.folder).config().space; });
    return space;
  }

  // Kept, so that a plan and the apply after it share connections and run a credential plugin once.
  kube::Client client_for(const Value& target, const std::string& folder) {
    const bool is_default = is_default_cluster(target);
    if (is_default && settings_.client) return *settings_.client;
    if (!is_default && settings_.trust == kube::Trust::confined) {
      fail(ErrorKind::denied, "a stack in this namespace may reach another cluster only through kubeconfigSecret");
    }
    const std::string key = is_default ? "" : to_json(target) + folder;
    const Lock lock(mutex_);
    auto found = clients_.find(key);
    if (found == clients_.end())
      found = clients_.emplace(key, settings_.client_for(target_config(target, folder, settings_.selection))).first;
    return found->second;
  }

  kube::Client client_from_secret(const Subject& subject) {
    const kube::Client home = client_for({}, {});
    const std::string space = subject.stack.space.empty() ? space_in({}, home) : subject.stack.space;
    return settings_.client_for(secret_config(subject.target["kubernetes"], home, space, settings_.trust));
  }

  Settings settings_;
  Mutex mutex_;
  std::map<std::string, kube::Client> clients_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<ClusterDriver> make_driver(Settings settings) {
  return std::make_shared<KubernetesDriver>(std::move(settings));
}

}  // namespace graft::kubernetes
