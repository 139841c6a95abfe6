#include "dialects/load.h"

#include <gmock/gmock.h>

#include "core/json_writer.h"
#include "thrown.h"

namespace graft::dialects {
namespace {

using testing::HasSubstr;

Stack loaded(const std::string& text, const LoadOptions& options = {.stack = "s"}) {
  Diagnostics diagnostics;
  Stack stack = load_stack({{"in.yaml", text}}, options, diagnostics);
  diagnostics.throw_if_any();
  return stack;
}

TEST(Load, AnExportedListStandsForItsItems) {
  const Stack stack = loaded(
      "apiVersion: apps/v1\nkind: DeploymentList\nitems:\n"
      "- metadata: {name: web, namespace: a, uid: u, managedFields: []}\n  status: {replicas: 1}\n");
  EXPECT_EQ(stack.graph.resources.at(0).id, "deployment.apps/a/web");
  EXPECT_EQ(to_json(stack.graph.resources.at(0).body.source()),
            R"({"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web","namespace":"a"}})");
}

TEST(Load, SaysWhatIsMissing) {
  const std::string manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
  EXPECT_THAT(thrown_by([&] { loaded(manifest, {}); }), HasSubstr("need --stack"));
  EXPECT_THAT(thrown_by([] { loaded("# nothing\n"); }), HasSubstr("no resources"));
  EXPECT_THAT(thrown_by([] { loaded("apiversion: v1\n"); }), HasSubstr("in.yaml:1:1: unknown key \"apiversion\""));
  EXPECT_THAT(thrown_by([] { loaded("{apiVersion: v1, kind: Pod, metadata: {generateName: a}}"); }),
              HasSubstr("generateName cannot serve"));
}

std::string annotated_map(const std::string& name, const std::string& annotations) {
  return fmt::format("---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {}, annotations: {{{}}}}}}}\n", name,
                     annotations);
}

std::string lifecycle_given(const std::string& annotations, const std::vector<std::string>& flags = {}) {
  return to_json(
      loaded(annotated_map("a", annotations), {.stack = "s", .lifecycle = flags}).graph.resources.at(0).lifecycle);
}

TEST(Load, OtherToolsMarksMeanAbandonUnlessGraftsOwnKeySaysOtherwise) {
  for (const char* mark :
       {"helm.sh/resource-policy: keep", "argocd.argoproj.io/sync-options: 'Replace=true,Delete=false'",
        "argocd.argoproj.io/sync-options: Prune=false", "kustomize.toolkit.fluxcd.io/prune: Disabled"}) {
    EXPECT_EQ(lifecycle_given(mark, {"delete=always"}), R"({"delete":"abandon"})") << mark;
  }
  EXPECT_EQ(lifecycle_given("helm.sh/resource-policy: keep, graft.dev/delete: always"), R"({"delete":"always"})");
  EXPECT_EQ(lifecycle_given("argocd.argoproj.io/sync-options: Prune=true"), "null");
}

TEST(Load, DefaultsGiveWayToAResourcesKeysAndRole) {
  EXPECT_EQ(lifecycle_given("graft.dev/role: watcher", {"delete=always", "adopt=false", "takeover=true"}),
            R"({"role":"watcher","takeover":"true"})");
  const Stack stack = loaded(
      "apiVersion: graft.dev/v1alpha1\nkind: Stack\nmetadata: {name: s}\n"
      "spec: {lifecycle: {delete: always, conflict: fail}, resources: [{id: a, type: t, lifecycle: {update: "
      "never}}]}\n",
      {.lifecycle = {"role=donor"}});
  EXPECT_EQ(to_json(stack.graph.resources.at(0).lifecycle), R"({"conflict":"fail","role":"donor","update":"never"})");
  EXPECT_THAT(thrown_by([] { lifecycle_given("", {"takover=true"}); }), HasSubstr("did you mean \"takeover\""));
  EXPECT_THAT(thrown_by([] { lifecycle_given("", {"takeover"}); }), HasSubstr("KEY=VALUE"));
}

TEST(Load, AHookIsLeftOutOnlyIfNoInstallOrUpgradeRunsIt) {
  const Stack stack = loaded(annotated_map("a", "helm.sh/hook: 'pre-delete, test'") +
                             annotated_map("b", "helm.sh/hook: 'pre-rollback,pre-upgrade'") +
                             annotated_map("c", "argocd.argoproj.io/hook: PostDelete"));
  ASSERT_EQ(stack.graph.resources.size(), 1);
  EXPECT_EQ(stack.graph.resources[0].id, "configmap/b");
}

TEST(Load, DependsOnFindsAManifestThatNamesNoNamespace) {
  const auto depending_on = [](const std::string& text) {
    return loaded(annotated_map("a", "config.kubernetes.io/depends-on: '" + text + "'") + annotated_map("b", ""))
        .graph.resources.at(0)
        .depends_on;
  };
  EXPECT_THAT(depending_on("/namespaces/default/ConfigMap/b, /Namespace/outside"), testing::ElementsAre("configmap/b"));
  EXPECT_THAT(depending_on("/namespaces/other/ConfigMap/b"), testing::IsEmpty());
  EXPECT_THAT(thrown_by([&] { depending_on("ConfigMap/b"); }), HasSubstr("cannot hold \"ConfigMap/b\""));
}

TEST(Load, AVarTakesTheFormOfWhatItOverrides) {
  const Stack stack = loaded(
      "apiVersion: graft.dev/v1alpha1\nkind: Stack\nmetadata: {name: s}\n"
      "spec: {vars: {text: a, count: 1, zones: []}, resources: [{id: a, type: t}]}\n",
      {.vars = {"text=007=x", "count=3", "zones=[a, b]"}});
  EXPECT_EQ(to_json(stack.graph.variables["vars"]), R"({"count":3,"text":"007=x","zones":["a","b"]})");
}

std::string with_vars(const std::vector<std::string>& vars) {
  return thrown_by([&] {
    loaded(
        "apiVersion: graft.dev/v1alpha1\nkind: Stack\nmetadata: {name: s}\n"
        "spec: {vars: {env: a, az: a, n: 1, db_a_b_c: a, instanceType: a}, resources: [{id: a, type: t}]}\n",
        {.vars = vars});
  });
}

TEST(Load, ANearMissOfAVarThatWasNotGivenIsAnError) {
  for (const char* name : {"evn", "ENV", "en", "envs", "vars.env", " env", "za", "N", "db-a-b-c", "dbABC",
                           "instance_type", "INSTANCE-TYPE", "instanseTyp"}) {
    EXPECT_THAT(with_vars({name + std::string("=x")}), HasSubstr("did you mean")) << name;
  }
}

TEST(Load, AnyOtherUnknownVarIsOnlyAWarning) {
  EXPECT_EQ(with_vars({"region=x", "regoin=y", "k=2"}), "nothing");
  EXPECT_EQ(with_vars({"evn=x", "env=y"}), "nothing");
}

}  // namespace
}  // namespace graft::dialects
