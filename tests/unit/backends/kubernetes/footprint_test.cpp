#include "backends/kubernetes/footprint.h"

#include <gtest/gtest.h>

#include "backends/kubernetes/merge.h"
#include "input/json.h"

namespace graft::kubernetes {
namespace {

Value json(const std::string& text) { return input::parse_json(text, "a test"); }

const Type& widget_type() {
  static const auto type = Schema::custom(json(R"({"properties": {
    "whole": {"type": "array"},
    "keyed": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
              "items": {"type": "object"}}}})"));
  return *type;
}

Value widget(const char* field, const std::string& list) { return Value::map({{field, json(list)}}); }

// `earlier` was declared and in place; the list is now `live`, and `declared` is to be written.
bool drops_foreign(const std::string& earlier, const std::string& live, const std::string& declared) {
  const Footprint footprint = Footprint::of(widget("whole", earlier), widget("whole", earlier), widget_type());
  return footprint.drops_foreign_items(
      differences(widget("whole", declared), widget("whole", live), widget_type()).at(0));
}

TEST(Footprint, ADeclaredItemMayBeDroppedAndAnAddedOneMayNot) {
  EXPECT_FALSE(drops_foreign(R"(["a", "b"])", R"(["a", "b"])", R"(["c"])"));
  EXPECT_TRUE(drops_foreign(R"(["a"])", R"(["a", "theirs"])", R"(["c"])"));
}

TEST(Footprint, AnEditIsToldFromAnotherItem) {
  const std::string ours = R"([{"key": "ours", "effect": "NoSchedule"}])";
  EXPECT_FALSE(drops_foreign(ours, R"([{"key": "ours", "effect": "NoExecute"}])", ours));
  EXPECT_TRUE(drops_foreign(ours, R"([{"key": "theirs", "effect": "NoSchedule"}])", ours));
}

TEST(Footprint, AtFirstContactAnItemIsKnownOnlyByItsOwnName) {
  EXPECT_FALSE(drops_foreign("[]", R"(["--v=1"])", R"(["--v=2"])"));
  EXPECT_FALSE(drops_foreign("[]", R"([{"name": "v1", "served": true}])", R"([{"name": "v1", "served": false}])"));
  EXPECT_TRUE(drops_foreign("[]", R"(["--v=1"])", R"(["--w=1"])"));
  EXPECT_TRUE(drops_foreign("[]", R"([{"name": "a", "namespace": "x"}])", R"([{"name": "a", "namespace": "y"}])"));
}

TEST(Merge, AnUndeclaredItemKeepsItsPlaceAndRepeatsAreReplacedTogether) {
  const Value live =
      widget("keyed", R"([{"name": "x"}, {"name": "a", "own": 1}, {"name": "y"}, {"name": "b", "v": 0}])");
  const Value declared = widget("keyed", R"([{"name": "a", "v": 1}, {"name": "b"}, {"name": "b", "v": 2}])");
  EXPECT_EQ(merged(live, declared, widget_type()),
            widget("keyed", R"([{"name": "x"}, {"name": "a", "own": 1, "v": 1}, {"name": "y"},
                                {"name": "b"}, {"name": "b", "v": 2}])"));
  EXPECT_TRUE(obstacle_to_apply(declared, widget_type()));
  EXPECT_FALSE(obstacle_to_apply(live, widget_type()));
}

}  // namespace
}  // namespace graft::kubernetes
