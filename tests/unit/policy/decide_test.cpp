#include "policy/decide.h"

#include <gmock/gmock.h>

#include "core/json_writer.h"
#include "input/yaml.h"

namespace graft::policy {
namespace {

using testing::HasSubstr;

// What the ledger knows.
enum class Past { nothing, adopted, created, pending_create, namesake };
// What is live, against the declaration.
enum class Live { absent, same, different, immutable };

struct Case {
  Subject subject;
  Observation observed;
  Preview preview;

  Case(const Value& keys, Past past, Live live, const Value& overrides = {}, bool holds_data = false) {
    Diagnostics diagnostics;
    subject.lifecycle = read_lifecycle(keys, diagnostics);
    diagnostics.throw_if_any();
    subject.holds_data = holds_data;
    if (past != Past::nothing) {
      Record record{.uid = past == Past::namesake ? "older" : "live",
                    .origin = past == Past::adopted ? Origin::adopted : Origin::created,
                    .lifecycle = subject.lifecycle};
      if (past == Past::pending_create) {
        record.uid = "";
        record.intent = Intent{};
      }
      subject.record = std::make_shared<const Record>(record);
    }
    observed = {.presence = live == Live::absent ? Presence::absent : Presence::present,
                .uid = "live",
                .overrides = overrides,
                .matches_intent = past == Past::pending_create};
    if (live >= Live::different) preview.changes.push_back({"spec.size", 1, 2});
    if (live == Live::immutable) preview.immutable.emplace_back("spec.size");
  }

  Decision on_apply() const {
    if (observed.presence == Presence::absent)
      return decide_absent(standing_of(subject, observed), Absent::shown_by("by its name"));
    return decide_present(subject, observed, {.preview = preview, .renewal_due = true});
  }
  Decision on_teardown() const { return decide_teardown(subject, observed, ""); }
};

std::string outcome(const Decision& decision) {
  return decision.error ? "error" : std::string(name_of(decision.action)) + (decision.operation ? "!" : "");
}

struct Story {
  const char* lifecycle;
  Past past;
  Live live;
  const char* on_live_object;
  const char* on_apply;  // "!" marks a write
  const char* on_teardown;
};

TEST(Decide, Stories) {
  const std::vector<Story> stories{
      {"{}", Past::nothing, Live::absent, "", "create!", ""},
      {"{}", Past::nothing, Live::same, "", "adopt", ""},
      {"{}", Past::nothing, Live::different, "", "adopt!", ""},
      {"{}", Past::adopted, Live::same, "", "none", "release!"},
      {"{}", Past::adopted, Live::absent, "", "create!", "none"},
      {"{}", Past::created, Live::different, "", "update!", "delete!"},
      {"{}", Past::created, Live::immutable, "", "error", "delete!"},
      {"{}", Past::pending_create, Live::same, "", "none", "delete!"},
      {"{}", Past::namesake, Live::same, "", "adopt", "none"},
      {"role: owner", Past::adopted, Live::same, "", "none", "delete!"},
      {"role: owner", Past::namesake, Live::same, "", "adopt", "none"},
      {"role: donor", Past::created, Live::different, "", "update!", "abandon"},
      {"role: adopter", Past::nothing, Live::absent, "", "wait", ""},
      {"role: watcher", Past::adopted, Live::immutable, "", "observe", "abandon"},
      {"role: contributor", Past::adopted, Live::different, "", "update!", "release!"},
      {"create: once", Past::nothing, Live::absent, "", "create!", ""},
      {"create: once", Past::pending_create, Live::absent, "", "create!", "none"},
      {"create: once", Past::created, Live::absent, "", "none", "none"},
      {"update: never", Past::created, Live::different, "", "none", "delete!"},
      {"adopt: false", Past::nothing, Live::same, "", "error", ""},
      {"adopt: false", Past::namesake, Live::same, "", "error", "none"},
      {"adopt: false", Past::pending_create, Live::same, "", "none", "delete!"},
      {"replace: whenNeeded", Past::created, Live::different, "", "update!", "delete!"},
      {"replace: whenNeeded", Past::adopted, Live::immutable, "", "replace!", "release!"},
      {"{replace: whenNeeded, create: once}", Past::created, Live::immutable, "", "error", "delete!"},
      {"replace: always", Past::created, Live::same, "", "replace!", "delete!"},
      {"replace: always", Past::created, Live::same, "delete: abandon", "none", "abandon"},
      {"replace: whenNeeded", Past::created, Live::immutable, "delete: abandon", "error", "abandon"},
      {"role: owner", Past::created, Live::different, "update: never", "none", "delete!"},
      {"role: owner", Past::created, Live::different, "role: watcher", "none", "abandon"},
      {"role: owner", Past::created, Live::same, "delete: release", "none", "release!"},
      {"role: owner", Past::created, Live::same, "delete: retain", "none", "abandon"},
      {"{}", Past::adopted, Live::same, "update: never", "none", "abandon"},
      {"role: donor", Past::created, Live::same, "delete: always", "none", "abandon"},
  };
  for (const Story& story : stories) {
    SCOPED_TRACE(testing::Message() << "story " << &story - stories.data() << ": " << story.lifecycle);
    const Case each(input::parse_yaml(story.lifecycle), story.past, story.live,
                    input::parse_yaml(story.on_live_object));
    EXPECT_EQ(outcome(each.on_apply()), story.on_apply);
    EXPECT_EQ(story.past == Past::nothing ? "" : outcome(each.on_teardown()), story.on_teardown);
  }
}

std::vector<Value> every_lifecycle() {
  const Value choices = input::parse_yaml(
      "{create: [always, once, never], update: [always, never], delete: [~, always, release, abandon],"
      " adopt: [true, false], replace: [never, whenNeeded, always]}");
  std::vector<Value> all{Value::map()};
  for (const Member& key : choices.members()) {
    std::vector<Value> longer;
    for (const Value& keys : all) {
      for (const Value& choice : key.value.items()) longer.emplace_back(keys).set(key.key, choice);
    }
    all = std::move(longer);
  }
  return all;
}

void expect_promises_on_apply(const Case& each, const Value& keys, Past past, Live live) {
  const Decision decision = each.on_apply();
  const bool is_ours = past == Past::created || past == Past::pending_create;
  const bool may_create = keys["create"] == "always" ||
                          (keys["create"] == "once" && (past == Past::nothing || past == Past::pending_create));
  EXPECT_EQ(decision.operation == Operation::create, live == Live::absent && may_create);
  EXPECT_TRUE(decision.error || !decision.reason.empty());
  if (live == Live::absent) return;
  const bool may_touch = is_ours || keys["adopt"].is_true();
  const bool renews = keys["replace"] == "always" ||
                      (keys["replace"] == "whenNeeded" && live == Live::immutable && keys["update"] == "always");
  const bool replaces = may_touch && renews && keys["create"] == "always";
  EXPECT_EQ(decision.operation == Operation::remove, replaces);
  EXPECT_EQ(decision.operation == Operation::update,
            may_touch && !replaces && live == Live::different && keys["update"] == "always");
}

void expect_promises_on_teardown(const Case& each, const Value& keys, Past past, Live live) {
  const std::optional<Operation> operation = each.on_teardown().operation;
  const bool is_there = live != Live::absent && past != Past::namesake;
  const bool by_origin = keys["delete"].is_null();
  EXPECT_EQ(
      operation == Operation::remove,
      is_there && (keys["delete"] == "always" || (by_origin && past != Past::adopted && !each.subject.holds_data)));
  EXPECT_EQ(operation == Operation::release,
            is_there && (keys["delete"] == "release" || (by_origin && past == Past::adopted)));
}

// How much harm a decision can do.
int reach(const Decision& decision) {
  if (!decision.operation) return 0;
  return decision.operation == Operation::remove ? 2 : 1;
}

template <typename Check>
void for_every_combination(const Check& check) {
  for (const Value& keys : every_lifecycle()) {
    for (const Past past : {Past::nothing, Past::adopted, Past::created, Past::pending_create, Past::namesake}) {
      for (const Live live : {Live::absent, Live::same, Live::different, Live::immutable}) {
        SCOPED_TRACE(fmt::format("{} past {} live {}", to_json(keys), static_cast<int>(past), static_cast<int>(live)));
        check(keys, past, live);
      }
    }
  }
}

TEST(Decide, EveryCombinationKeepsThePromises) {
  for_every_combination([](const Value& keys, Past past, Live live) {
    for (const bool holds_data : {false, true}) {
      const Case each(keys, past, live, {}, holds_data);
      expect_promises_on_apply(each, keys, past, live);
      if (past != Past::nothing) expect_promises_on_teardown(each, keys, past, live);
    }
  });
}

TEST(Decide, BreakGlassNeverWidens) {
  const Value all_overrides = input::parse_yaml(
      "[{delete: always}, {delete: release}, {delete: abandon}, {update: always}, {update: never}, {role: owner},"
      " {role: contributor}, {replace: always}, {adopt: 'true'}, {create: always}, {delete: nonsense}]");
  for_every_combination([&](const Value& keys, Past past, Live live) {
    const Case plain(keys, past, live);
    for (const Value& overrides : all_overrides.items()) {
      const Case guarded(keys, past, live, overrides);
      EXPECT_LE(reach(guarded.on_apply()), reach(plain.on_apply())) << to_json(overrides);
      if (past == Past::nothing) continue;
      EXPECT_LE(reach(guarded.on_teardown()), reach(plain.on_teardown())) << to_json(overrides);
    }
  });
}

TEST(Decide, ConflictsNameTheOtherWriter) {
  const auto with = [](const char* lifecycle, const Conflict& conflict) {
    Case each(input::parse_yaml(lifecycle), Past::adopted, Live::different);
    each.preview.conflicts.push_back(conflict);
    const Decision decision = each.on_apply();
    return decision.error ? decision.error->message : outcome(decision);
  };
  EXPECT_EQ(with("{}", {"spec.size", "helm"}), "update!");
  EXPECT_THAT(with("conflict: fail", {"spec.size", "helm"}), HasSubstr("helm holds spec.size"));
  EXPECT_THAT(with("conflict: take", {"spec.size", "graft", "other"}), HasSubstr("stack other"));
  EXPECT_THAT(with("{}", {"spec.taints", "kubelet", "", true}), HasSubstr("drop items that kubelet"));
  EXPECT_EQ(with("conflict: take", {"spec.taints", "kubelet", "", true}), "update!");
}

TEST(Decide, AnObjectThatOthersHoldIsReleasedAndNotDeleted) {
  Case each(Value(), Past::created, Live::same);
  EXPECT_EQ(outcome(decide_teardown(each.subject, each.observed, "sibling")), "release!");
  each.observed.other_stacks = {"other"};
  EXPECT_EQ(each.on_teardown().reason, "stack other still names it");
}

}  // namespace
}  // namespace graft::policy
