// The engine's pure parts. Whole runs are the stories beside this file.

#include <gmock/gmock.h>

#include "engine/approved_plan.h"
#include "engine/evaluation.h"
#include "engine/loop.h"
#include "engine/ordering.h"
#include "engine/rows.h"
#include "engine/turns.h"
#include "input/yaml.h"
#include "model/stack_reader.h"

namespace graft::engine {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Ordering, FindsEachCycleAndSurvivesALongChain) {
  EXPECT_THAT(find_cycles({{1}, {2}, {1}, {3}, {0}}), ElementsAre(ElementsAre(1, 2), ElementsAre(3)));
  Edges chain(200'000);
  for (std::size_t index = 0; index + 1 < chain.size(); ++index) chain[index] = {index + 1};
  EXPECT_THAT(find_cycles(chain), IsEmpty());
}

TEST(Ordering, ANamespaceComesFirstUnlessItReadsFromItsContents) {
  const std::vector<Outline> outlines{{.needs = {"web"}}, {.provides = {"web"}}, {.needs = {"web"}}};
  Edges edges{{}, {2}, {}};
  add_implied_edges(outlines, edges);
  EXPECT_EQ(edges, (Edges{{1}, {2}, {}}));
}

// Each pair that the gates order, as "LATER>EARLIER".
std::vector<std::string> gated(const std::vector<Ranking>& rankings, Edges edges) {
  std::vector<std::string> pairs;
  for (const Gate& gate : gates_for(rankings, edges)) {
    add_as_node(gate, edges);
    for (const std::size_t later : gate.later) {
      for (const std::size_t earlier : gate.earlier) pairs.push_back(fmt::format("{}>{}", later, earlier));
    }
  }
  EXPECT_THAT(find_cycles(edges), IsEmpty());
  std::ranges::sort(pairs);
  return pairs;
}

const Ranking workload{.groups = {"a"}, .follows = {"b"}};
const Ranking custom{.follows = {"a"}};
const Ranking basic{.groups = {"b"}};

TEST(Ordering, ARankingGivesWayOnlyForThePairsThatAreDeclaredOtherwise) {
  EXPECT_THAT(gated({workload, workload, custom, custom}, {{}, {}, {}, {}}), ElementsAre("2>0", "2>1", "3>0", "3>1"));
  EXPECT_THAT(gated({workload, workload, custom, custom}, {{}, {2}, {}, {}}), ElementsAre("2>0", "3>0", "3>1"));
  EXPECT_THAT(gated({workload, workload, custom, custom}, {{2}, {3}, {}, {}}), ElementsAre("3>0"));
}

TEST(Ordering, OfTwoRankingsThatCollideTheFirstByNameHolds) {
  EXPECT_THAT(gated({workload, custom, basic}, {{}, {}, {1}}), ElementsAre("1>0"));
}

TEST(Ordering, LargeGroupsShareOneGate) {
  std::vector<Ranking> rankings(10'000, workload);
  rankings.resize(20'000, custom);
  EXPECT_EQ(gates_for(rankings, Edges(rankings.size())).size(), 1);
}

std::vector<std::string> suffixes_for(const std::string& for_each) {
  Diagnostics diagnostics;
  const Resource resource =
      read_resource(input::parse_yaml("{id: a, template: {}, forEach: " + for_each + "}"), "", diagnostics);
  diagnostics.throw_if_any();
  const auto items = evaluate_items(resource, [](std::string_view) -> const Value* { return nullptr; });
  std::vector<std::string> suffixes;
  for (const Item& item : items.value()) suffixes.push_back(item.suffix);
  return suffixes;
}

TEST(ForEach, NamesRoundsByTheirItems) {
  EXPECT_THAT(suffixes_for("[zone: [a, b], size: [1]]"), ElementsAre("[a][1]", "[b][1]"));
  EXPECT_THAT(suffixes_for("[db: [{name: orders, size: 1}]]"), ElementsAre("[orders]"));
  EXPECT_EQ(suffixes_for("[db: [{size: 1}, {size: 2}]]")[1], suffixes_for("[db: [{size: 2}]]")[0]);
  const std::vector<std::string> twins = suffixes_for("[zone: [a, a]]");
  EXPECT_NE(twins[0], twins[1]);
}

TEST(ApprovedPlan, AllowsOnlyWhatThePlanNamed) {
  const Report plan{.rows = {{.id = "same"},
                             {.id = "new", .action = Action::create, .writes = true},
                             {.id = "old", .action = Action::remove, .writes = true, .uid = "1"},
                             {.id = "tagged", .action = Action::update, .changes = {{"tags.a"}}, .writes = true},
                             {.id = "later", .action = Action::wait, .deferred = true}}};
  const ApprovedPlan bound(&plan);
  const auto allows = [&](const Row& row, Operation operation) { return !bound.refusal(row, operation); };
  EXPECT_TRUE(allows({.id = "tagged", .changes = {{"tags.a"}}}, Operation::update));
  EXPECT_FALSE(allows({.id = "tagged", .changes = {{"tags.a"}, {"tags.b"}}}, Operation::update));
  EXPECT_FALSE(allows({.id = "tagged", .action = Action::replace}, Operation::remove));
  EXPECT_FALSE(allows({.id = "same", .changes = {{"tags.a"}}}, Operation::update));
  EXPECT_FALSE(allows({.id = "same"}, Operation::create));
  EXPECT_TRUE(allows({.id = "new", .changes = {{"tags.a"}}}, Operation::update));
  EXPECT_FALSE(allows({.id = "new", .changes = {{.path = "aws_vpc.a", .destructive = true}}}, Operation::update));
  EXPECT_TRUE(allows({.id = "old", .action = Action::remove, .uid = "1"}, Operation::remove));
  EXPECT_FALSE(allows({.id = "old", .action = Action::remove, .uid = "2"}, Operation::remove));
  EXPECT_TRUE(allows({.id = "later[a]"}, Operation::create));
  EXPECT_FALSE(allows({.id = "later[a]", .action = Action::remove}, Operation::remove));
  EXPECT_FALSE(allows({.id = "unheard"}, Operation::create));
}

TEST(Rows, ThePartsOfAManifestShareOneRow) {
  Rows rows;
  rows.add({.id = "b/secret", .action = Action::observe}, "b");
  rows.add({.id = "b/bucket", .label = "aws_s3_bucket b"}, "b");
  rows.add({.id = "b/policy", .action = Action::create, .changes = {{"policy"}}, .writes = true}, "b");
  const std::vector<Row> folded = rows.take();
  ASSERT_EQ(folded.size(), 1);
  EXPECT_EQ(folded[0].action, Action::update);
  EXPECT_EQ(folded[0].label, "aws_s3_bucket b");
  EXPECT_EQ(folded[0].changes.at(0).path, "policy:policy");
}

TEST(Turns, TheSecondWithOneKeyGoesAfterTheFirst) {
  Turns turns;
  bool resumed = false;
  EXPECT_TRUE(turns.join("key", {}));
  EXPECT_FALSE(turns.join("key", [&] { resumed = true; }));
  turns.pass_turn("key");
  EXPECT_TRUE(resumed);
}

TEST(Loop, AHurryBringsTimersForward) {
  Loop loop(system_time(), false);
  std::string order;
  loop.post_after(std::chrono::hours(1), [&] { order += "timer"; });
  loop.post([&] { order += "task "; });
  loop.run({[&] { return order.ends_with("timer"); }, [&] { return !order.empty(); }, [] {}});
  EXPECT_EQ(order, "task timer");
}

}  // namespace
}  // namespace graft::engine
