#include <gmock/gmock.h>

#include "backends/terraform/module/comparison.h"
#include "backends/terraform/module/declaration.h"
#include "backends/terraform/module/foresight.h"
#include "backends/terraform/module/locks.h"
#include "backends/terraform/module/memo.h"
#include "backends/terraform/module/secrecy.h"
#include "backends/terraform/module/tags.h"
#include "core/json_writer.h"
#include "input/json.h"
#include "thrown.h"

namespace graft::terraform {
namespace {

using testing::HasSubstr;

Value from_json(std::string text) { return input::parse_json(std::move(text), "the test's JSON"); }

TEST(Plan, MarksUnknownAndSecretParts) {
  const Plan plan = read_plan(R"({
    "configuration": {"root_module": {"module_calls": {"a": {"module": {"resources": [
        {"address": "t.n", "provider_config_key": "aws.west"}]}}}}},
    "resource_changes": [
      {"address": "data.t.d", "mode": "data"},
      {"address": "module.a[0].t.n", "mode": "managed", "type": "t", "change": {"actions": ["delete", "create"],
       "before": {"id": "1"}, "after": {"keys": ["k"]}, "after_unknown": {"id": true},
       "after_sensitive": {"keys": [true]}, "replace_paths": [["keys", 0]]}}]})");
  ASSERT_EQ(plan.changes.size(), 1U);
  const PlannedChange& change = plan.changes[0];
  EXPECT_EQ(change.verb, PlannedChange::Verb::replace);
  EXPECT_EQ(change.provider, "aws.west");
  EXPECT_EQ(change.immutable, std::vector<std::string>{"keys"});
  EXPECT_EQ(to_json(masked(change.after)), R"x({"id":"(known after apply)","keys":["(sensitive)"]})x");
}

TEST(Comparison, TellsWhatTheModuleDeclaresFromWhatItLeavesOut) {
  using Cause = Difference::Cause;
  const hcl::Block block = hcl::parse("resource t n {\n size = 2\n log { level = 1 }\n rule {}\n rule {}\n}", "f")[0];
  const PlannedChange change{
      .before = from_json(R"({"size": 1, "public": true, "log": [{"level": 1, "to": "s3"}], "rule": [{"p": 1}]})"),
      .after = from_json(R"({"size": 2, "public": false, "log": [{"level": 1, "to": null}],
                             "rule": [{"p": 1}, {"p": 2}]})")};
  std::map<std::string, Cause> causes;
  for (const Difference& difference : differences_in(change, &block, {})) causes[difference.path] = difference.cause;
  EXPECT_EQ(causes, (std::map<std::string, Cause>{{"log[0].to", Cause::undeclared},
                                                  {"public", Cause::undeclared},
                                                  {"rule", Cause::items},
                                                  {"size", Cause::argument}}));
}

TEST(Comparison, AnEmptyTagIsAChangeAndAnEmptyAttributeIsNone) {
  EXPECT_TRUE((Difference{"tags", "tags", Value::map(), from_json(R"({"role": ""})")}).is_material());
  EXPECT_FALSE((Difference{"description", "description", {}, ""}).is_material());
}

TEST(Foresight, AnUnknownArgumentIsNullIfItRestsOnNothingUnknown) {
  using Files = std::map<std::string, std::string>;
  const ModuleBlocks outer(Files{{"main.tf", R"(
    module "inner" {
      for_each = { a = t.new.id }
      plain    = "${var.text} ${t.old[0].id} ${t.new.name}"
      made     = each.value
    })"}});
  const ModuleBlocks inner(Files{{"main.tf", R"(
    locals { plain = try(coalesce(var.plain, var.unset, "example.com", each.key), null) }
    locals { made = [for one in [var.made] : one.id] }
    resource "t" "it" {
      constant = null
      plain    = local.plain
      made     = "${local.plain}-${local.made[0]}"
      read     = data.t.now.id
      unread   = data.t.later.id
      drawn    = uuid()
    })"}});
  const Configuration configuration{{{"", "outer"}, {"inner", "inner"}}, {{"outer", outer}, {"inner", inner}}};
  Value unknowns;
  for (const char* name : {"absent", "constant", "drawn", "made", "plain", "read", "unread"}) {
    unknowns.set(name, Value::unknown());
  }
  Plan plan{.changes = {{.address = R"(module.inner["a"].t.it)", .after = unknowns},
                        {.address = "t.old[0]", .after = Value::map({{"id", "1"}})},
                        {.address = "t.new", .after = Value::map({{"id", Value::unknown()}, {"name", "n"}})}},
            .read_later = {R"(module.inner["a"].t.later)"}};
  note_null_arguments(configuration, plan);
  EXPECT_THAT(plan.changes[0].null_arguments, testing::ElementsAre("constant", "plain", "read"));
}

TEST(Tags, BeneathTheModuleAreWhatReleasingWouldLeave) {
  const Value live = from_json(R"({"tags": {"owner": "eksctl", "team": "net", "env": "prod"}})");
  const Value beneath = tags_beneath(live, {{"tags.env", "prod", std::nullopt}, {"tags.team", "net", "old"}}, {});
  EXPECT_EQ(beneath, from_json(R"({"owner": "eksctl", "team": "old"})"));
  EXPECT_EQ(tag_entries(live, beneath), from_json(R"({"tags.env": "prod", "tags.team": "net"})"));
}

TEST(Locks, OnlyOneThatFitsAnAttemptIsGraftsOwn) {
  const std::optional<HeldLock> lock = lock_named_in(
      "Error acquiring the state lock: Lock Info: ID: 4f-1 Path: p Who: me@here Version: 1.11.0 "
      "Created: 1970-01-01 00:00:10.5 +0000 UTC Info:");
  ASSERT_TRUE(lock);
  EXPECT_EQ(lock->id, "4f-1");
  EXPECT_TRUE(was_journalled(*lock, {{"me@here", 10'000, 11'000}}));
  EXPECT_FALSE(was_journalled(*lock, {{"me@there", 10'000, 11'000}, {"me@here", 9'000, 10'400}}));
  EXPECT_FALSE(lock_named_in("Error: something else"));
}

TEST(Memo, SurvivesStorageAndRefusesANewerFormat) {
  ModuleMemo memo = read_memo({});
  memo.source = {.root = "top", .files = {{"top/main.tf", "a"}, {"top/bytes", "\xff"}}, .executables = {"top/bytes"}};
  memo.state = "{}";
  memo.parts["t.n"] = {.type = "t", .pending = PendingCreate{"token", true, "id"}, .is_made = true};
  memo.lock_attempts = {{"me@here", 1, 2}};
  Value stored = to_value(memo);
  EXPECT_TRUE(stored["state"].sensitive());
  EXPECT_EQ(read_memo(stored).source, memo.source);
  EXPECT_EQ(to_value(read_memo(stored)), stored);
  stored.set("version", 3);
  EXPECT_THAT(thrown_by([&] { read_memo(stored); }), HasSubstr("a newer graft"));
}

TEST(Secrecy, FindsSecretsWithinFilesOfVariables) {
  const Value inputs = Value::map({{"tfvars", Value::list({sensitive("password = \"hunter22\""), "user = \"admin\""})},
                                   {"env", Value::map({{"TF_VAR_token", sensitive("t0ken")}})}});
  EXPECT_EQ(secret_variables(inputs), (std::set<std::string>{"password", "token"}));
  Secrecy secrecy;
  secrecy.learn(inputs);
  Value outputs = Value::strings({"db://admin:hunter22@host", "db://admin@host"});
  secrecy.mark(outputs);
  EXPECT_EQ(to_json(masked(outputs)), R"x(["(sensitive)","db://admin@host"])x");
}

TEST(Declaration, AStringForACollectionIsOneLiteral) {
  const ModuleBlocks module = Source::from_text("variable ids { type = list(string) }").root_blocks();
  const auto files_for = [&](const char* text) {
    return variable_files(Value::map({{"vars", Value::map({{"ids", text}})}}), module);
  };
  EXPECT_EQ(files_for(R"(["a"])").back().second, "ids = (\n[\"a\"]\n)\n");
  EXPECT_THAT(thrown_by([&] { files_for("[])\nother = (1"); }), HasSubstr("a list or a map is wanted"));
}

TEST(Declaration, ALabelHoldsNoCredentials) {
  EXPECT_EQ(describe_module(Value::map({{"source", "git::https://me:pass@example.com/m.git?sshkey=key"}})),
            "module git::https://example.com/m.git");
}

}  // namespace
}  // namespace graft::terraform
