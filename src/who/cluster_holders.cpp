#include "who/cluster_holders.h"

#include <algorithm>

#include "backends/kubernetes/field_manager.h"
#include "core/path.h"
#include "core/text.h"

namespace graft::who {
namespace {

using EntryHolders = std::map<std::string, Holders>;

std::string release_key(const std::string& space, const std::string& name) { return "release " + space + "/" + name; }

// Empty if it is no Kubernetes object, or only a part of one.
std::string key_in_state(const terraform::Instance& instance) {
  const Value& attributes = instance.attributes;
  if (instance.type == "helm_release") return release_key(attributes["namespace"].str(), attributes["name"].str());
  if (instance.type == "kubectl_manifest") return attributes["uid"].str();
  if (instance.type == "kubernetes_manifest") {
    const Value& given = attributes["manifest"];
    const Value& manifest = given.contains("value") ? given["value"] : given;
    const Value& metadata = manifest["metadata"];
    return kubernetes::Address{"", manifest["kind"].str(), metadata["namespace"].str(), metadata["name"].str()}.label();
  }
  const Value& metadata = attributes["metadata"];
  const bool has_uid = instance.type.starts_with("kubernetes_") && metadata.is_list() && metadata.size() == 1;
  return has_uid ? metadata.items().front()["uid"].str() : "";
}

bool is_terraforms(const std::string& manager) {
  return lower(manager).starts_with("terraform") || manager == "HashiCorp";
}

// The paths of the entries in one manager's fields.
std::vector<std::string> managed_entries(const kubernetes::Address& address, const Value& fields) {
  std::vector<std::string> paths;
  const auto add = [&](const char* map, const Value& keys) {
    if (!keys.is_map()) return;
    for (const Member& member : keys.members()) {
      if (member.key.starts_with("f:")) paths.push_back(child_path(map, member.key.substr(2)));
    }
  };
  add("metadata.annotations", fields["f:metadata"]["f:annotations"]);
  add("metadata.labels", fields["f:metadata"]["f:labels"]);
  if (address.is("", "ConfigMap") || address.is_secret()) {
    add("binaryData", fields["f:binaryData"]);
    add("data", fields["f:data"]);
    add("data", fields["f:stringData"]);
  }
  return paths;
}

}  // namespace

ClusterHolders::ClusterHolders(const Sources& sources) {
  for (const StackRecord& each : sources.records) {
    if (each.record->kind == ResourceKind::kubernetes && !each.record->uid.empty())
      records_.emplace(each.record->uid, &each);
  }
  for (const StateFile& file : sources.states) {
    for (const terraform::Instance& instance : file.state.instances) {
      const std::string key = instance.managed ? key_in_state(instance) : "";
      if (!key.empty()) in_states_.emplace(key, Holder{Holder::Kind::state, file.name, "", instance.address});
    }
  }
}

HeldObject ClusterHolders::holders_of(const kubernetes::Address& address, const Value& metadata) const {
  HeldObject held{address.kind, (address.space.empty() ? "" : address.space + "/") + address.name};
  const Value& annotations = metadata["annotations"];
  const std::string& release = annotations["meta.helm.sh/release-name"].str();
  std::vector<const StackRecord*> records;
  for (auto [at, end] = records_.equal_range(metadata["uid"].str()); at != end; ++at) records.push_back(at->second);
  std::vector<Holder> states;
  for (const std::string& key : {metadata["uid"].str(), address.label(),
                                 release_key(annotations["meta.helm.sh/release-namespace"].str(), release)}) {
    for (auto [at, end] = in_states_.equal_range(key); at != end; ++at) states.push_back(at->second);
  }
  const auto behind = [&](const std::string& manager) -> Holder {
    for (const StackRecord* each : records) {
      if (kubernetes::FieldManager({.stack = each->stack, .slot = each->record->slot, .record = each->record})
              .is_same_resource(manager))
        return each->holder();
    }
    if (!states.empty() && is_terraforms(manager)) return states.front();
    return {Holder::Kind::manager, manager, "", manager == "helm" ? release : ""};
  };

  EntryHolders entries;
  for (const char* map : {"annotations", "labels"}) {
    for (const Member& member : metadata[map].members()) entries[child_path(child_path("metadata", map), member.key)];
  }
  for (const Value& managed : metadata["managedFields"].items()) {
    const Holder holder = behind(managed["manager"].str());
    if (managed["subresource"].str() != "status") held.holders.add(holder);
    for (const std::string& path : managed_entries(address, managed["fieldsV1"])) entries[path].add(holder);
  }
  for (const Holder& state : states) held.holders.add(state);
  for (const StackRecord* each : records) each->add_to(held);
  for (auto& [path, holders] : entries) {
    for (const StackRecord* each : records) {
      if (each->declares(path)) holders.add(each->holder());
    }
    held.entries.push_back({path, std::move(holders)});
  }
  for (const Value& owner : metadata["ownerReferences"].items()) {
    held.notes.push_back(fmt::format("its owner is {} {}", owner["kind"].str(), owner["name"].str()));
  }
  return held;
}

}  // namespace graft::who
