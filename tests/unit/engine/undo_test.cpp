// Giving back: `delete: restore`, the history and undo, and a replacement that creates first.

#include "story.h"

namespace graft::simulation {
namespace {

class Undo : public StoryOfEachForm {
 protected:
  void resize(const std::string& size) {
    change("x", [&](Object& live) { live.fields.set("size", size); });
  }
  std::string size() { return object("x").fields["size"].str(); }
  Value revisions() { return engine::revisions_in(*world.open_ledger()); }
};
GRAFT_IN_EACH_FORM(Undo);

TEST_P(Undo, RestoreGivesBackTheValueFromBeforeTheFirstWrite) {
  plant("x", "k: theirs");
  resize("theirs");
  apply(x("size: '1', colour: red, tags: {k: ours}"));
  apply(x("size: '2', colour: red, tags: {k: ours}", "delete: restore"));
  destroy();
  EXPECT_EQ(to_json(object("x").fields) + estate(), R"({"size":"theirs"}x(k=theirs))");
}

TEST_P(Undo, RestoreLeavesAndNamesWhatSomeoneHasChanged) {
  plant("x");
  apply(x("size: '1'", "delete: restore"));
  resize("later");
  EXPECT_EQ(destroy(), "");
  EXPECT_THAT(row("it").notes, testing::Contains(HasSubstr("size is left as it is: someone has changed it since")));
}

TEST_P(Undo, RestoreSurvivesAKillAfterTheWrite) {
  plant("x");
  resize("theirs");
  apply(x("size: '1'", "delete: restore"), {kill_after, GetParam() == "part" ? 2 : 1});
  ASSERT_EQ(size(), "1");
  destroy();
  EXPECT_EQ(size(), "theirs");
}

TEST_P(Undo, ItSetsBackFieldsAndEntriesAndWhoseTheyAre) {
  plant("x", "k: theirs");
  apply(x("size: '1', tags: {dropped: v}"));
  apply(x("size: '2', tags: {k: ours, added: v}"));
  EXPECT_EQ(undo(), "update x");
  EXPECT_EQ(size() + estate(), "1x(dropped=v k=theirs)");
  EXPECT_EQ(apply(x("size: '1', tags: {dropped: v}")), "");
  destroy();
  EXPECT_EQ(estate(), "x(k=theirs)");
}

TEST_P(Undo, ItSparesWhatSomeoneHasChangedSince) {
  apply(x("size: '1', tags: {k: v}"));
  apply(x("size: '2', tags: {k: w}"));
  resize("later");
  undo();
  EXPECT_EQ(size() + estate(), "laterx(k=v)");
}

TEST_P(Undo, ItIsARevisionThatCanBeUndone) {
  apply(x("size: '1'"));
  apply(x("size: '2'"));
  apply(x("size: '2'"));
  undo();
  undo();
  EXPECT_EQ(size(), "2");
  EXPECT_EQ(revisions().size(), 4);
}

TEST_P(Undo, ItDeletesWhatWasCreatedAndNeverWhatWasAdopted) {
  plant("x");
  apply(x("tags: {k: v}", "role: owner") + ", new: {}, kept: {type: data}");
  undo();
  EXPECT_EQ(errors() + estate(), "kept x");
}

TEST_P(Undo, AKilledUndoIsFinishedByTheNext) {
  for (int point = 0; point < 12; ++point) {
    apply(x("size: '1'"));
    apply(x("size: '2'") + ", new: {}");
    undo({point % 2 == 0 ? kill_before : kill_after, point / 2});
    const Value all = revisions();
    const Value& newest = all.items().back();
    if (!newest.contains("undoes") || newest.contains("unfinished")) undo();
    EXPECT_EQ(size() + estate(), "1x") << point;
  }
}

TEST_P(Undo, AKilledApplyAndItsRerunAreOneRevision) {
  apply(x("size: '1'"));
  apply(x("size: '2'") + ", new: {dependsOn: [it]}", {kill_after, 2});
  apply(x("size: '2'") + ", new: {dependsOn: [it]}");
  EXPECT_EQ(revisions().size(), 2);
  undo();
  EXPECT_EQ(size() + estate(), "1x");
}

TEST_P(Undo, TwentyRevisionsAreKept) {
  for (int index = 1; index <= 22; ++index) apply(x(fmt::format("size: '{}'", index)));
  EXPECT_EQ(revisions().items().front()["revision"], Value(3));
  destroy();
  EXPECT_TRUE(world.open_ledger()->is_new());
}

TEST_F(Story, UndoDeletesOnlyThePartsThatTheRevisionMade) {
  apply("m: {parts: {a: {}}}");
  apply("m: {parts: {a: {}, b: {}}}");
  EXPECT_EQ(undo(), "delete b");
  EXPECT_EQ(destroy(), "delete a");
}

TEST_F(Story, UndoTakesBackARelease) {
  plant("x", "k: theirs");
  apply("x: {tags: {k: ours}}, other: {}");
  apply("other: {}");
  EXPECT_EQ(undo(), "update x");
  EXPECT_EQ(estate(), "other x(k=ours)");
  destroy();
  EXPECT_EQ(estate(), "x(k=theirs)");
}

TEST_F(Story, UndoNamesWhatWasDeletedAndKeepsWhatTookItsPlace) {
  apply("old: {}, user: {needs: '${old.id}'}");
  apply("new: {}, user: {needs: '${new.id}'}");
  EXPECT_EQ(undo(), "");
  EXPECT_EQ(row("old").reason, "it cannot come back");
}

TEST_F(Story, UndoKeepsANewObjectThatSomeoneHasChanged) {
  apply("x: {tags: {k: v}}");
  tag("x", "k", "theirs");
  EXPECT_EQ(undo(), "");
}

TEST_F(Story, ARefusedWriteIsNoRevision) {
  apply("x: {size: '1'}");
  apply("x: {size: '2'}");
  apply("x: {size: '3'}", {denied_write});
  undo();
  EXPECT_EQ(object("x").fields["size"], Value("1"));
}

std::string used(const std::string& name, const std::string& zone) {
  return fmt::format("it: {{name: {}, zone: '{}', lifecycle: {{replace: createFirst}}}}, user: {{needs: '${{it.id}}'}}",
                     name, zone);
}

TEST_F(Story, CreateFirstTurnsItsUsersBeforeItDeletes) {
  apply(used("a", "1"));
  EXPECT_EQ(apply(used("b", "2")), "create b, update user, delete a") << errors();
  EXPECT_EQ(row("it").action, Action::replace);
  EXPECT_EQ(apply(used("c", "3")), "create c, update user, delete b");
  EXPECT_EQ(apply(used("c", "3")), "");
}

TEST_F(Story, CreateFirstNeedsAnotherKey) {
  apply(used("a", "1"));
  EXPECT_EQ(apply(used("a", "2")), "failed");
  EXPECT_THAT(errors(), HasSubstr("would have the old one's key"));
}

TEST_F(Story, AKillWithinCreateFirstLeaksNothing) {
  for (int point = 0; point < 24; ++point) {
    apply(used("a", "1"));
    apply(used("b", "2"), {point % 2 == 0 ? kill_before : kill_after, point / 2});
    apply(used("b", "2"));
    EXPECT_EQ(errors() + estate(), "b user") << point;
    destroy();
    EXPECT_EQ(estate(), "") << point;
  }
}

}  // namespace
}  // namespace graft::simulation
