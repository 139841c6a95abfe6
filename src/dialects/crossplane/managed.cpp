#include "dialects/crossplane/managed.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "core/text.h"
#include "dialects/crossplane/expander.h"
#include "dialects/crossplane/peer_rules.h"
#include "dialects/crossplane/workspace.h"

namespace graft::dialects::crossplane {
namespace {

// A manifest with no spec that is only watched, such as a kro externalRef, lives in a cluster and is read from there.
bool is_translated(const Resource& resource) {
  const Value& manifest = resource.body.source();
  if (resource.kind != ResourceKind::kubernetes || resource.expander) return false;
  if (!is_managed_resource(manifest) && !is_workspace(manifest)) return false;
  return !is_passthrough(manifest) && (manifest.contains("spec") || resource.lifecycle["role"] != "watcher");
}

// Leaving it aside would send its resources to whichever account the environment names.
void refuse_provider_config(const Resource& resource, Diagnostics& diagnostics) {
  const Value& manifest = resource.body.source();
  if ((!is_provider_config(manifest) && !configures_workspaces(manifest)) || is_passthrough(manifest)) return;
  diagnostics.error(
      resource.position, fmt::format("graft does not read a {}", manifest["kind"].str()),
      fmt::format("in its place, give a Stack with the target \"{}\"", manifest["metadata"]["name"].str()));
}

bool may_serve(const Value& target, const Kind& kind) {
  const std::string& provider = target["provider"].str();
  return !target.contains("kubernetes") && (provider.empty() || provider.ends_with(kind.provider));
}

struct Managed {
  Resource* resource;
  Value manifest;  // as far as it can be foreseen
  Peer peer;
};

class ManagedTranslator {
 public:
  ManagedTranslator(Graph& graph, const Context& context, Diagnostics& diagnostics)
      : graph_(graph),
        context_(context),
        diagnostics_(diagnostics),
        peers_(std::make_shared<Peers>(context.default_namespace)) {}

  void run() {
    const std::vector<Managed> all = find_managed();
    if (all.empty()) return;
    index_suppliers(all);
    for (const Managed& managed : all) {
      add_order(managed);
      std::optional<Value> target;
      diagnostics_.attempt(managed.resource->position, [&] { target = choose_target(managed); });
      managed.resource->expander = is_workspace(managed.manifest)
                                       ? make_workspace_expander(managed.peer.kind, peers_, std::move(target))
                                       : make_managed_expander(managed.peer.kind, peers_, std::move(target));
    }
  }

 private:
  std::vector<Managed> find_managed() {
    std::vector<Managed> all;
    Kinds kinds(context_.schemas);
    for (Resource& resource : graph_.resources) {
      refuse_provider_config(resource, diagnostics_);
      if (!is_translated(resource)) continue;
      diagnostics_.attempt(resource.position, [&] {
        const Value manifest = foresee(resource.body, graph_);
        const auto kind = is_workspace(manifest) ? workspace_kind(manifest) : kinds.of(resource.body.source());
        all.push_back({&resource, manifest, {resource.id, kind, manifest["metadata"]}});
        peers_->add(all.back().peer);
      });
    }
    return all;
  }

  // A reference to a Secret, or a Secret's own metadata.
  std::string secret_key(const Value& reference, const Value& holder, std::string_view kind = "Secret") const {
    const Value space = reference.contains("namespace") ? reference["namespace"] : peers_->namespace_of(holder);
    return fmt::format("{} {}/{}", kind, space.str(), reference["name"].str());
  }

  // The engine orders Secrets and Namespaces only within one target, and a managed resource's target is a cloud.
  void index_suppliers(const std::vector<Managed>& all) {
    for (const Resource& resource : graph_.resources) {
      const Value& source = resource.body.source();
      const std::string& kind = source["kind"].str();
      if (source["apiVersion"] != "v1" || (kind != "Secret" && kind != "ConfigMap" && kind != "Namespace")) continue;
      const Value metadata = foresee(resource.body, graph_)["metadata"];
      if (!metadata["name"].is_string()) continue;
      suppliers_.emplace(kind == "Namespace" ? "Namespace " + metadata["name"].str() : secret_key(metadata, {}, kind),
                         resource.id);
    }
    for (const Managed& managed : all) {
      if (const Value& secret = managed.manifest["spec"]["writeConnectionSecretToRef"]; secret["name"].is_string()) {
        suppliers_.emplace(secret_key(secret, managed.peer.metadata), managed.peer.id);
      }
    }
  }

  // Faults are left to the expander, which sees the manifest only if it is included.
  void add_order(const Managed& managed) {
    std::vector<std::string> ids;
    const auto add_supplier = [&](const std::string& key) {
      for (auto [each, end] = suppliers_.equal_range(key); each != end; ++each) ids.push_back(each->second);
    };
    const auto add_namespace = [&](const Value& secret) {
      const Value& named = secret["namespace"];
      add_supplier("Namespace " + (named.is_null() ? peers_->namespace_of(managed.peer.metadata) : named).str());
    };
    const Resolver collect = [&](const Link& link) {
      for (std::string& id : peers_->candidates(managed.peer, link)) ids.push_back(std::move(id));
      return Value::unknown();
    };
    Diagnostics ignored;
    ignored.attempt({}, [&] {
      if (is_workspace(managed.manifest)) {
        for (const KeyReference& read : keys_read_by(managed.manifest)) {
          add_supplier(secret_key(read.reference, managed.peer.metadata, read.kind));
        }
        return;
      }
      for (const SecretUse& use : read_fields(*managed.peer.kind, managed.manifest, collect, ignored).secrets) {
        for (const Value& secret : use.reference.is_list() ? use.reference.items() : Value::Items{use.reference}) {
          add_supplier(secret_key(secret, managed.peer.metadata));
          add_namespace(secret);
        }
      }
    });
    if (const Value& secret = managed.manifest["spec"]["writeConnectionSecretToRef"]; !secret.is_null()) {
      add_namespace(secret);
    }
    std::vector<std::string>& depends_on = managed.resource->depends_on;
    std::erase(ids, managed.peer.id);
    depends_on.insert(depends_on.end(), ids.begin(), ids.end());
    std::sort(depends_on.begin(), depends_on.end());
    depends_on.erase(std::unique(depends_on.begin(), depends_on.end()), depends_on.end());
  }

  // Sets the resource's target if its graph has that one, or else gives the value of an outer one.
  std::optional<Value> choose_target(const Managed& managed) const {
    Resource& resource = *managed.resource;
    const Value& reference = managed.manifest["spec"]["providerConfigRef"];
    if (reference.contains_unknown()) {
      fail_at(reference.position(), "providerConfigRef cannot depend on another resource, or on forEach");
    }
    if (!reference.is_null() && reference["name"].is_null())
      fail_at(reference.position(), "providerConfigRef has no name");
    const std::string name = reference.is_null() ? "default" : reference["name"].as_text();
    if (!resource.target.empty()) {
      if (name == "default" || name == resource.target) return std::nullopt;
      fail_at(reference.position(), fmt::format("providerConfigRef names \"{}\", but the resource's target is \"{}\"",
                                                name, resource.target));
    }
    const auto own = graph_.targets.find(name);
    const Value* target = own != graph_.targets.end() ? &own->second.source() : context_.outer_targets.find(name);
    // One name serves every provider in Crossplane, and a target serves one.
    if (name == "default" && (target == nullptr || !may_serve(*target, *managed.peer.kind))) return std::nullopt;
    if (target == nullptr) {
      std::vector<std::string> names;
      for (const auto& each : graph_.targets) names.push_back(each.first);
      const std::string nearest = suggest(name, names);
      fail_at(reference.position(), fmt::format("providerConfigRef names \"{}\", which is no target", name),
              nearest.empty() ? "add a Stack to the input that has it under spec.targets" : nearest);
    }
    if (own == graph_.targets.end()) return *target;
    resource.target = name;
    return std::nullopt;
  }

  Graph& graph_;
  const Context& context_;
  Diagnostics& diagnostics_;
  std::shared_ptr<Peers> peers_;
  std::multimap<std::string, std::string> suppliers_;  // the ids of those that make a Secret or a Namespace
};

}  // namespace

void translate_managed(Graph& graph, const Context& context, Diagnostics& diagnostics) {
  std::vector<Resource> rules;
  for (Resource& resource : graph.resources) {
    if (is_translated(resource)) std::ranges::move(take_peer_rules(resource, graph), std::back_inserter(rules));
  }
  std::ranges::move(rules, std::back_inserter(graph.resources));
  ManagedTranslator(graph, context, diagnostics).run();
}

}  // namespace graft::dialects::crossplane
