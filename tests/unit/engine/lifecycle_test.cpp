// Who may create, update and delete.

#include "story.h"

namespace graft::simulation {
namespace {

using LifecycleKeys = StoryOfEachForm;
GRAFT_IN_EACH_FORM(LifecycleKeys);

TEST_P(LifecycleKeys, WhatGraftCreatedIsDeleted) {
  EXPECT_EQ(apply(x()), "create x");
  EXPECT_EQ(destroy(), "delete x");
  EXPECT_THAT(world.records(), testing::IsEmpty());
}

TEST_P(LifecycleKeys, WhatGraftAdoptedGetsItsEntriesBack) {
  plant("x", "k: theirs, other: theirs");
  EXPECT_EQ(apply(x("tags: {k: ours, added: ours}")), "update x");
  EXPECT_EQ(estate(), "x(added=ours k=ours other=theirs)");
  destroy();
  EXPECT_EQ(estate(), "x(k=theirs other=theirs)");
}

TEST_P(LifecycleKeys, AnEntryThatSomeoneHasChangedSinceIsLeft) {
  plant("x", "k: theirs");
  apply(x("tags: {k: ours}"));
  tag("x", "k", "newer");
  EXPECT_EQ(destroy(), "");
}

TEST_P(LifecycleKeys, ADroppedEntryIsReleasedAndADroppedFieldStays) {
  apply(x("size: 1, tags: {k: v}"));
  EXPECT_EQ(apply(x()), "update x");
  EXPECT_EQ(estate(), "x");
  EXPECT_EQ(object("x").fields["size"], 1);
}

TEST_P(LifecycleKeys, NothingIsWrittenWhenNothingDiffers) {
  plant("x", "k: v");
  EXPECT_EQ(plan(x("tags: {k: other}")), "");
  EXPECT_EQ(last.trace.commits, 0);
  EXPECT_EQ(apply(x("tags: {k: v}")), "");
  EXPECT_EQ(apply(x("tags: {k: v}")), "");
  EXPECT_EQ(last.trace.commits, 0);
}

TEST_P(LifecycleKeys, EachRoleOnAnObjectThatIsThere) {
  for (const auto& [role, applied, destroyed] : {std::tuple{"owner", "x(k=ours)", ""},
                                                 {"donor", "x(k=ours)", "x(k=ours)"},
                                                 {"adopter", "x(k=ours)", ""},
                                                 {"watcher", "x(k=theirs)", "x(k=theirs)"},
                                                 {"contributor", "x(k=ours)", "x(k=theirs)"}}) {
    plant("x", "k: theirs");
    apply(x("tags: {k: ours}", fmt::format("role: {}", role)));
    EXPECT_EQ(errors() + estate(), applied) << role;
    destroy();
    EXPECT_EQ(errors() + estate(), destroyed) << role;
    erase("x");
  }
}

TEST_P(LifecycleKeys, OnlyOwnersAndDonorsCreate) {
  for (const std::string role : {"adopter", "watcher", "contributor"}) {
    EXPECT_EQ(apply(x("", "role: " + role)), "failed") << role;
    EXPECT_THAT(errors(), HasSubstr("create: never"));
  }
  EXPECT_EQ(apply(x("", "role: donor")), "create x");
  erase("x");
  EXPECT_EQ(apply(x("", "role: owner")), "create x");
}

TEST_P(LifecycleKeys, CreateOnceDoesNotBringAnObjectBack) {
  EXPECT_EQ(apply(x("", "create: once")), "create x");
  EXPECT_THAT(last.plan.warnings.at(0).message, HasSubstr("the ledger is new"));
  erase("x");
  for (int run = 0; run < 2; ++run) EXPECT_EQ(apply(x("", "create: once")), "");
}

TEST_P(LifecycleKeys, UpdateNeverOnlyReportsADifference) {
  apply(x("size: 1"));
  EXPECT_EQ(apply(x("size: 2", "update: never")), "");
  EXPECT_FALSE(row("it").changes.empty());
}

TEST_P(LifecycleKeys, AdoptFalseRefusesAllButWhatTheStackCreated) {
  plant("x");
  EXPECT_EQ(apply(x("size: 1", "adopt: false")), "failed");
  EXPECT_THAT(errors(), HasSubstr("adopt: false"));
  erase("x");
  EXPECT_EQ(apply(x("size: 1", "adopt: false")), "create x");
  EXPECT_EQ(apply(x("size: 2", "adopt: false")), "update x");
}

TEST_P(LifecycleKeys, AReplacementNeedsLeave) {
  apply(x("zone: a"));
  EXPECT_EQ(apply(x("zone: b")), "failed");
  EXPECT_THAT(errors(), HasSubstr("zone cannot be changed in place"));
  EXPECT_EQ(apply(x("zone: b", "replace: whenNeeded")), "delete x, create x");
  EXPECT_EQ(destroy(), "delete x");
}

TEST_P(LifecycleKeys, BreakGlassStopsAReplacementAndADelete) {
  apply(x("zone: a", "role: owner"));
  tag("x", "graft.dev/delete", "abandon");
  EXPECT_EQ(apply(x("zone: b", "role: owner, replace: whenNeeded")), "failed");
  EXPECT_THAT(errors(), HasSubstr("break-glass"));
  EXPECT_EQ(destroy(), "");
}

TEST_P(LifecycleKeys, BreakGlassStopsAnUpdateAndNeverWidens) {
  plant("x", "graft.dev/update: never, graft.dev/delete: always");
  EXPECT_EQ(apply(x("size: 1")), "");
  EXPECT_EQ(destroy(), "");
}

TEST_P(LifecycleKeys, ANamesakeThatSomeoneElseMadeIsNotDeleted) {
  apply(x("", "role: owner"));
  erase("x");
  plant("x");
  EXPECT_EQ(destroy(), "");
}

TEST_P(LifecycleKeys, WithoutItsLedgerAStackAdoptsWhatItCreated) {
  apply(x());
  world.lose_ledger();
  EXPECT_EQ(apply(x()), "");
  EXPECT_EQ(destroy(), "");
}

TEST_P(LifecycleKeys, AnotherPlaceStopsTheRunBeforeAnyWrite) {
  apply(x());
  world.estate().switch_place("west");
  EXPECT_EQ(apply(x() + ", fresh: {}"), "failed");
  EXPECT_THAT(errors(), testing::AllOf(HasSubstr("east"), HasSubstr("west")));
  plant("x");
  EXPECT_EQ(destroy(), "failed");
  world.estate().switch_place("east");
  EXPECT_EQ(destroy(), "delete x");
}

TEST_F(Story, ReplaceAlwaysRenewsOnEachRunUntilBreakGlass) {
  const std::string stack = "a: {lifecycle: {replace: always}}";
  EXPECT_EQ(apply(stack), "create a");
  EXPECT_EQ(apply(stack), "delete a, create a");
  tag("a", "graft.dev/delete", "abandon");
  EXPECT_EQ(apply(stack), "");
}

TEST_F(Story, InitialEntriesAreSetOnce) {
  const std::string stack = "a: {tags: {k: v}, lifecycle: {initial: [tags.k]}}";
  apply(stack);
  EXPECT_EQ(estate(), "a(k=v)");
  tag("a", "k", "moved");
  EXPECT_EQ(apply(stack), "");
}

TEST_F(Story, ExclusiveTagsComeBackOnRelease) {
  plant("a", "theirs: kept");
  apply("a: {tags: {k: v}, lifecycle: {tags: exclusive}}");
  EXPECT_EQ(estate(), "a(k=v)");
  destroy();
  EXPECT_EQ(estate(), "a(theirs=kept)");
}

TEST_F(Story, DataIsAbandonedUnlessTheLifecycleSaysOtherwise) {
  apply("a: {type: data}, b: {type: data, lifecycle: {delete: always}}, m: {parts: {c: {type: data}}}");
  EXPECT_EQ(destroy(), "delete b");
}

TEST_F(Story, WhatAnAbandonedObjectNeedsAndWhatConfiguresItStay) {
  apply(
      "role: {needs: '${key.id}'}, key: {}, bucket: {type: data, needs: '${role.id}'}, "
      "policy: {configures: '${bucket.id}'}, user: {needs: '${bucket.id}'}");
  EXPECT_EQ(destroy(), "delete user");
}

TEST_F(Story, WhatAnAbandonedObjectNeedsGoesIfItSaysSoItself) {
  apply("role: {lifecycle: {delete: always}}, bucket: {type: data, needs: '${role.id}'}");
  EXPECT_EQ(destroy(), "delete role");
}

TEST_F(Story, NeedsReachIntoAndOutOfAModule) {
  apply(
      "m: {parts: {bucket: {type: data, needs: role}, key: {}, spare: {}}}, role: {needs: key}, "
      "policy: {configures: bucket}");
  EXPECT_EQ(destroy(), "delete spare");
}

TEST_F(Story, WhatIsNeededStaysEvenIfTheTeardownIsKilledHalfway) {
  for (int step = 0; step < 6; ++step) {
    apply("role: {}, bucket: {type: data, needs: '${role.id}'}, spare: {}");
    destroy({kill_after, step});
    destroy();
    EXPECT_EQ(estate(), "bucket role") << step;
    for (const char* name : {"bucket", "role"}) erase(name);
  }
}

}  // namespace
}  // namespace graft::simulation
