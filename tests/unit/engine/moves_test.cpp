// Objects, entries and keys that pass from one resource or module to another.

#include "story.h"

namespace graft::simulation {
namespace {

// Every way to declare one object, each under another id or address. FIELDS stands for its fields.
const std::vector<std::string> homes{"a: {FIELDS}", "z: {FIELDS}", "m: {parts: {p: {FIELDS}, mine: {}}}",
                                     "m: {parts: {q: {FIELDS}, mine: {}}}", "n: {parts: {p: {FIELDS}}}"};

class Moves : public Story, public testing::WithParamInterface<std::tuple<std::size_t, std::size_t>> {
 protected:
  // The module m stays in the stack either way.
  static std::string stack(std::size_t home, const std::string& fields) {
    return replace_all(homes[home], "FIELDS", fields) +
           (homes[home].starts_with("m:") ? "" : ", m: {parts: {mine: {}}}");
  }
  std::string before(const std::string& fields) { return stack(std::get<0>(GetParam()), fields); }
  std::string after(const std::string& fields) { return stack(std::get<1>(GetParam()), fields); }
};
INSTANTIATE_TEST_SUITE_P(, Moves,
                         testing::Combine(testing::Range<std::size_t>(0, 5), testing::Range<std::size_t>(0, 5)));

TEST_P(Moves, ACreatedObjectMovesWithNoWriteAndStaysGrafts) {
  apply(before("name: x, tags: {k: v}"));
  EXPECT_EQ(apply(after("name: x, tags: {k: v}")), "") << errors();
  destroy();
  EXPECT_EQ(estate(), "");
}

TEST_P(Moves, AnAdoptedObjectMovesWithWhatItsEntriesDisplaced) {
  plant("x", "k: theirs");
  apply(before("name: x, tags: {k: ours, dropped: ours}"));
  apply(after("name: x, tags: {k: ours}"));
  EXPECT_EQ(errors(), "");
  apply(after("name: x, tags: {k: ours}"));  // a part lets go of an inherited tag only in its next run
  EXPECT_EQ(errors() + estate(), "mine x(k=ours)");
  destroy();
  EXPECT_EQ(estate(), "x(k=theirs)");
}

TEST_F(Story, SwappedIdsDeleteNothingAndKeepTheirOrigins) {
  plant("theirs", "k: theirs", "cluster");
  apply("a: {type: cluster, name: ours}, b: {type: cluster, name: theirs, tags: {k: v}}");
  EXPECT_EQ(apply("b: {type: cluster, name: ours}, a: {type: cluster, name: theirs, tags: {k: v}}"), "");
  destroy();
  EXPECT_EQ(estate(), "theirs(k=theirs)");
}

TEST_F(Story, ARenameAfterACreateThatNeverBeganSucceeds) {
  apply("old: {name: x}", {kill_before, 1});
  EXPECT_EQ(apply("new: {name: x}"), "create x");
  destroy();
  apply("old: {name: x}", {kill_before, 1});
  EXPECT_EQ(apply("m: {parts: {x: {}}}"), "create x");
}

TEST_F(Story, ARenamedModuleWritesNothing) {
  apply("m: {parts: {a: {type: marked}}}");
  EXPECT_EQ(apply("n: {parts: {a: {type: marked}}}"), "");
  EXPECT_EQ(destroy(), "delete a");
}

TEST_F(Story, ANewNameInAClusterCreatesTheNewObjectAndThenPrunesTheOld) {
  apply("a: {type: cluster, name: old}");
  EXPECT_EQ(apply("a: {type: cluster, name: new}"), "create new, delete old");
}

TEST_F(Story, ANewNameInACloudReplacesWhatWasCreatedAndReleasesWhatWasAdopted) {
  plant("theirs");
  apply("a: {name: ours}, b: {name: theirs, tags: {k: v}}");
  EXPECT_EQ(apply("a: {name: ours}, b: {name: fresh}"), "create fresh, update theirs");
  EXPECT_EQ(apply("a: {name: other}, b: {name: fresh}"), "failed");
  EXPECT_THAT(errors(), HasSubstr("name cannot be changed in place"));
}

TEST_F(Story, TwoResourcesShareAnObjectUntilTheirFieldsOverlap) {
  const std::string first = "a: {type: cluster, name: x, tags: {k: v}}, ";
  EXPECT_EQ(apply(first + "b: {type: cluster, name: x, tags: {k: w}}"), "failed");
  EXPECT_THAT(errors(), HasSubstr("both declare tags.k"));
  const std::string second = "b: {type: cluster, name: x, tags: {l: w}}";
  EXPECT_EQ(apply(first + second), "create x, update x");
  apply(second);
  EXPECT_EQ(estate(), "x(l=w)");
  EXPECT_EQ(destroy(), "delete x");
}

TEST_F(Story, AnEntryMovesBetweenHoldersOfOneObjectWithNoWrite) {
  plant("x", "k: theirs");
  const auto held_by = [](const std::string& holder) {
    const auto tags = [&](const char* id) { return holder == id ? "name: x, tags: {k: ours}" : "name: x"; };
    return fmt::format("a: {{{}}}, m: {{parts: {{p: {{{}}}}}}}, z: {{{}}}", tags("a"), tags("m"), tags("z"));
  };
  apply(held_by("a"));
  for (const char* holder : {"z", "m", "a", "m", "z", "a"}) EXPECT_EQ(apply(held_by(holder)), "") << holder;
  destroy();
  EXPECT_EQ(estate(), "x(k=theirs)");
}

TEST_F(Story, AResourceAndAPartThatShareAnObjectLeaveTogether) {
  apply("a: {name: x}, m: {parts: {x: {tags: {k: v}}}}");
  EXPECT_EQ(destroy(), "delete x");
}

TEST_F(Story, AReplacementUnderANewKeyDoesNotDeleteWhatAnotherResourceNames) {
  apply("m: {name: old}");
  for (const std::string other : {"a: {name: old}", "z: {name: old, dependsOn: [m]}", "z: {parts: {old: {}}}"}) {
    EXPECT_EQ(apply("m: {name: new, lifecycle: {replace: whenNeeded}}, " + other), "failed") << other;
    EXPECT_THAT(errors(), HasSubstr("still names it"));
  }
}

TEST_F(Story, APartThatAnotherResourceNamesIsNotReplaced) {
  apply("m: {parts: {p: {name: old}}}");
  for (const std::string other : {"a: {name: old}", "z: {name: old, dependsOn: [m]}"}) {
    EXPECT_EQ(apply("m: {parts: {p: {name: new}}, lifecycle: {replace: whenNeeded}}, " + other), "failed") << other;
    EXPECT_THAT(errors(), HasSubstr("still names it"));
  }
}

TEST_F(Story, AModuleDoesNotDropAnAdoptedPartUnasked) {
  plant("a");
  apply("m: {parts: {a: {tags: {k: v}}, b: {}}}");
  EXPECT_EQ(apply("m: {parts: {b: {}}}"), "failed");
  apply("m: {parts: {b: {}}, lifecycle: {delete: release}}");
  EXPECT_EQ(errors() + estate(), "a b");
}

TEST_F(Story, AKeyThatLeadsToAnotherObjectIsAnError) {
  for (const char* name : {"staging", "prod"}) plant(name, "", "assigned");
  apply("a: {type: assigned, name: staging}");
  EXPECT_EQ(apply("a: {type: assigned, name: prod}"), "failed");
  EXPECT_THAT(errors(), HasSubstr("another object than the recorded"));
  EXPECT_EQ(apply("a: {type: assigned, name: free}"), "update staging");
}

TEST_F(Story, KeysMakeRoomForANewOne) {
  apply("b: {type: assigned, name: p1, size: b}, c: {type: assigned, name: p2, size: c}");
  EXPECT_EQ(apply("a: {type: assigned, name: p1, size: a}, b: {type: assigned, name: p2, size: b}, "
                  "c: {type: assigned, name: p3, size: c}"),
            "update p2, update p1, create p1");
}

TEST_F(Story, APartAndAResourceDoNotTakeTheKeyThatTheOtherIsLeaving) {
  apply("r: {type: assigned, name: p1}, m: {parts: {p: {type: assigned, name: p2}}}");
  for (const char* stack : {"r: {type: assigned, name: p1}, m: {parts: {p: {type: assigned, name: p3}}}, a: {type: "
                            "assigned, name: p2, size: a}",
                            "r: {type: assigned, name: p3}, m: {parts: {p: {type: assigned, name: p2}, q: {type: "
                            "assigned, name: p1, size: q}}}"}) {
    EXPECT_EQ(apply(stack), "failed") << stack;
    EXPECT_THAT(errors(), HasSubstr("which is given another key"));
  }
}

TEST_F(Story, TwoKeysThatSwapOverwriteNothing) {
  apply("a: {type: assigned, name: p1, size: a}, b: {type: assigned, name: p2, size: b}");
  EXPECT_EQ(apply("a: {type: assigned, name: p2, size: a}, b: {type: assigned, name: p1, size: b}"), "failed");
}

}  // namespace
}  // namespace graft::simulation
