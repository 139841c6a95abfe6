#include "backends/provider/proof.h"

#include <gmock/gmock.h>

#include "backends/provider/codecs/codec.h"
#include "backends/provider/differences.h"
#include "backends/provider/naming.h"
#include "backends/provider/pointers.h"
#include "backends/provider/server.h"
#include "backends/provider/states.h"
#include "backends/provider/ways/id_forms.h"
#include "core/json_writer.h"
#include "input/yaml.h"

namespace graft::provider {
namespace {

Value parsed(std::string_view text) { return input::parse_yaml(text); }

// A type of a provider that the catalog has never heard of.
ResourceType gadget(const char* name = "acme_gadget") {
  static const plugin::TypeSchema made = [] {
    Field root = plugin::field_of_type(parsed(R"([object, {
      id: string, name: string, shelf_name: string, colour: string, status: string, last_run_status: string,
      zones: [list, string],
      rule: [list, [object, {id: string, prefix: string, days: number, tier: string}]],
      step: [list, [object, {action: string, retries: number}]]}])"));
    for (Field& field : root.parts) {
      field.optional = !is_among(field.name, {"id", "status", "last_run_status"});
      field.required = field.name == "shelf_name";
    }
    const_cast<Field*>(root.part("rule")->element().part("tier"))->computed = true;
    return plugin::TypeSchema{0, root};
  }();
  return {name, made};
}

std::vector<Difference> differences(std::string_view declared, std::string_view live) {
  return find_differences(gadget(), parsed(declared), parsed(live));
}

TEST(Pairing, AnItemKeepsItsOwnValuesWhereverItMoves) {
  const auto found = differences("{rule: [{id: new}, {id: b, prefix: z}, {id: a}]}",
                                 "{rule: [{id: a, days: 1}, {id: b, prefix: y, days: 2}, {id: c, days: 3}]}");
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].wanted, parsed("[{id: new}, {id: b, prefix: z, days: 2}, {id: a, days: 1}]"));
  EXPECT_THAT(found[0].dropped, testing::ElementsAre(testing::HasSubstr("\"c\"")));
}

TEST(Pairing, ALoneItemWithAnotherKeyIsAnotherItem) {
  EXPECT_EQ(differences("{rule: [{id: b}]}", "{rule: [{id: a, days: 1}]}").at(0).wanted, parsed("[{id: b}]"));
  EXPECT_EQ(differences("{step: [{action: b}]}", "{step: [{action: a, retries: 1}]}").at(0).path.str(),
            "step[0].action");
}

TEST(Pairing, ItemsWithNoKeyGoByMeaningAndTheVaguestChoosesLast) {
  const auto found = differences("{step: [{action: a}, {action: a, retries: 1}, {action: c}]}",
                                 "{step: [{action: a, retries: 1}, {action: a, retries: 2}, {action: b, retries: 3}]}");
  EXPECT_EQ(found.at(0).wanted, parsed("[{action: a, retries: 2}, {action: a, retries: 1}, {action: c}]"));
}

TEST(Pairing, AComputedValueFollowsItsItem) {
  const Field& rules = *gadget().root().part("rule");
  const Value prior = parsed("[{id: a, tier: cold}]");
  const Value config = parsed("[{id: new}, {id: a}]");
  const Value proposed = proposed_state(rules, prior, config);
  EXPECT_TRUE(proposed.items()[0]["tier"].is_null());
  EXPECT_EQ(proposed.items()[1]["tier"], Value("cold"));
  EXPECT_TRUE(without_inherited(rules, prior, config).items()[0]["tier"].is_null());
}

TEST(Pairing, APlainListNamesWhatItDrops) {
  EXPECT_EQ(differences("{zones: [a, d]}", "{zones: [a, b, c]}").at(0).dropped.size(), 2);
  EXPECT_EQ(declared_items(gadget(), parsed("{zones: [a, d]}"), parsed("{zones: [a, b]}")).size(), 1);
}

TEST(Pointers, OnlyWhatIsDeletedIsGivenUpForWhatItDisplaced) {
  BackendState kept;
  remember_turns({.changes = differences("{zones: [ours], colour: red}", "{zones: [theirs], colour: blue}")}, kept);
  const Subject subject;
  const Observation observed;
  const Change release{.operation = Operation::release,
                       .subject = subject,
                       .observed = observed,
                       .also_deletes = [](const std::string& id) { return id == "ours"; }};
  const auto undone = turns_to_undo(release, {{parsed("{zones: [later, ours], colour: red}")}}, kept);
  ASSERT_EQ(undone.size(), 1);
  EXPECT_EQ(undone[0].wanted, parsed("[later, theirs]"));
  EXPECT_TRUE(turns_to_undo(release, {{parsed("{zones: [moved-since]}")}}, kept).empty());
}

TEST(Proof, ObjectsAreOneByAnySpellingAndTwoByTheirArns) {
  const Object named{.instance = {parsed("{id: orders}")}, .id = "orders", .arn = "arn:a:bus/orders"};
  EXPECT_TRUE(same_object(named, {.id = "arn:a:bus/orders"}));
  EXPECT_FALSE(same_object(named, {.id = "orders", .arn = "arn:b:bus/orders"}));
  EXPECT_FALSE(same_object({}, {}));
}

TEST(Proof, ANameThatTheProviderMadeUpIsNew) {
  const Object replied{{parsed("{id: 's:x-20260102030405060700000001', name: x-20260102030405060700000001}")}};
  EXPECT_TRUE(is_made_anew(gadget(), parsed("{shelf_name: s}"), replied));
  EXPECT_FALSE(is_made_anew(gadget(), parsed("{name: x-20260102030405060700000001}"), replied));
  EXPECT_FALSE(is_made_anew(gadget("aws_default_gadget"), parsed("{}"), replied));
}

TEST(Proof, AnyProvidersTypeHoldsDataByItsName) {
  for (const char* type :
       {"postgresql_database", "postgresql_schema", "mysql_database", "vault_mount", "vault_kv_secret_v2",
        "aws_s3_object", "google_storage_bucket_object", "kafka_topic", "aws_db_instance"}) {
    EXPECT_TRUE(type_holds_data(type)) << type;
  }
  for (const char* type : {"postgresql_role", "vault_policy", "azurerm_route_table", "aws_sns_topic", "aws_vpc"}) {
    EXPECT_FALSE(type_holds_data(type)) << type;
  }
}

TEST(Proof, OnlyAnObjectsOwnStatusFailsIt) {
  EXPECT_EQ(failure_in(gadget(), parsed("{status: CREATE_FAILED}")), "its status is CREATE_FAILED");
  for (const char* state :
       {"{status: UPDATE_FAILED}", "{status: failing-over}", "{last_run_status: FAILED}", "{name: failed}"}) {
    EXPECT_EQ(failure_in(gadget(), parsed(state)), "") << state;
  }
  EXPECT_NE(failure_in(gadget("aws_db_instance"), parsed("{status: incompatible-restore}")), "");
}

TEST(IdForms, JoinTheNameAndItsParents) {
  const NameParts key = name_parts(gadget(), parsed("{name: g, shelf_name: s, colour: red}"));
  Names ids;
  for (const IdForm& form : composed_forms(key, provider_entry("acme"), false)) ids.push_back(form.id(key));
  EXPECT_THAT(ids, testing::IsSupersetOf({"s/g", "s:g", "g,s"}));
  EXPECT_THAT(ids, testing::Each(testing::SizeIs(3)));
  EXPECT_EQ(bare_forms(key).at(0).id(key), "g");
  EXPECT_TRUE(composed_forms(key, provider_entry("acme"), true).empty());
}

TEST(Absence, APhraseInAGivenNameSaysNothing) {
  EXPECT_FALSE(says_any("reading (no matching socks): failed", {"no matching"}, "no matching socks"));
  EXPECT_FALSE(says_any("reading (NotFound): failed", {"NotFound"}, parsed("{name: NotFound}")));
  EXPECT_TRUE(says_any("reading (NotFound): NotFound: gone", {"NotFound"}, parsed("{name: NotFound}")));
}

Place place_of(std::string_view config, const process::Environment& environment = {}) {
  static const Field schema =
      plugin::field_of_type(parsed("[object, {url: string, password: string, timeout: number}]"));
  return server_place("acme", schema, parsed(config), environment);
}

TEST(Servers, OnlyTheAddressIsThePlace) {
  const Place place = place_of("{url: 'https://a.example/api'}");
  EXPECT_EQ(place_of("{url: 'https://me:hunter2@A.example:443/api/?x=1', password: p, timeout: 3}"), place);
  EXPECT_EQ(place_of("{}", {{"ACME_URL", "http://a.example/api"}}), place);
  EXPECT_NE(place_of("{url: 'https://b.example/api'}").id, place.id);
  EXPECT_EQ(place_of("{password: p}"), Place());
  const Place hidden = server_place("postgresql", {}, Value::map({{"host", sensitive("inner.example")}}), {});
  EXPECT_THAT(hidden.id + hidden.label, testing::Not(testing::HasSubstr("inner")));
}

TEST(Codecs, AMapsForeignKeysStay) {
  const auto codec = tags_codec("env", "env");
  const auto joined =
      codec->join(parsed("{a: theirs, b: old}"), {{.path = "env.b"}, {.path = "env.c", .after = "new"}}, {});
  EXPECT_EQ(joined.after, parsed("{a: theirs, c: new}"));
}

}  // namespace
}  // namespace graft::provider
