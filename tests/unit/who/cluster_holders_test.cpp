#include "who/cluster_holders.h"

#include <gmock/gmock.h>

#include "core/text.h"
#include "input/yaml.h"

namespace graft::who {
namespace {

std::string names(const Holders& holders) {
  std::vector<std::string> all;
  for (const Holder& holder : holders.all()) all.push_back(holder.str());
  return join(all, " + ");
}

HeldObject held(const Sources& sources, const std::string& metadata) {
  return ClusterHolders(sources).holders_of({"", "ConfigMap", "shop", "c"},
                                            input::parse_yaml("{uid: u, " + metadata + "}"));
}

Sources stack_with(Record record) {
  Sources sources;
  sources.add_stack({"web"}, {std::make_shared<const Record>(std::move(record))});
  return sources;
}

TEST(Who, AStackAndItsOwnManagerAreOneHolder) {
  const HeldObject object = held(stack_with({.slot = "old", .id = "c", .uid = "u", .origin = Origin::created}),
                                 "managedFields: [{manager: 'graft:web:old', fieldsV1: {'f:data': {'f:a': {}}}},"
                                 " {manager: kubelet, subresource: status}]");
  EXPECT_EQ(names(object.holders), "stack web (c, created)");
  EXPECT_EQ(object.entries.at(0).holders, object.holders);
  EXPECT_FALSE(object.is_shared());
}

TEST(Who, AWatcherAndTheRecordOfANamesakeHoldNothing) {
  const Lifecycle watcher{.create = Create::never, .update = false, .on_delete = Teardown::abandon};
  const HeldObject watched = held(stack_with({.slot = "c", .id = "c", .uid = "u", .lifecycle = watcher}), "");
  EXPECT_TRUE(watched.holders.empty());
  EXPECT_THAT(watched.notes, testing::ElementsAre("stack web only watches it, as c"));
  EXPECT_TRUE(
      held(stack_with({.slot = "c", .id = "c", .address = "/ConfigMap/shop/c", .uid = "earlier"}), "").holders.empty());
}

TEST(Who, AStateHoldsAnObjectByItsUidItsManifestOrItsRelease) {
  const std::string metadata =
      "annotations: {meta.helm.sh/release-name: r, meta.helm.sh/release-namespace: shop}, managedFields: [{manager: "
      "Terraform}]";
  for (const auto& [type, attributes] :
       {std::pair{"kubernetes_config_map_v1", "{metadata: [{uid: u}]}"},
        {"kubernetes_manifest", "{manifest: {value: {kind: ConfigMap, metadata: {name: c, namespace: shop}}}}"},
        {"helm_release", "{name: r, namespace: shop}"}}) {
    Sources sources{.states = {{"s", {.instances = {{"x.y", type, true, input::parse_yaml(attributes)}}}}}};
    EXPECT_EQ(names(held(sources, metadata).holders), "state s (x.y)") << type;
    sources.states[0].state.instances[0].managed = false;
    EXPECT_EQ(names(held(sources, metadata).holders), "manager Terraform") << type;
  }
}

}  // namespace
}  // namespace graft::who
