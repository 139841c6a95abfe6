#include "policy/entries.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "core/json_writer.h"
#include "core/path.h"
#include "input/yaml.h"

namespace graft::policy {
namespace {

Value as_entries(const Value& tags) {
  Value entries = Value::map();
  for (const Member& tag : tags.members()) entries.set(child_path("tags", tag.key), tag.value);
  return entries;
}

// One object's tags, with a stack and other writers at work on them.
struct Tagged {
  Value live = Value::map();
  std::vector<OwnedEntry> owned;
  std::size_t edits = 0;

  enum class Crash { never, before_write, after_write };

  void carry_out(const EntryPlan& plan, Crash crash) {
    owned = crash == Crash::never ? plan.after : plan.during;
    if (crash == Crash::before_write) return;
    for (const EntryEdit& edit : plan.edits) {
      ++edits;
      if (edit.after) {
        live.set(edit.path, *edit.after);
      } else {
        live.erase(edit.path);
      }
    }
  }
  void apply(const Value& tags, const Lifecycle& lifecycle = {}, Crash crash = Crash::never) {
    carry_out(
        plan_entries({as_entries(tags), live, owned, "salt", {}, {"tags[\"aws:b\"]", "tags.graft-id"}}, lifecycle),
        crash);
  }
  void release() { carry_out(plan_released_entries({{}, live, owned, "salt"}), Crash::never); }

  void take_step(const std::string& verb, const Value& tags) {
    if (verb == "other") {
      const Value entries = as_entries(tags);
      for (const Member& entry : entries.members()) live.set(entry.key, entry.value);
    } else if (verb == "release") {
      release();
    } else if (verb == "expect") {
      EXPECT_EQ(to_json(live), to_json(as_entries(tags)));
    } else if (verb == "exclusive") {
      apply(tags, {.exclusive_tags = true});
    } else if (verb == "initial") {
      apply(tags, {.initial = {"tags.count"}});
    } else if (verb == "apply") {
      apply(tags);
    } else {
      ASSERT_TRUE(verb == "crash_before" || verb == "crash_after") << verb;
      apply(tags, {}, verb == "crash_before" ? Crash::before_write : Crash::after_write);
    }
  }
};

TEST(Entries, StoriesOfSeveralWriters) {
  const Value stories = input::parse_yaml(R"(
what graft added is removed:
  [other: {a: theirs}, apply: {b: ours}, release: , expect: {a: theirs}]
the first displaced value is restored:
  [other: {a: theirs}, apply: {a: one}, apply: {a: two}, apply: {}, expect: {a: theirs}]
an entry that already matched is not graft's:
  [other: {a: same}, apply: {a: same}, release: , expect: {a: same}]
what someone changed since is left:
  [apply: {a: ours}, other: {a: theirs}, release: , expect: {a: theirs}]
repairing drift does not change what is restored:
  [other: {a: first}, apply: {a: ours}, other: {a: second}, apply: {a: ours}, release: , expect: {a: first}]
an empty value is a value:
  [other: {a: ""}, apply: {a: ours}, release: , expect: {a: ""}]
a write that landed unrecorded is still released:
  [other: {a: theirs}, crash_after: {a: ours}, release: , expect: {a: theirs}]
a write that never landed leaves the older one to release:
  [apply: {a: one}, crash_before: {a: two}, release: , expect: {}]
a write that never landed displaced nothing:
  [other: {a: first}, crash_before: {a: ours}, other: {a: second}, apply: {a: ours}, release: , expect: {a: second}]
exclusive spares reserved keys, and release undoes it:
  - other: {x: theirs, "aws:b": c, graft-id: d, graft.dev/delete: abandon}
  - exclusive: {a: ours}
  - apply: {a: ours}
  - expect: {a: ours, "aws:b": c, graft-id: d, graft.dev/delete: abandon}
  - release:
  - expect: {x: theirs, "aws:b": c, graft-id: d, graft.dev/delete: abandon}
an initial entry is neither enforced nor dropped:
  [apply: {count: one}, other: {count: two}, initial: {count: one}, expect: {count: two}]
break glass is never overwritten or removed:
  - apply: {graft.dev/delete: abandon}
  - apply: {graft.dev/delete: always}
  - release:
  - expect: {graft.dev/delete: abandon}
)");
  for (const Member& story : stories.members()) {
    SCOPED_TRACE(story.key);
    Tagged object;
    for (const Value& step : story.value.items()) object.take_step(step.members()[0].key, step.members()[0].value);
  }
}

// Few keys and values, so that writers often meet.
Value some_tags() {
  Value tags = Value::map();
  for (const char* key : {"a", "b", "c", "kubernetes.io/cluster/x"}) {
    const int choice = *rc::gen::resize(100, rc::gen::inRange(0, 5));
    if (choice < 3) tags.set(key, std::string(static_cast<std::size_t>(choice), 'v'));
  }
  return tags;
}

Tagged::Crash some_crash() { return static_cast<Tagged::Crash>(*rc::gen::resize(100, rc::gen::inRange(0, 3))); }

template <typename Property>
void expect_always(const Property& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = 500;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << rc::toString(result);
}

TEST(Entries, ASecondApplyWritesNothing) {
  expect_always([] {
    Tagged object{as_entries(some_tags())};
    const Lifecycle lifecycle{.exclusive_tags = *rc::gen::arbitrary<bool>()};
    object.apply(some_tags(), {}, some_crash());
    const Value declared = some_tags();
    object.apply(declared, lifecycle);
    const Tagged once = object;
    object.apply(declared, lifecycle);
    RC_ASSERT(object.edits == once.edits);
    RC_ASSERT((object.owned == once.owned));
  });
}

TEST(Entries, AThenBEndsAsBAloneDoes) {
  expect_always([] {
    Tagged both{as_entries(some_tags())};
    Tagged alone = both;
    const Value second = some_tags();
    both.apply(some_tags(), {}, some_crash());
    both.apply(second);
    alone.apply(second);
    RC_ASSERT(to_json(both.live) == to_json(alone.live));
  });
}

TEST(Entries, ReleasingGivesBackWhatWasThere) {
  expect_always([] {
    const Value before = as_entries(some_tags());
    Tagged object{before};
    for (int round = 0; round < 4; ++round) {
      object.apply(some_tags(), {.exclusive_tags = *rc::gen::arbitrary<bool>()}, some_crash());
    }
    object.release();
    RC_ASSERT(to_json(object.live) == to_json(before));
  });
}

TEST(Entries, AForeignEntryNeverChanges) {
  expect_always([] {
    Tagged object{as_entries(some_tags())};
    const Value foreign = object.live["tags.a"];
    for (int round = 0; round < 4; ++round) {
      Value declared = some_tags();
      declared.erase("a");
      object.apply(declared, {}, some_crash());
      RC_ASSERT(to_json(object.live["tags.a"]) == to_json(foreign));
    }
  });
}

TEST(Entries, AnExclusiveCollectionLeavesTheOthersAlone) {
  const Value before = Value::map({{"policy.Statement.theirs", 1}, {"policy_name.a", 1}});
  Tagged object{before};
  object.apply({}, {.exclusive = {"policy"}});
  EXPECT_EQ(object.live, Value::map({{"policy_name.a", 1}}));
  object.release();
  EXPECT_EQ(object.live, before);
}

TEST(Entries, OneThatMayHaveBeenThereBeforeGoesOnlyWhenItIsDropped) {
  const Value both = Value::map({{"a", "1"}, {"b", "1"}});
  Record record{.salt = "salt"};
  claim_entries(
      {{"tags.b", salted_digest("salt", "1"), "", Value()}, {"tags.a", salted_digest("salt", "1"), "", Value()}},
      record);
  Tagged object{as_entries(both), record.entries};
  object.apply(both);
  object.apply(Value::map({{"a", "1"}}));
  object.release();
  EXPECT_EQ(object.live, Value::map({{"tags.a", "1"}}));
}

TEST(Entries, AnHeirRestoresWhatTheFirstWriterDisplaced) {
  Tagged object{Value::map({{"tags.a", "theirs"}})};
  object.apply(Value::map({{"a", "ours"}}));
  Record heir{.salt = "salt"};
  inherit_entries({.salt = "salt", .entries = object.owned}, object.live, object.live, heir);
  object.owned = heir.entries;
  object.release();
  EXPECT_EQ(object.live["tags.a"].str(), "theirs");
}

}  // namespace
}  // namespace graft::policy
