#include <gmock/gmock.h>

#include "input/yaml.h"
#include "ownership/holdings.h"
#include "ownership/needs.h"

namespace graft::ownership {
namespace {

using Answer = Demand::Answer;
using testing::ElementsAre;
using testing::IsEmpty;

const Place here{"here"};
const Key group(here, "group 1");
const Key rule(here, "1 ingress 22");

TEST(Holdings, AnObjectIsWantedByAnyOtherHolderInItsPlace) {
  Holdings holdings;
  holdings.hold({group}, {.id = "a", .slot = "a"});
  EXPECT_EQ(holdings.demand_for({.slot = "a", .keys = {group}}).answer, Answer::nobody);
  EXPECT_EQ(holdings.demand_for({.slot = "b", .keys = {group}}).by, "a");
  EXPECT_EQ(holdings.demand_for({.slot = "b", .keys = {Key({"there"}, "group 1")}}).answer, Answer::nobody);
}

TEST(Holdings, AnEntryIsWantedByWhoeverDeclaresItInEitherForm) {
  Holdings holdings;
  holdings.hold({group}, {.id = "tagger", .slot = "tagger", .entries = Value::map({{"tags.a", "1"}})});
  holdings.hold({rule}, {.id = "rule", .slot = "rule"});
  EXPECT_EQ(holdings.demand_for({.slot = "g", .keys = {group}, .path = "tags.a"}).by, "tagger");
  EXPECT_EQ(holdings.demand_for({.slot = "g", .keys = {group}, .path = "tags.b"}).answer, Answer::nobody);
  EXPECT_EQ(holdings.demand_for({.slot = "g", .keys = {group}, .path = "ingress.22", .entry_key = rule}).by, "rule");
}

TEST(Holdings, AnUnresolvedResourcePutsInDoubtOnlyWhatItCouldName) {
  Holdings holdings;
  holdings.doubt({"new", "aws_vpc"});
  EXPECT_EQ(holdings.demand_for({.type = "aws_vpc"}).answer, Answer::unsure);
  EXPECT_EQ(holdings.demand_for({.type = "aws_subnet"}).answer, Answer::nobody);
  EXPECT_EQ(holdings.demand_for({.type = "aws_vpc", .path = "tags.a"}).answer, Answer::nobody);
  holdings.resolve("new");
  EXPECT_EQ(holdings.demand_for({.type = "aws_vpc"}).answer, Answer::nobody);
}

TEST(Overlap, ItemsAreToldApartByName) {
  const auto with = [](const std::string& name) {
    return input::parse_yaml("{spec: {containers: [{name: " + name + ", image: x}]}}");
  };
  EXPECT_EQ(first_overlap(with("a"), with("b")), std::nullopt);
  EXPECT_EQ(first_overlap(with("b"), with("b")), "spec.containers[name=b].image");
}

Leaver leaver(const std::string& id, Teardown teardown, Links links, Record record = {}) {
  record.slot = record.id = id;
  links.names.push_back(id);
  return {std::make_shared<const Record>(record), std::make_shared<const Links>(links), teardown};
}

std::vector<std::string> needed(const std::vector<Leaver>& leavers) {
  std::vector<std::string> slots;
  for (const auto& [slot, why] : needed_by_abandoned(leavers)) slots.push_back(slot);
  return slots;
}

TEST(Needs, WhatAnAbandonedObjectRefersToStaysWithItsSettings) {
  EXPECT_THAT(
      needed({leaver("cluster", Teardown::abandon, {.refers_to = {"role"}}), leaver("role", Teardown::remove, {}),
              leaver("attachment", Teardown::remove, {.refers_to = {"role"}, .configures = {"role"}}),
              leaver("function", Teardown::remove, {.refers_to = {"role"}})}),
      ElementsAre("attachment", "role"));
}

TEST(Needs, ADeclaredDeleteAndAWatcherKeepNothing) {
  const Record owned{.lifecycle = {.on_delete = Teardown::remove}};
  const Record watched{.lifecycle = {.create = Create::never, .update = false, .on_delete = Teardown::abandon}};
  EXPECT_THAT(needed({leaver("cluster", Teardown::abandon, {.refers_to = {"role"}}),
                      leaver("role", Teardown::remove, {}, owned), leaver("group", Teardown::abandon, {}, watched),
                      leaver("rule", Teardown::remove, {.configures = {"group"}})}),
              IsEmpty());
}

TEST(Needs, ABareNameCountsOnlyAlongADependency) {
  const auto with = [](const Record& record) {
    return needed({leaver("database", Teardown::abandon, {.mentions = {"app"}}, record),
                   leaver("owner", Teardown::remove, {.ids = {"app"}})});
  };
  EXPECT_THAT(with({}), IsEmpty());
  EXPECT_THAT(with({.depends_on = {"owner"}}), ElementsAre("owner"));
}

}  // namespace
}  // namespace graft::ownership
