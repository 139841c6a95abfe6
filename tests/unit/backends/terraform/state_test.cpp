#include "backends/terraform/state/state.h"

#include <gmock/gmock.h>

#include "backends/terraform/state/flat.h"
#include "clients/aws/settings.h"
#include "core/json_writer.h"
#include "core/secrets.h"
#include "input/json.h"
#include "thrown.h"

namespace graft::terraform {
namespace {

using testing::HasSubstr;

std::string state_with(const std::string& instances, const std::string& type = "t") {
  return fmt::format(R"({{"version": 4, "serial": 7, "terraform_version": "1.5.7", "resources": [
      {{"module": "module.a", "mode": "managed", "type": "{}", "name": "n", "instances": [{}]}}]}})",
                     type, instances);
}

std::string shown_resources(State state) { return to_json(masked(to_value(std::move(state))["resources"])); }

class OneType : public Schemas {
 public:
  std::vector<std::string> types_of(const std::string& /*provider*/) override { return {"known"}; }
  Shape shape_of(const std::string& type) override {
    if (type != "known") fail(ErrorKind::input, "not installed");
    return {.kind = Shape::Kind::object, .parts = {{.name = "pin", .sensitive = true}}};
  }
};

TEST(State, AddressesInstancesAndSkipsDeposedOnes) {
  const std::string text = state_with(R"({"index_key": 0, "attributes": {"id": "new"}},
      {"index_key": 0, "deposed": "00a1", "attributes": {"id": "old"}},
      {"index_key": "a\"b", "attributes": {"id": "keyed"}})");
  EXPECT_EQ(shown_resources(read_state(text, "it")),
            R"({"module.a.t.n[\"a\\\"b\"]":{"id":"keyed"},"module.a.t.n[0]":{"id":"new"}})");
}

TEST(State, UnwrapsDynamicValuesAndMarksSecretsWithinThem) {
  const std::string text = state_with(R"({
      "attributes": {"input": {"value": {"key": "s", "user": "u"}, "type": ["map", "string"]},
                     "tags": {"value": "high", "type": "web"}},
      "sensitive_attributes": [[{"type": "get_attr", "value": "input"},
                                {"type": "index", "value": {"value": "key", "type": "string"}}]]})");
  EXPECT_EQ(shown_resources(read_state(text, "it")),
            R"x({"module.a.t.n":{"input":{"key":"(sensitive)","user":"u"},"tags":{"type":"web","value":"high"}}})x");
}

TEST(State, MarksWhatAnOlderWriterLeftUnmarked) {
  OneType schemas;
  const auto shown = [&](const std::string& type) {
    State state = read_state(state_with(R"({"attributes": {"pin": "1", "password": "2"}})", type), "it");
    mark_provider_secrets(state, schemas);
    return to_json(masked(state.instances.front().attributes));
  };
  EXPECT_EQ(shown("known"), R"x({"password":"2","pin":"(sensitive)"})x");
  EXPECT_EQ(shown("other"), R"x({"password":"(sensitive)","pin":"1"})x");
}

TEST(State, NamesWhyItCannotBeRead) {
  const std::string whole = state_with(R"({"attributes": {"id": "a"}})");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" \n", "is empty"},
      {"resource {}", "is not a Terraform state"},
      {R"({"version": 3, "modules": []})", "format version 3"},
      {R"({"version": 5})", "format version 5"},
      {R"({"encrypted_data": "AA=="})", "is encrypted"},
      {R"({"format_version": "1.0"})", "show -json"},
      {R"({"version": 3, "backend": {}})", "a backend's settings"},
      {R"({"version": 4, "resources": 1})", "is damaged"}};
  for (const auto& each : cases) EXPECT_THAT(thrown_by([&] { read_state(each.first, "it"); }), HasSubstr(each.second));
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_THAT(thrown_by([&] { read_state(whole.substr(0, size), "it"); }), HasSubstr("is cut off")) << size;
  }
}

TEST(State, IsNotMisledByBracketsInStringsOrByAnOutputsName) {
  const State state = read_state(R"({"outputs": {"resources": {"value": [{"a": "\\"}]}}, "version": 4, "resources": [
      {"type": "t", "name": "n", "instances": [{"attributes": {"id": "\"}]}"}}]}], "check_results": [{}]})",
                                 "it");
  EXPECT_EQ(to_json(to_value(state)), R"({"outputs":{"resources":[{"a":"\\"}]},"resources":{"t.n":{"id":"\"}]}"}}})");
}

TEST(State, DropsInstancesAndKeepsTheRestExact) {
  const std::string text = without_instances(state_with(R"({"index_key": 0, "attributes": {}},
      {"index_key": 1, "attributes": {"n": 123456789012345678901234567890}})"),
                                             {"module.a.t.n[0]"});
  EXPECT_THAT(text, HasSubstr(R"("instances":[{"attributes":{"n":123456789012345678901234567890},"index_key":1}])"));
  EXPECT_THAT(text, HasSubstr(R"("serial":8)"));
}

TEST(FlatAttributes, BecomeATree) {
  const Value flat = input::parse_json(R"({"id": "a", "tags.%": "1", "tags.kubernetes.io/role": "x", "none.#": "0",
      "ports.#": "2", "ports.10": "b", "ports.9": "a", "rule.#": "1", "rule.4711.cidrs.#": "1", "rule.4711.cidrs.0": "c"})",
                                       "it");
  EXPECT_EQ(to_json(unflatten(flat)),
            R"({"id":"a","none":[],"ports":["a","b"],"rule":[{"cidrs":["c"]}],"tags":{"kubernetes.io/role":"x"}})");
}

TEST(AwsProfiles, ReadBothSharedFiles) {
  aws::Profiles profiles;
  aws::read_profiles("[profile a]\r\nRegion = eu-west-1 # home\ns3 =\n  region = no\nkey = 1\n[sso-session a]\nx = 1\n",
                     aws::SharedFile::config, profiles);
  aws::read_profiles("; keys\n[a]\nkey=a=b\n", aws::SharedFile::credentials, profiles);
  EXPECT_EQ(profiles, (aws::Profiles{{"a", {{"key", "a=b"}, {"region", "eu-west-1"}, {"s3", ""}}}}));
}

}  // namespace
}  // namespace graft::terraform
