#include <gmock/gmock.h>

#include "backends/provider/backend_state.h"
#include "backends/provider/differences.h"
#include "backends/provider/entries.h"
#include "backends/provider/marker.h"
#include "backends/provider/meaning.h"
#include "backends/provider/natural_key.h"
#include "backends/provider/pattern.h"
#include "backends/provider/states.h"
#include "backends/provider/typing.h"
#include "core/json_writer.h"
#include "input/yaml.h"
#include "thrown.h"

namespace graft::provider {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Value yaml(std::string_view text) { return input::parse_yaml(text); }

Field& part_of(Field& object, std::string_view name) { return const_cast<Field&>(*object.part(name)); }

// Enough fields to stand for a database, a security group or a VPC, each under its entry in the catalog.
const plugin::TypeSchema& schema() {
  static const plugin::TypeSchema made = [] {
    Field root = plugin::field_of_type(yaml(R"([object, {
      arn: string, cidr_block: string, engine_version: string, password: string, policy: string, size: number,
      public: bool, zones: [set, string], tags: [map, string], force_destroy: bool,
      network: [list, [object, {id: string, subnet: string, private: bool}]],
      disks: [set, [object, {name: string, size: number, key: string}]],
      ingress: [set, [object, {protocol: string, from_port: number, to_port: number, cidr_blocks: [list, string],
                               self: bool, description: string}]]}])"));
    for (Field* computed : {&part_of(root, "arn"), &part_of(part_of(root, "network").parts[0], "id")}) {
      computed->computed = true;
      computed->optional = false;
    }
    part_of(root, "password").sensitive = true;
    part_of(part_of(root, "disks").parts[0], "key").sensitive = true;
    part_of(root, "network").single = true;
    return plugin::TypeSchema{0, root};
  }();
  return made;
}

ResourceType type_named(const char* name) { return {name, schema()}; }

Names keys_of(const Value& map) {
  Names keys;
  for (const Member& member : map.members()) keys.push_back(member.key);
  return keys;
}

std::string typed(const Value& written) {
  Diagnostics diagnostics;
  const Value value = with_types(written, schema().root, "x", Secrets::only_in_sensitive_fields, diagnostics);
  return diagnostics.errors().empty() ? to_json(value) : diagnostics.errors().front().str();
}

TEST(Typing, ConvertsAsTerraformDoesAndKeepsSourceText) {
  EXPECT_EQ(typed(yaml("{engine_version: 1.30, size: '20', public: 'true', network: {subnet: 007}, policy: null}")),
            R"({"engine_version":"1.30","network":[{"subnet":"007"}],"public":true,"size":20})");
}

TEST(Typing, NamesThePlaceAndTheCause) {
  EXPECT_THAT(typed(yaml("{network: {subnets: a}}")),
              HasSubstr("1:12: x has no field network[0].subnets (did you mean \"subnet\"?)"));
  EXPECT_THAT(typed(yaml("{network: [{}, {}]}")), HasSubstr("takes one block"));
  EXPECT_THAT(typed(yaml("{size: large}")), HasSubstr("size of x takes a number"));
  EXPECT_THAT(typed(yaml("{arn: a}")), HasSubstr("cannot be set"));
  EXPECT_THAT(typed(Value::map({{"zones", Value::list({sensitive("s")})}})), HasSubstr("would hold a secret"));
  EXPECT_EQ(typed(Value::map({{"password", sensitive("s")}})), R"({"password":"s"})");
}

std::string differing(std::string_view declared, std::string_view live) {
  std::string text;
  for (const Difference& each : find_differences(type_named("aws_db_instance"), yaml(declared), yaml(live))) {
    text += fmt::format("{}={}{} ", each.path.str(), to_json(each.wanted), each.unreadable ? "?" : "");
  }
  return text;
}

TEST(Differences, AreByMeaningAndOnlyInWhatIsDeclared) {
  EXPECT_EQ(differing("{zones: [b, a], policy: '{\"a\": 1, \"b\": 2}', public: false, force_destroy: true}",
                      "{zones: [a, b], policy: '{\"b\":2,\"a\":1}', size: 3}"),
            "");
  EXPECT_EQ(differing("{network: [{subnet: a}]}", "{network: [{subnet: b, private: true}]}"),
            "network[0].subnet=\"a\" ");
  EXPECT_EQ(differing("{password: p}", "{}"), "password=\"p\"? ");
}

TEST(Differences, ASetsMatchingElementsKeepTheirUndeclaredFields) {
  const char* live = "{disks: [{name: a, size: 1}, {name: b, size: 2}]}";
  EXPECT_EQ(differing("{disks: [{name: b}, {name: a}]}", live), "");
  EXPECT_EQ(differing("{disks: [{name: b}, {name: c}]}", live), R"(disks=[{"name":"b","size":2},{"name":"c"}] )");
}

TEST(Differences, ASecretInASetDoesNotMakeItDiffer) {
  EXPECT_EQ(differing("{disks: [{name: a, key: k}]}", "{disks: [{name: a, size: 1}]}"),
            R"(disks=[{"key":"k","name":"a","size":1}]? )");
  EXPECT_THAT(keys_of(remembered_values(type_named("aws_db_instance"), yaml("{disks: [{name: a, key: k}]}"))),
              ElementsAre("disks[0].key"));
}

TEST(Differences, AVersionMatchesByWholeParts) {
  EXPECT_EQ(differing("{engine_version: '15'}", "{engine_version: '15.4'}"), "");
  EXPECT_NE(differing("{engine_version: '1.3'}", "{engine_version: '1.30'}"), "");
  EXPECT_NE(differing("{engine_version: '15.4'}", "{engine_version: '15'}"), "");
}

TEST(Differences, APlanChangesNeitherBlanksNorComputedFields) {
  const auto changed = planned_changes(type_named("aws_vpc"), yaml("{arn: a, size: 1, zones: [a, b], tags: {k: v}}"),
                                       yaml("{arn: b, size: 2, zones: [b, a], tags: {}, public: false}"));
  EXPECT_THAT(changed, ElementsAre(Path::parse("size"), Path::parse("tags.k")));
}

TEST(States, TheMirrorProposesTheStateItCameFrom) {
  const Value state = yaml("{arn: a, size: 1, network: [{id: n, subnet: s}], disks: [{name: d, size: 1}]}");
  const Value mirror = mirror_of(schema().root, state);
  EXPECT_TRUE(mirror["arn"].is_null() && mirror["network"].items()[0]["id"].is_null());
  const ResourceType type = type_named("aws_vpc");
  EXPECT_EQ(canonical(type, proposed_state(schema().root, state, mirror)), canonical(type, state));
  EXPECT_TRUE(without_given_secrets(schema().root, yaml("{password: p}"))["password"].is_null());
}

Value rules(std::string_view list) {
  return declared_entries(type_named("aws_security_group"), Value::map({{"ingress", yaml(list)}}), {}).known;
}

TEST(Entries, RulesAreOneForEachPeerHoweverTheyAreSpelt) {
  const Value grouped =
      rules("[{protocol: '6', from_port: 1, to_port: 2, cidr_blocks: [10.1.2.3/16, '2001:DB8:0::1/32']}]");
  EXPECT_THAT(keys_of(grouped), ElementsAre("ingress[\"tcp 1 2 10.1.0.0/16\"]", "ingress[\"tcp 1 2 2001:db8::/32\"]"));
  EXPECT_EQ(grouped, rules("[{protocol: TCP, from_port: 1, to_port: 2, cidr_blocks: ['2001:db8::/32']},"
                           " {protocol: tcp, from_port: 1, to_port: 2, cidr_blocks: [10.1.0.0/16], self: false}]"));
  EXPECT_EQ(rules("[{protocol: all, from_port: -1, to_port: -1, self: true}]"),
            rules("[{protocol: '-1', self: true}]"));
  EXPECT_THAT(keys_of(rules("[{protocol: '58', self: true}]")), ElementsAre("ingress[\"icmpv6 -1 -1 self\"]"));
}

TEST(Entries, AnEditLeavesItsGroupsOtherPeers) {
  const Object object{{yaml("{ingress: [{protocol: '-1', cidr_blocks: [1.0.0.0/8, 2.0.0.0/8], description: d}]}")}};
  const EditedFields fields =
      edit_entries(type_named("aws_security_group"), object, {{.path = "ingress[\"-1 0 0 1.0.0.0/8\"]"}});
  EXPECT_EQ(fields.before["ingress"].size(), 2);
  EXPECT_EQ(fields.after, yaml("{ingress: [{protocol: '-1', cidr_blocks: [2.0.0.0/8], description: d}]}"));
}

TEST(Entries, ForeignMembersThatShareAPathBothStay) {
  const Object object{
      {yaml("{ingress: [{protocol: '-1', self: true, description: a}, "
            "{protocol: all, self: true, description: b}]}")}};
  const EditedFields fields = edit_entries(type_named("aws_security_group"), object,
                                           {{.path = "ingress.new", .after = yaml("{protocol: udp}")}});
  EXPECT_EQ(fields.after["ingress"].size(), 3);
}

TEST(NaturalKeys, OnlyOneThatFallsBackLeadsToTheNext) {
  const auto count = [](std::string_view fields) {
    return NaturalKey::all_of(type_named("aws_vpc"), yaml(fields)).size();
  };
  EXPECT_EQ(count("{cidr_block: 10.0.0.0/8, tags: {Name: n}}"), 1);
  EXPECT_EQ(count("{cidr_block: 10.0.0.0/8, tags: {a: b}}"), 2);
}

TEST(NaturalKeys, TheFirstThatIsFilledIsUsedAndTagsAreNoPartOfTheAddress) {
  const auto key = [](std::string_view fields) { return NaturalKey::of(type_named("aws_vpc"), yaml(fields)); };
  EXPECT_EQ(key("{cidr_block: 10.0.0.0/8, tags: {Name: n, a: b}}")->names(), "its Name tag");
  EXPECT_EQ(key("{cidr_block: 10.0.0.0/8, tags: {Name: n}}")->address(), "");
  EXPECT_EQ(key("{cidr_block: 10.0.0.0/8, tags: {a: b}}")->address(), "cidr_block=\"10.0.0.0/8\"");
  EXPECT_TRUE(key("{cidr_block: 10.0.0.0/8, tags: {}}")->rule().weak);
  EXPECT_FALSE(key("{size: 1}"));
  EXPECT_FALSE(NaturalKey::of(type_named("aws_vpc"), Value::map({{"tags", Value::unknown()}}))->is_known());
}

TEST(Patterns, FillFromValuesThatStayText) {
  const Value scope = yaml("{a: '{b}', b: '', port: 80, net: x/y/z, '@region': r}");
  EXPECT_EQ(fill_text("{a}_{b|port}_{net:last}@{@region}", scope), "{b}_80_z@r");
  EXPECT_EQ(fill_text("{net/x} {net/z|@region}", scope), "y r");
  EXPECT_EQ(fill_arguments(yaml("{p: '{port}', q: '{b}', f: [{v: ['{b}']}, {v: ['{port}']}]}"), scope),
            yaml("{p: 80, f: [{v: [80]}]}"));
}

TEST(Patterns, GatherCutAndSplice) {
  const Value scope = yaml("{a: x, none: '', port: 0, peers: [p, q], self: true, arn: 'a:b:c', url: 'h://i/j'}");
  EXPECT_EQ(fill_text("{a+none+port+peers+self}", scope), "x_0_p_q_self");
  EXPECT_EQ(fill_text("{arn:name} {url:bare} {none|0}", scope), "c i/j 0");
  EXPECT_EQ(fill_arguments(yaml("{f: ['{peers}', r]}"), scope), yaml("{f: [p, q, r]}"));
}

TEST(Markers, AStackIsTheSameWithAndWithoutItsNamespace) {
  EXPECT_THAT(markers_of({"net", "ops"}, "vpc", false), ElementsAre("ops/net:vpc", "net:vpc"));
  for (const bool plain : {false, true}) {
    const std::string marker = markers_of({"net.a", "ops"}, "app/zone[0]", plain).front();
    EXPECT_FALSE(other_stack_in(marker, {"net.a"}, plain));
    EXPECT_TRUE(other_stack_in(marker, {"net.a", "dev"}, plain));
    EXPECT_TRUE(other_stack_in(marker, {"net-a"}, plain));
    EXPECT_NE(marker, markers_of({"net.a", "ops"}, "app/zone(0)", plain).front());
  }
  const std::string long_name(200, 'N');
  EXPECT_THAT(markers_of({long_name, long_name}, long_name, true)[0], testing::MatchesRegex("[a-z0-9_-]{1,63}"));
}

TEST(BackendStates, RoundTripAndRefuseANewerFormat) {
  const Value stored =
      BackendState{.id = "i", .marked = true, .private_data = "\xff", .options = yaml("{a: false}")}.stored();
  EXPECT_EQ(BackendState::read(stored).stored(), stored);
  EXPECT_EQ(BackendState::read(stored).options["a"], Value(false));
  EXPECT_THAT(thrown_by([] { BackendState::read(yaml("{format: 2}")); }), HasSubstr("newer version"));
}

TEST(TypeCatalog, ATypeWithNoEntryHoldsDataByItsName) {
  EXPECT_TRUE(type_named("aws_fsx_lustre_file_system").holds_data());
  EXPECT_FALSE(type_named("aws_ec2_transit_gateway_route_table").holds_data());
}

TEST(TypeCatalog, LoadsAndRefusesAMisspeltKey) {
  EXPECT_TRUE(is_catalogued("aws_vpc") && provider_entry("random").ledger_only);
  EXPECT_THAT(thrown_by([] { read_type_entry(yaml("{hold_data: true}")); }), HasSubstr("holds_data"));
}

}  // namespace
}  // namespace graft::provider
