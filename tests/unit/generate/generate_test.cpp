#include <gmock/gmock.h>

#include <random>

#include "cel/template.h"
#include "generate/assembly.h"
#include "generate/fields.h"
#include "generate/recorded.h"
#include "generate/references.h"
#include "input/yaml.h"

namespace graft::generate {
namespace {

using provider::Field;
using testing::ElementsAre;

Value yaml(std::string_view text) { return input::parse_yaml(text); }

Draft draft(const char* id, const char* type, const char* assigned, const char* fields) {
  Draft made{.type = type, .state = yaml(assigned), .fields = yaml(fields), .id = id};
  for (const Member& field : made.fields.members()) made.state.set(field.key, field.value);
  return made;
}

Names ids_of(const Drafts& drafts) {
  Names ids;
  for (const Draft& each : drafts) ids.push_back(each.id);
  return ids;
}

provider::ResourceType widget() {
  static const plugin::TypeSchema schema = [] {
    Field root = plugin::field_of_type(yaml(R"([object, {
      id: string, arn: string, size: number, public: bool, tier: string, password: string, old: string,
      tags: [map, string], zones: [set, string], network: [list, [object, {mode: string, subnet: string}]]}])"));
    const auto part = [&](std::string_view name) -> Field& { return const_cast<Field&>(*root.part(name)); };
    part("arn").optional = false;
    part("size").required = true;
    part("password").sensitive = true;
    part("old").deprecated = true;
    part("network").single = true;
    return plugin::TypeSchema{0, root};
  }();
  return {"aws_widget", schema};
}

TEST(Fields, KeepWhatIsRequiredOrDiffersFromTheDefault) {
  const Value state = yaml(R"({id: w-1, arn: a, size: 0, public: false, tier: basic, old: x, zones: [],
                               network: [{mode: auto, subnet: s-1}]})");
  const Value defaults = yaml("{size: 0, public: true, tier: basic, network: [{mode: auto}]}");
  EXPECT_EQ(select_fields(widget(), state, defaults, {}).fields,
            yaml("{size: 0, public: false, network: {subnet: s-1}}"));
}

TEST(Fields, LeaveSecretsOutAndNameThem) {
  Value state = yaml("{password: hunter2, tags: {team: net, key: k}, zones: [a, b]}");
  state.edit("tags").edit("key").mark_sensitive();
  state.edit("zones").edit_items()[1].mark_sensitive();
  const Selection selection = select_fields(widget(), state, {}, {});
  EXPECT_EQ(selection.fields, yaml("{tags: {team: net}}"));
  EXPECT_THAT(selection.secrets, ElementsAre("password", "tags.key", "zones"));
}

TEST(Fields, LeaveOutTheTagsThatNobodyMayDeclare) {
  const Value tags = yaml(R"({team: net, graft-id: a, graft-token: b, "aws:stack": c, graft.dev/delete: abandon})");
  EXPECT_EQ(declarable_tags(tags), yaml("{team: net}"));
}

TEST(Ids, AreUniqueIdentifiers) {
  Drafts drafts{
      {"aws_vpc", "Prod-EU"}, {"aws_vpc", "prod eu 2"}, {"aws_vpc", "prod.eu"}, {"aws_vpc", "東京"}, {"x_vars"}};
  assign_ids(drafts);
  EXPECT_THAT(ids_of(drafts), ElementsAre("vpc_prod_eu", "vpc_prod_eu_2", "vpc_prod_eu_3", "vpc", "x_vars"));
}

TEST(Ids, AreMadeOfTheKeyWithNamesInPlaceOfIds) {
  Drafts drafts{draft("", "aws_subnet", "{id: s-1}", "{vpc_id: v-1, cidr_block: 10.0.1.0/24}"),
                draft("", "aws_subnet", "{id: s-2}", "{vpc_id: v-2, cidr_block: 10.0.1.0/24}"),
                draft("", "aws_vpc", "{id: v-1}", "{tags: {Name: prod}}")};
  drafts[0].key = drafts[1].key = {"vpc_id", "cidr_block"};
  name_after_keys(drafts);
  assign_ids(drafts);
  EXPECT_THAT(ids_of(drafts), ElementsAre("subnet_prod_10_0_1_0_24", "subnet_10_0_1_0_24", "vpc_prod"));
}

TEST(References, ReplaceIdsAndPutWhatIsNeededFirst) {
  const Linked linked = link({draft("subnet", "aws_subnet", "{id: s-1}", "{vpc_id: v-1, tags: {in: v-1}}"),
                              draft("vpc", "aws_vpc", "{id: v-1}", "{}")},
                             yaml("{subnets: [s-1]}"));
  EXPECT_THAT(ids_of(linked.drafts), ElementsAre("vpc", "subnet"));
  EXPECT_EQ(linked.drafts[1].fields, yaml("{vpc_id: '${vpc.id}', tags: {in: v-1}}"));
  EXPECT_EQ(linked.outputs, yaml("{subnets: ['${subnet.id}']}"));
}

TEST(References, TakeANameOnlyWhereTheFieldSpeaksOfItsType) {
  const Linked linked = link({draft("role", "aws_iam_role", "{id: app}", "{name: app}"),
                              draft("user", "aws_iam_user", "{id: app}", "{name: app}"),
                              draft("inline", "aws_iam_role_policy", "{id: 'app:app'}", "{name: app, role: app}")},
                             {});
  EXPECT_EQ(linked.drafts[1].fields, yaml("{name: app}"));
  EXPECT_EQ(linked.drafts[2].fields, yaml("{name: app, role: '${role.name}'}"));
}

TEST(References, ReachIntoPoliciesByWholeArns) {
  const Linked linked =
      link({draft("logs", "aws_s3_bucket", "{id: logs, arn: 'arn:s3:logs'}", "{bucket: logs}"),
            draft("read", "aws_iam_policy", "{}", R"({policy: '["arn:s3:logs/*", "arn:s3:logs-old"]'})")},
           {});
  EXPECT_EQ(linked.drafts[1].fields["policy"].str(), R"(["${logs.arn}/*", "arn:s3:logs-old"])");
}

TEST(References, BreakACycleOutsideTheKey) {
  Drafts drafts{draft("group", "aws_a", "{id: g-1}", "{peer: r-1}"),
                draft("rule", "aws_b", "{id: r-1}", "{group: g-1}")};
  drafts[1].key = {"group"};
  const Linked linked = link(drafts, {});
  EXPECT_EQ(linked.drafts[0].fields, yaml("{peer: r-1}"));
  EXPECT_EQ(linked.drafts[1].fields, yaml("{group: '${group.id}'}"));
}

TEST(References, LeaveAnyTextToEvaluateToItselfThroughYaml) {
  const Names pieces{"$", "{", "}",   "${",    "$${", "\"", "'", "\\",  "\n",
                     " ", "a", "v-1", "arn:v", "/*",  ": ", "#", "1.30"};
  std::mt19937 random(7);
  const auto text = [&] {
    std::string made;
    for (std::size_t count = random() % 7; count > 0; --count) made += pieces[random() % pieces.size()];
    return made;
  };
  const Draft vpc = draft("vpc", "aws_vpc", "{id: v-1, arn: 'arn:v'}", "{}");
  for (int round = 0; round < 2000; ++round) {
    const Value fields = Value::map({{"policy", text()}, {"tags", Value::map({{text(), text()}})}});
    const std::string written = input::to_yaml(link({vpc, {.type = "aws_x", .fields = fields}}, {}).drafts[1].fields);
    Diagnostics diagnostics;
    const cel::Template compiled = cel::Template::compile(yaml(written), diagnostics);
    ASSERT_EQ(compiled.evaluate([&](std::string_view) { return &vpc.state; }), fields) << written;
  }
}

TEST(Parts, AreNotAlsoDeclaredInline) {
  Drafts drafts{draft("a", "aws_security_group", "{id: sg-1}", "{ingress: [x], egress: [y]}"),
                draft("b", "aws_security_group", "{id: sg-2}", "{ingress: [x]}"),
                draft("rule", "aws_security_group_rule", "{}", "{security_group_id: sg-1, type: ingress}")};
  drop_mirrored_parts(drafts);
  EXPECT_EQ(drafts[0].fields, yaml("{egress: [y]}"));
  EXPECT_EQ(drafts[1].fields, yaml("{ingress: [x]}"));
}

TEST(Addresses, LoseTheirInstanceKeys) {
  EXPECT_EQ(configuration_address(R"(module.net["a\"].b"].module.in[0].aws_subnet.zone["]"])"),
            "module.net.module.in.aws_subnet.zone");
}

TEST(Hints, MakeNoTypeAPartOfItself) {
  for (const auto& entry : all_hints()) {
    Names line{entry.first};
    for (std::string type = entry.second.parent.type; !type.empty(); type = hints_for(type).parent.type) {
      ASSERT_FALSE(provider::is_among(type, line)) << entry.first;
      line.push_back(type);
    }
  }
}

}  // namespace
}  // namespace graft::generate
