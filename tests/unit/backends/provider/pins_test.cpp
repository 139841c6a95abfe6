#include "backends/provider/pins.h"

#include <gmock/gmock.h>

#include "clients/plugin/constraint.h"
#include "input/yaml.h"

namespace graft::provider {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Constraint, MeansWhatItDoesInTerraform) {
  const std::vector<std::tuple<const char*, const char*, bool>> cases{
      {"~> 6.46", "6.47.1", true},      {"~> 6.46", "7.0.0", false},       {"~> 6.46", "6.9.0", false},
      {"~> 6.46.1", "6.46.10", true},   {"~> 6.46.1", "6.47.0", false},    {"~> 6", "6.46.0", true},
      {"~> 6", "7.0.0", false},         {"6.46", "6.46.0", true},          {"6.46", "6.46.1", false},
      {">=5,<7,!=6.1", "6.1.0", false}, {">=5,<7,!=6.1", "6.2.0", true},   {"> 6.1", "6.1.0", false},
      {"<= 6.1", "6.1.0", true},        {">= 5", "6.0.0-beta1", false},    {"6.0.0-beta1", "6.0.0-beta1", true},
      {"6.0.0-beta1", "6.0.0", false},  {">= 6.0.0-beta1", "6.0.0", true}, {">= 0", "latest", false}};
  for (const auto& [constraint, version, allowed] : cases) {
    EXPECT_EQ(plugin::Constraint::parse(constraint).value().allows(version), allowed) << constraint << " " << version;
  }
  for (const char* text : {"", "latest", "^6.0", "=> 6", "6.x", ">= 5 < 7", "1.2.3.4", "6,", "6'; rm", "6-"}) {
    EXPECT_FALSE(plugin::Constraint::parse(text)) << text;
  }
}

// The chosen versions, or the faults.
std::string chosen_for(const std::string& pins) {
  const std::vector<plugin::Installed> installed{{"aws", "registry.opentofu.org/hashicorp/aws", "6.46.0"},
                                                 {"aws", "registry.opentofu.org/hashicorp/aws", "5.9.0"},
                                                 {"aws", "example.com/acme/aws", "5.10.0"}};
  Diagnostics diagnostics;
  std::string text;
  for (const auto& each : choose_pinned(input::parse_yaml(pins), installed, diagnostics)) text += each.second.version;
  for (const Error& error : diagnostics.errors()) text += error.str();
  return text;
}

TEST(Pins, ChooseTheFirstProviderThatMeetsThem) {
  EXPECT_EQ(chosen_for("aws: ~> 5.0"), "5.9.0");
  EXPECT_EQ(chosen_for("aws: 5.10"), "5.10.0");
  EXPECT_EQ(chosen_for("Acme/aws: ~> 5.0"), "5.10.0");
  EXPECT_EQ(chosen_for("registry.terraform.io/hashicorp/aws: '>= 1'"), "6.46.0");
  EXPECT_EQ(chosen_for("cloud: {source: example.com/acme/aws}"), "5.10.0");
}

TEST(Pins, OneThatIsNotMetNamesWhatIsInstalledAndTheFix) {
  EXPECT_THAT(chosen_for("aws: ~> 4.0"),
              AllOf(HasSubstr(":1:1:"), HasSubstr("hashicorp/aws 6.46.0, hashicorp/aws 5.9.0"),
                    HasSubstr("graft providers install 'hashicorp/aws@~> 4.0'")));
  EXPECT_THAT(chosen_for("asw: 1"), AllOf(HasSubstr("not installed"), HasSubstr("did you mean \"aws\"")));
  EXPECT_THAT(chosen_for("{aws: '> 1', hashicorp/aws: '> 1'}"), HasSubstr("pinned twice"));
  EXPECT_THAT(chosen_for("aws: [6]"), HasSubstr("not a version constraint"));
  EXPECT_THAT(chosen_for("a b: 6"), HasSubstr("does not name a provider"));
}

}  // namespace
}  // namespace graft::provider
