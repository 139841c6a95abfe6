#include <gmock/gmock.h>

#include "backends/provider/derived.h"
#include "backends/provider/lookup.h"
#include "backends/provider/naming.h"
#include "backends/provider/own_catalog.h"
#include "backends/provider/witnesses.h"
#include "catalog/catalog.h"
#include "clients/plugin/packing.h"
#include "input/yaml.h"

namespace graft::provider {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// A type of a provider that the catalog has never heard of, with a stack's own entry.
ResourceType widget(std::string_view entry) {
  static const plugin::TypeSchema made = [] {
    Field root = plugin::field_of_type(
        input::parse_yaml("[object, {id: string, name: string, shelf: string, body: string, sum: string}]"));
    for (Field& field : root.parts) {
      field.required = field.name == "shelf";
      field.optional = is_among(field.name, {"name", "body"});
    }
    return plugin::TypeSchema{0, root};
  }();
  return {"acme_widget", made, overlaid_entry("acme_widget", input::parse_yaml(entry))};
}

TEST(DerivedIds, ALineIsFoundByItsWholeKey) {
  EXPECT_THAT(derived_ids("aws_iam_group_policy"), ElementsAre("{group}:{name}"));
  EXPECT_THAT(derived_ids("aws_iam_group_polic"), IsEmpty());
  EXPECT_THAT(derived_ids("acme_widget"), IsEmpty());
}

TEST(DerivedIds, EveryLineReadsAloneAsItDoesInItsFile) {
  const Value all = catalog::load("derived/vault");
  ASSERT_GT(all.size(), 100);
  for (const Member& line : all.members()) EXPECT_EQ(derived_ids(line.key), read_names(line.value)) << line.key;
}

TEST(DerivedIds, APatternNamesFieldsAndNoFacts) {
  EXPECT_THAT(fields_named_in("arn:{@partition}:{catalog_id|@account}/{cluster:last}/{@id}"),
              ElementsAre("catalog_id", "cluster"));
}

TEST(Ways, AnAssignedIdRulesOutTheName) {
  const Value fields = input::parse_yaml("{name: a, shelf: b}");
  EXPECT_THAT(ways_to_find(widget("{}")), ElementsAre("name"));
  EXPECT_THAT(ways_to_find(widget("{ids: ['{shelf}/{name}']}")), ElementsAre("import_id"));
  EXPECT_THAT(ways_to_find(widget("{ids: ['{shelf}/{@id}']}")), IsEmpty());
  EXPECT_TRUE(can_be_looked_for(widget("{ids: ['{shelf}/{name}']}"), fields, {}));
  EXPECT_FALSE(can_be_looked_for(widget("{ids: ['{shelf}/{@id}']}"), fields, {}));
}

TEST(OwnEntries, ReplaceOnlyTheKeysThatTheyHave) {
  const auto entry = overlaid_entry("aws_s3_bucket", input::parse_yaml("{holds_data: false}"));
  EXPECT_FALSE(entry->holds_data);
  EXPECT_EQ(entry->keys.size(), 1);
  EXPECT_TRUE(widget("{holds_data: true}").holds_data());
}

TEST(Witnesses, GiveTheDeclaredValueOnlyIfTheHashAgrees) {
  const ResourceType type = widget("{witnesses: {body: {field: sum, as: md5, unless: {sum: '*-*'}}}}");
  const auto body_seen = [&](std::string_view state) {
    Object object{{input::parse_yaml(state)}};
    heed_witnesses(type, Value::map({{"body", "hello"}}), object);
    return object.state()["body"];
  };
  EXPECT_EQ(body_seen("{sum: 5d41402abc4b2a76b9719d911017c592}"), Value("hello"));
  EXPECT_EQ(body_seen("{sum: f00, body: hello}"), Value());
  EXPECT_EQ(body_seen("{sum: f00-2}"), Value("hello"));
  EXPECT_EQ(body_seen("{sum: f00-2, body: earlier}"), Value("earlier"));
}

TEST(DynamicAttributes, GoBackWithTheTypeThatTheProviderGave) {
  const Field dynamic;
  plugin::DynamicTypes types;
  const Value type = input::parse_yaml("[object, {labels: [map, string]}]");
  types.remember(dynamic, {R"(["object",{"labels":["map","string"]}])", plugin::field_of_type(type)});
  const auto packed = [&](std::string_view value) { return plugin::pack(input::parse_yaml(value), dynamic, &types); };
  EXPECT_THAT(packed("{labels: null}"), testing::HasSubstr(R"(["map","string"])"));
  EXPECT_THAT(packed("{labels: 3}"), testing::HasSubstr("number"));
}

TEST(DynamicAttributes, AreStoredBesideTheirType) {
  const Field root = plugin::field_of_type(input::parse_yaml("[object, {a: dynamic, b: [list, dynamic], c: string}]"));
  EXPECT_EQ(
      plugin::with_dynamic_types(input::parse_yaml("{a: {k: 1}, b: [x], c: y}"), root),
      input::parse_yaml("{a: {type: [object, {k: number}], value: {k: 1}}, b: [{type: string, value: x}], c: y}"));
}

}  // namespace
}  // namespace graft::provider
