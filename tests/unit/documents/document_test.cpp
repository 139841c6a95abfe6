#include "documents/document.h"

#include <gmock/gmock.h>

#include "core/json_writer.h"
#include "input/yaml.h"
#include "thrown.h"

namespace graft::documents {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Value yaml(std::string_view text) { return input::parse_yaml(text); }

// One field of a type, under its line of the catalog.
struct Shared {
  Shared(const char* holder, const char* field)
      : rule(read_rule(built_in_entries(holder)[field])), document(rule, "d") {}
  explicit Shared(const char* entry) : rule(read_rule(yaml(entry))), document(rule, "d") {}

  Value declared(const Value& value) const {
    Value entries = Value::map();
    document.split_declared(value, entries);
    return entries;
  }
  Value live(const Value& value, const Subject& subject = {}) const {
    Value entries = Value::map();
    document.split_live(value, subject, entries);
    return entries;
  }
  // What a first apply makes of it.
  Value with(const Value& before, const Value& wanted) const {
    const Subject subject{.entries = declared(wanted)};
    const Value seen = live(before, subject);
    std::vector<EntryEdit> edits;
    for (const auto& [path, value] : subject.entries.members()) {
      if (seen[path] != value)
        edits.push_back({path, seen.contains(path) ? std::optional(seen[path]) : std::nullopt, value});
    }
    return edits.empty() ? before : document.join(before, edits, wanted);
  }
  Value without(const Value& before, const Value& unwanted) const {
    std::vector<EntryEdit> edits;
    const Value entries = declared(unwanted);
    for (const auto& [path, value] : entries.members()) edits.push_back({path, value, std::nullopt, true});
    return document.join(before, edits, {});
  }

  Rule rule;
  Document document;
};

Names paths_in(const Value& entries) {
  Names paths;
  for (const Member& entry : entries.members()) paths.push_back(entry.key);
  return paths;
}

Value policy(std::string_view statements) { return to_json(Value::map({{"Statement", yaml(statements)}})); }

TEST(Statements, CompareByMeaning) {
  const Shared shared("aws_s3_bucket_policy", "policy");
  const Value live = policy(R"({Sid: "", Action: [b, a], Resource: r, Principal: {AWS: "arn:aws-cn:iam::123:root"},
                                Condition: {Bool: {tls: "true"}}})");
  EXPECT_EQ(shared.with(live, policy(R"([{Action: [a, b, a], Resource: [r], Principal: {AWS: ["123"]},
                                          Condition: {Bool: {tls: [true]}}}])")),
            live);
  EXPECT_EQ(shared.declared(policy("{Principal: '*'}")), shared.declared(policy("{Principal: {AWS: ['*']}}")));
  EXPECT_NE(shared.declared(policy("{Action: a}")), shared.declared(policy("{NotAction: a}")));
  EXPECT_NE(shared.declared(policy("{Principal: {AWS: 'arn:aws:iam::123:role/root'}}")),
            shared.declared(policy("{Principal: {AWS: '123'}}")));
}

TEST(Statements, OneWithNoSidIsMetByTheSameUnderAnySid) {
  const Shared shared("aws_iam_role", "assume_role_policy");
  const Value live = policy("[{Sid: theirs, Action: a}]");
  EXPECT_EQ(shared.with(live, policy("{Action: a}")), live);
  EXPECT_EQ(shared.with(live, policy("{Action: [b]}")), policy("[{Sid: theirs, Action: a}, {Action: [b]}]"));
}

TEST(Statements, OneThatChangesKeepsItsPlaceAndCanComeBackAsItWasSpelt) {
  const Shared shared("aws_s3_bucket_policy", "policy");
  const Value before = policy("[{Sid: a, Action: [x]}, {Sid: b, Action: y}]");
  const Value after = shared.with(before, policy("{Sid: a, Action: z}"));
  EXPECT_EQ(after, policy("[{Sid: a, Action: z}, {Sid: b, Action: y}]"));
  const std::string path = "d.Statement.a";
  const Value old = shared.live(before)[path];
  const Value originals = Value::map({{path, shared.document.original_of(before, {path, old})}});
  EXPECT_EQ(shared.document.join(after, {{path, shared.live(after)[path], old, true}}, {}, originals), before);
}

TEST(Statements, ThoseThatShareASidAreStillToldApart) {
  const Shared shared("aws_kms_key", "policy");
  const Value both = policy("[{Sid: a, Action: x}, {Sid: a, Action: y}]");
  EXPECT_EQ(shared.live(both).size(), 2U);
  EXPECT_EQ(shared.with(both, policy("[{Sid: a, Action: y}, {Sid: a, Action: x}]")), both);
  EXPECT_EQ(shared.without(both, policy("{Sid: a, Action: y}")), policy("[{Sid: a, Action: x}]"));
}

TEST(Documents, OneThatCannotBeParsedIsNamedUnlessGraftHasNoPartInIt) {
  const Shared shared("ConfigMap kube-system/aws-auth", "data.mapRoles");
  const Subject subject{.entries = shared.declared("- rolearn: a")};
  EXPECT_THAT(thrown_by([&] { shared.live("- a: [", subject); }), HasSubstr("the live d cannot be read as YAML"));
  EXPECT_THAT(thrown_by([&] { shared.declared("rolearn: a"); }), HasSubstr("it is a map, not a list"));
  EXPECT_THAT(thrown_by([&] { shared.declared(sensitive("*hunter2")); }), Not(HasSubstr("hunter2")));
  EXPECT_EQ(shared.live("- a: [").size(), 0U);
}

TEST(Documents, ForeignYamlStaysAsItWas) {
  const Shared shared("ConfigMap kube-system/aws-auth", "data.mapRoles");
  const std::string theirs =
      "# nodes\r\n  - username: system:node:{{EC2PrivateDNSName}}  # keep\r\n\r\n    rolearn: 'n'\r\n    groups:\r\n   "
      " - x\r\n";
  const Value joined = shared.with(theirs, "- {rolearn: a}");
  EXPECT_EQ(joined.str(), theirs + "  - rolearn: a\r\n");
  EXPECT_EQ(shared.without(joined, "- {rolearn: a}").str(), theirs);
  EXPECT_EQ(shared.with(R"([ {"rolearn": "n"} ])", "- rolearn: a").str(), R"([ {"rolearn": "n"}, {"rolearn":"a"} ])");
  EXPECT_EQ(yaml(shared.with("- {rolearn: x, groups: &g [g]}\n- {rolearn: z, groups: *g}", "- rolearn: a").str()),
            yaml("[{rolearn: x, groups: [g]}, {rolearn: z, groups: [g]}, {rolearn: a}]"));
}

TEST(Documents, AListInsideATextLeavesWhatIsAroundIt) {
  const Shared in_yaml("{codec: yaml, at: scrape.jobs, key: name}");
  EXPECT_EQ(
      in_yaml.with("z: 1 # one\nscrape:\n  jobs:\n  - name: a\n  every: 5s\n", "scrape: {jobs: [{name: b}]}\nk: v")
          .str(),
      "z: 1 # one\nscrape:\n  jobs:\n  - name: a\n  - name: b\n  every: 5s\nk: v\n");
  const Shared in_json("{codec: json}");
  const std::string theirs = "{\n  \"z\": \"a,\\\"}\",\n  \"b\": [1, 2]\n}\n";
  const Value joined = in_json.with(theirs, R"({"k": 1})");
  EXPECT_EQ(joined.str(), "{\n  \"z\": \"a,\\\"}\",\n  \"b\": [1, 2],\n  \"k\":1\n}\n");
  EXPECT_EQ(in_json.without(joined, R"({"k": 1})").str(), theirs);
}

TEST(TxtValues, ThereIsOneSpfAtMost) {
  const Shared shared("aws_route53_record", "records");
  EXPECT_EQ(shared.with(yaml("[v=spf1 -all, a]"), yaml("[b, V=SPF1 mx -all, '\"a\"']")),
            yaml("[V=SPF1 mx -all, a, b]"));
  EXPECT_THAT(thrown_by([&] { shared.declared(yaml("[v=spf1 a, v=spf1 mx]")); }), HasSubstr("declared twice"));
}

TEST(GoogleBindings, EachMemberIsAnEntry) {
  const Shared shared("google_project_iam_policy", "policy_data");
  const Value theirs = to_json(yaml("{auditConfigs: [a], bindings: [{role: r, members: [x]}]}"));
  const Value ours =
      to_json(yaml("{bindings: [{role: r, members: [z]}, {role: r, members: [x], condition: {title: t}}]}"));
  const Value joined = shared.with(theirs, ours);
  EXPECT_EQ(yaml(joined.str())["bindings"],
            yaml("[{role: r, members: [x, z]}, {role: r, members: [x], condition: {title: t}}]"));
  EXPECT_EQ(shared.without(joined, ours), theirs);
}

TEST(Rules, OneThatGraftDidNotAddKeepsItsUndeclaredFields) {
  const Shared shared("aws_s3_bucket_lifecycle_configuration", "rule");
  const Value after = shared.with(yaml("[{id: a, status: x, days: 1}]"), yaml("[{id: a, status: z}]"));
  EXPECT_EQ(after, yaml("[{id: a, status: z, days: 1}]"));
  const Value ours = yaml("{id: a, status: z}");
  const Record record{.salt = "s", .entries = {{"d.a", salted_digest("s", ours), "", yaml("{id: a, status: x}")}}};
  EXPECT_EQ(shared.live(after, {.record = std::make_shared<const Record>(record)})["d.a"], ours);
}

TEST(Indexes, WhatTheServiceFillsInMakesNoDifference) {
  const Shared shared("aws_dynamodb_table", "global_secondary_index");
  const Value ours = shared.declared(yaml("[{name: i, hash_key: k}]"));
  const Value live = yaml("[{name: i, hash_key: k, range_key: '', key_schema: [{attribute_name: k}]}]");
  EXPECT_THAT(paths_in(ours), ElementsAre("d.i"));
  EXPECT_EQ(shared.live(live, {.entries = ours}), ours);
  const Record record{.salt = "s", .entries = {{"d.i", salted_digest("s", ours["d.i"])}}};
  EXPECT_EQ(shared.live(live, {.record = std::make_shared<const Record>(record)}), ours);
}

}  // namespace
}  // namespace graft::documents
