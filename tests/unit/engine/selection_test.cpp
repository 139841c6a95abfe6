#include "engine/story.h"
#include "thrown.h"

namespace graft::simulation {
namespace {

const std::string chain = "a: {}, b: {dependsOn: [a]}, c: {dependsOn: [b]}, d: {}";

TEST_F(Story, OnlyRunsWhatAResourceNeedsAndSkipLeavesOutItsDependants) {
  world.selection = {.only = {"b"}};
  EXPECT_EQ(apply(chain), "create a, create b");
  EXPECT_THAT(last.report.warnings.back().message, HasSubstr("leaves out c, d"));
  world.selection = {.skip = {"b"}};
  EXPECT_EQ(apply(chain), "create d");
  EXPECT_EQ(last.report.rows.size(), 2U);
  world.selection = {};
  EXPECT_EQ(apply(chain), "create c");
}

TEST_F(Story, ARunForAPartPrunesNothingEvenIfThePartIsAll) {
  apply("a: {}, old: {}");
  world.selection = {.only = {"a"}};
  EXPECT_EQ(apply("a: {}"), "");
  world.selection = {};
  EXPECT_EQ(apply("a: {}"), "delete old");
}

TEST_F(Story, AResourceThatIsLeftOutKeepsItsRecordAndAPartThatMovesToIt) {
  apply("m: {parts: {x: {}, y: {}}}, b: {}");
  const std::string moved = "m: {parts: {y: {}}}, b: {}, x: {}";
  world.selection = {.only = {"m"}};
  apply(moved);
  EXPECT_EQ(estate(), "b x y");
  world.selection = {};
  EXPECT_THAT(apply(moved), Not(HasSubstr("delete")));
  destroy();
  EXPECT_EQ(estate(), "");
}

TEST_F(Story, ASelectionThatCannotBeMetIsAnError) {
  const auto fault_of = [&](const engine::Selection& selection) {
    world.selection = selection;
    return thrown_by([&] { plan("network: {}, web: {dependsOn: [network]}"); });
  };
  EXPECT_THAT(fault_of({.skip = {"netwrok"}}), HasSubstr("did you mean \"network\"?"));
  EXPECT_THAT(fault_of({.only = {"web[a]"}}), HasSubstr("a part of \"web\""));
  EXPECT_THAT(fault_of({.only = {"web"}, .skip = {"network"}}), HasSubstr("--skip leaves it or what it needs out"));
}

}  // namespace
}  // namespace graft::simulation
