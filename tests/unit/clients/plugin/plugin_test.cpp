#include <gmock/gmock.h>

#include <random>

#include "clients/plugin/complaints.h"
#include "clients/plugin/packing.h"
#include "clients/plugin/supervisor.h"
#include "core/encoding.h"
#include "input/yaml.h"
#include "thrown.h"

namespace graft::plugin {
namespace {

using input::parse_yaml;
using testing::HasSubstr;

Field sample_type() {
  return field_of_type(parse_yaml(R"([object, {
    any: dynamic, count: number, flag: bool, names: [set, string], pair: [tuple, [string, number]],
    tags: [map, string]}])"));
}

Value sample_value() {
  return parse_yaml(
      "{any: {a: [1, x, {b: true}]}, count: -1.5, flag: false, names: [é], pair: [p, 300], tags: {k: ''}}");
}

TEST(Packing, AValueComesBackAsItWent) {
  Value value = sample_value();
  EXPECT_EQ(unpack(pack(value, sample_type()), sample_type()), value);
  value.set("count", Value::unknown());
  EXPECT_TRUE(unpack(pack(value, sample_type()), sample_type())["count"].is_unknown());
}

TEST(Packing, EveryFieldIsSentAndMissingBlocksAreEmpty) {
  Field type = field_of_type(parse_yaml("[object, {a: string, b: [list, string], c: number}]"));
  type.parts[1].block = true;
  EXPECT_EQ(hex_encode(pack(Value::map({{"c", Value::unknown()}}), type)), "83a161c0a16290a163d40000");
}

TEST(Packing, ANumberTooLargeForADoubleKeepsItsDigits) {
  const Field number{.kind = Field::Kind::number};
  const std::string bytes = "\xb5" + std::string(21, '9');
  EXPECT_EQ(pack(unpack(bytes, number), number), bytes);
}

TEST(Packing, TheSchemaMarksSecrets) {
  Field type = sample_type();
  type.parts.back().sensitive = true;
  const Value value = unpack(pack(sample_value(), type), type);
  EXPECT_TRUE(value["tags"]["k"].sensitive());
  EXPECT_FALSE(value["names"].contains_sensitive());
}

TEST(Packing, DamagedBytesGiveAValueOrAFailure) {
  const std::string sound = pack(sample_value(), sample_type());
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = sound.substr(0, round % 3 == 0 ? 1 + random() % sound.size() : sound.size());
    bytes[random() % bytes.size()] = static_cast<char>(random());
    refused += thrown_by([&] { unpack(bytes, sample_type()); }) == "nothing" ? 0 : 1;
  }
  EXPECT_GT(refused, 1500);
}

TEST(Complaints, AreClassedByWhatTheCallerShouldDo) {
  const std::vector<std::pair<const char*, ErrorKind>> cases{
      {"StatusCode: 503, api error RequestLimitExceeded", ErrorKind::transient},
      {"StatusCode: 400, api error Throttling: Rate exceeded", ErrorKind::transient},
      {"googleapi: Error 403: Quota exceeded, rateLimitExceeded", ErrorKind::transient},
      {"request send failed, Post \"http://h/\": EOF", ErrorKind::transient},
      {"StatusCode: 400, api error AccessDeniedException", ErrorKind::denied},
      {"unexpected status 403 (403 Forbidden) with error: AuthorizationFailed", ErrorKind::denied},
      {"request send failed, dial tcp 127.0.0.1:1: connect: connection refused", ErrorKind::terminal},
      {"StatusCode: 400, api error InvalidSubnet.Range", ErrorKind::terminal},
  };
  for (const auto& each : cases) EXPECT_EQ(classify(each.first).kind, each.second) << each.first;
}

TEST(Complaints, ADenialBeginsWithTheCall) {
  EXPECT_THAT(classify("tagging:\n\noperation error EC2: CreateTags, https response error StatusCode: 403").message,
              testing::StartsWith("CreateTags (EC2) was denied: tagging: operation error"));
}

Installed put_provider(const std::filesystem::path& folder, const std::string& name, const std::string& version,
                       const std::string& script = "") {
  const auto binary = folder / "host/owner" / name / version / platform() / ("terraform-provider-" + name);
  write_private_file(binary, "#!/bin/sh\n" + script, Durability::cache);
  std::filesystem::permissions(binary, std::filesystem::perms::owner_all);
  return {name, "", version, binary};
}

TEST(Installed, TheEarliestFolderWinsAndThenTheNewestVersion) {
  const ScratchFolder home;
  put_provider(home.path() / "first", "google-beta", "6.9.0");
  put_provider(home.path() / "first", "google-beta", "6.10.0");
  put_provider(home.path() / ".terraform.d/plugins", "google-beta", "7.0.0");
  put_provider(home.path() / ".terraform.d/plugins", "google", "5.0.0");
  const process::Environment variables{{"HOME", home.path()}, {"GRAFT_PROVIDER_PATH", home.path() / "first"}};
  EXPECT_EQ(find_provider("google-beta", variables).version, "6.10.0");
  EXPECT_EQ(find_provider("google", variables).version, "5.0.0");
  EXPECT_THAT(thrown_by([&] { find_provider("gogle", variables); }), HasSubstr("did you mean \"google\""));
}

TEST(PluginProcess, AProgramThatIsNoProviderIsNamedWithItsPanicAndNotItsLog) {
  const ScratchFolder folder;
  const Installed provider = put_provider(folder.path(), "x", "1", "echo password=hunter2 >&2; echo 'panic: no' >&2");
  const std::string message = thrown_by([&] { PluginProcess(provider, {}); });
  EXPECT_THAT(message, HasSubstr("did not start as a provider of protocol 5 or 6: panic: no"));
  EXPECT_THAT(message, testing::Not(HasSubstr("hunter2")));
}

TEST(Supervisor, RestartsADeadProcessAFewTimesAndThenRests) {
  const ScratchFolder folder;
  const Installed provider = put_provider(folder.path(), "x", "1", "echo \"1|6|unix|$TMPDIR/s|grpc|\"");
  int starts = 0;
  Supervisor supervisor([&] {
    ++starts;
    return std::make_shared<PluginProcess>(provider, process::Environment());
  });
  const auto call = [&] { supervisor.process()->call(Method::read, {}); };
  for (int crash = 0; crash < Supervisor::most_crashes; ++crash) {
    EXPECT_THAT(thrown_by(call), HasSubstr("crashed during ReadResource"));
  }
  EXPECT_THAT(thrown_by(call), HasSubstr("times in a row"));
  EXPECT_EQ(starts, Supervisor::most_crashes);
}

TEST(Supervisor, CallersShareOneFailedStart) {
  int starts = 0;
  Supervisor supervisor([&]() -> std::shared_ptr<PluginProcess> {
    ++starts;
    fail(ErrorKind::denied, "no credentials");
  });
  for (int call = 0; call < 3; ++call)
    EXPECT_THAT(thrown_by([&] { supervisor.process(); }), HasSubstr("no credentials"));
  EXPECT_EQ(starts, 1);
}

}  // namespace
}  // namespace graft::plugin
