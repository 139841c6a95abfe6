#include <gmock/gmock.h>

#include "core/json_writer.h"
#include "input/yaml.h"
#include "model/stack_reader.h"
#include "thrown.h"

namespace graft {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Lifecycle lifecycle_from(const std::string& yaml) {
  Diagnostics diagnostics;
  Lifecycle lifecycle = read_lifecycle(input::parse_yaml(yaml), diagnostics);
  diagnostics.throw_if_any();
  return lifecycle;
}

Stack stack_from(const std::string& spec) {
  const std::string text = "apiVersion: graft.dev/v1alpha1\nkind: Stack\nmetadata: {name: s}\nspec:\n" + spec;
  Diagnostics diagnostics;
  Stack stack = read_stack(input::parse_yaml(text, "s.yaml"), "", diagnostics);
  diagnostics.throw_if_any();
  return stack;
}

TEST(Lifecycle, ARoleSetsThreeKeysAndAKeyBesideItWins) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"role: owner", R"({"delete":"always"})"},
      {"role: Donor", R"({"delete":"abandon"})"},
      {"role: adopter", R"({"create":"never","delete":"always"})"},
      {"role: watcher", R"({"create":"never","delete":"abandon","update":"never"})"},
      {"role: contributor", R"({"create":"never","delete":"release"})"},
      {"{role: contributor, create: once}", R"({"create":"once","delete":"release"})"},
      {"{adopt: 'false', initial: 'spec.replicas, a[\"b\"]'}", R"({"adopt":false,"initial":["spec.replicas","a.b"]})"},
  };
  for (const auto& [yaml, keys] : cases) {
    EXPECT_EQ(to_json(write_lifecycle(lifecycle_from(yaml))), keys) << yaml;
    EXPECT_EQ(lifecycle_from(keys), lifecycle_from(yaml)) << yaml;
  }
}

TEST(Lifecycle, ABadValueNamesTheChoices) {
  EXPECT_THAT(thrown_by([] { lifecycle_from("delete: never"); }), HasSubstr("one of always, release, abandon"));
  EXPECT_THAT(thrown_by([] { lifecycle_from("updat: never"); }), HasSubstr("did you mean \"update\"?"));
}

TEST(Lifecycle, OnlyTheOddCombinationsGetAWarning) {
  const auto warnings = [](const std::string& yaml) {
    Diagnostics diagnostics;
    warn_of_odd_lifecycle(lifecycle_from(yaml), {}, diagnostics);
    return diagnostics.warnings().size();
  };
  for (const char* yaml : {"{update: never, delete: abandon}", "{create: never, delete: abandon}",
                           "{create: never, update: never, delete: always}"}) {
    EXPECT_EQ(warnings(yaml), 1) << yaml;
  }
  for (const char* yaml : {"{}", "role: owner", "role: donor", "role: adopter", "role: watcher", "role: contributor",
                           "{create: once, update: never, delete: abandon}"}) {
    EXPECT_EQ(warnings(yaml), 0) << yaml;
  }
}

TEST(StackReader, ReportsEveryFaultWithItsPlace) {
  const auto read = [] {
    stack_from(
        "  resources:\n"
        "    - {id: a, type: aws_vpc, lifecyle: {}}\n"
        "    - {id: b}\n"
        "    - {id: c, template: {}, module: {}}\n"
        "  output: {}\n");
  };
  EXPECT_THAT(
      thrown_by(read),
      AllOf(HasSubstr("s.yaml:6:30: unknown key \"lifecyle\""), HasSubstr("s.yaml:7:7: resource \"b\" has no body"),
            HasSubstr("has template and module"), HasSubstr("s.yaml:9:3: unknown key \"output\"")));
}

TEST(StackReader, LifecycleAnnotationsAreReadAndNeverWritten) {
  const Stack stack = stack_from(
      "  resources:\n"
      "    - id: a\n"
      "      lifecycle: {update: never}\n"
      "      template: {metadata: {annotations: {graft.dev/update: always, kro.lifecycle.delete: abandon, x: z}}}\n");
  EXPECT_EQ(to_json(stack.graph.resources[0].lifecycle), R"({"delete":"abandon","update":"never"})");
  EXPECT_EQ(to_json(stack.graph.resources[0].body.source()), R"({"metadata":{"annotations":{"x":"z"}}})");
}

TEST(StackReader, ANameCannotLeaveTheLedgersFolder) {
  for (const char* name : {"../x", "a/b", "..", "Upper", "-a", ""}) {
    Diagnostics diagnostics;
    check_stack_name(name, {}, diagnostics);
    EXPECT_EQ(diagnostics.errors().size(), 1) << name;
  }
}

}  // namespace
}  // namespace graft
