// What counts as created, and what a fault may not make of that.

#include "story.h"

namespace graft::simulation {
namespace {

using Proof = StoryOfEachForm;
GRAFT_IN_EACH_FORM(Proof);

TEST_P(Proof, AKillAtAnyStepOfACreateLeavesOneObjectThatIsGrafts) {
  for (const Fault::Kind kind : {kill_before, kill_after}) {
    for (int step = 0; step < 8; ++step) {
      apply(x("tags: {k: v}"), {kind, step});
      apply(x("tags: {k: v}"));
      EXPECT_EQ(errors() + estate(), "x(k=v)") << step;
      EXPECT_EQ(destroy(), "delete x") << step;
    }
  }
}

TEST_P(Proof, AKillAtAnyStepOfAnUpdateForgetsNoDisplacedValue) {
  plant("x", "k: theirs");
  for (const Fault::Kind kind : {kill_before, kill_after}) {
    for (int step = 0; step < 6; ++step) {
      apply(x("tags: {k: ours}"), {kind, step});
      destroy();
      EXPECT_EQ(errors() + estate(), "x(k=theirs)") << step;
    }
  }
}

TEST_P(Proof, ALostReplyMakesNoDuplicate) {
  EXPECT_EQ(apply(x(), {lost_reply}), "create x");
  EXPECT_EQ(destroy({lost_reply}), "delete x");
}

TEST_P(Proof, WhatSomeoneElseMadeFirstIsAdopted) {
  apply(x("size: 1"), {lost_race});
  apply(x("size: 1"));
  EXPECT_EQ(object("x").fields["size"], 1);
  EXPECT_EQ(destroy(), "");
}

TEST_P(Proof, ARefusedCreateGivesNoClaimOnALaterNamesake) {
  EXPECT_EQ(apply(x(), {denied_write}), "failed");
  plant("x");
  apply(x());
  EXPECT_EQ(destroy(), "");
}

TEST_P(Proof, WhatCannotBeReadIsNeitherCreatedNorForgotten) {
  EXPECT_EQ(apply(x(), {denied_read, 0, "x"}), "failed");
  apply(x());
  EXPECT_EQ(destroy({denied_read, 0, "x"}), "failed");
  EXPECT_EQ(destroy(), "delete x");
}

TEST_F(Story, ACreateWithoutALookIsUnprovenAndThePlanSaysSo) {
  plant("a", "", "put");
  plan("a: {type: put}");
  EXPECT_THAT(row("a").reason, testing::AllOf(HasSubstr("not looked for"), Not(HasSubstr("does not exist"))));
  apply("a: {type: put, lifecycle: {adopt: false}}, m: {parts: {b: {type: put}}}");
  EXPECT_EQ(destroy(), "");
  EXPECT_EQ(estate(), "a b");
}

TEST_F(Story, WhatIsUnprovenGoesWithDeleteAlways) {
  apply("a: {type: put, lifecycle: {delete: always}}");
  EXPECT_EQ(destroy(), "delete a");
}

TEST_F(Story, AnAssignedIdWithTheTokenIsProofWithoutALook) {
  plant("a", "theirs: kept", "marked");
  EXPECT_EQ(apply("a: {type: marked}", {lost_reply}), "create a");
  EXPECT_EQ(apply("a: {type: marked}, m: {parts: {b: {type: marked}}}", {lost_reply}), "create b");
  destroy();
  EXPECT_EQ(estate(), "a(theirs=kept)");
}

TEST_F(Story, ANewObjectThatCannotBeReadYetIsNotMadeAgain) {
  EXPECT_EQ(apply("a: {type: assigned}", {lagging_create}), "create a");
  EXPECT_EQ(destroy(), "delete a");
}

TEST_F(Story, ACreateThatFailedHalfwayIsRedoneBeforeAnythingIsBuiltOnIt) {
  EXPECT_EQ(apply("a: {}, b: {needs: '${a.id}'}", {half_create}), "create a, delete a, create a, create b");
  EXPECT_EQ(object("b").fields["needs"], object("a").uid);
}

TEST_F(Story, AFailedObjectThatHoldsDataIsNeitherRedoneNorBuiltOn) {
  const std::string stack = "a: {type: data}, b: {needs: '${a.id}'}";
  EXPECT_EQ(apply(stack, {half_create}), "create a, failed");
  EXPECT_EQ(apply(stack), "failed");
  EXPECT_THAT(errors(), HasSubstr("has failed"));
}

TEST_F(Story, AFailedObjectIsNotRemovedIfItMayNotBeMadeAgain) {
  apply("a: {}", {kill_after, 1});
  change("a", [](Object& live) { live.has_failed = true; });
  EXPECT_EQ(apply("a: {lifecycle: {create: never}}"), "failed");
}

TEST_F(Story, ADenialStopsItsDependantsAndThePruningAndNothingElse) {
  apply("old: {}");
  EXPECT_EQ(apply("a: {}, b: {needs: '${a.id}'}, c: {}", {denied_read, 0, "a"}), "create c, failed");
  EXPECT_TRUE(row("b").blocked);
}

}  // namespace
}  // namespace graft::simulation
