#include <gmock/gmock.h>

#include <random>

#include "clients/plugin/packing.h"
#include "clients/plugin/plugin_process.h"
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

TEST(PluginProcess, ADeathDuringACallIsACrash) {
  const ScratchFolder folder;
  const std::string script = "echo \"1|6|unix|$TMPDIR/s|grpc|\"; echo 'panic: nil map' >&2";
  PluginProcess process(put_provider(folder.path(), "x", "1", script), {});
  EXPECT_THAT(thrown_by([&] { process.call(Method::read, {}); }), HasSubstr("crashed during ReadResource: panic: nil"));
  EXPECT_FALSE(process.alive());
}

}  // namespace
}  // namespace graft::plugin
