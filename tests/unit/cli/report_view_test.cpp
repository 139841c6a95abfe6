#include "cli/report_view.h"

#include <gmock/gmock.h>

namespace graft::cli {
namespace {

// Under ctest, standard output is no terminal, so there is no colour.
std::string rendered(const Report& plan) { return render_plan(plan, Painter(Stream::results)); }

TEST(PlanView, ShowsEachActionWithItsReasonAndChanges) {
  const Report plan{
      .stack = "network",
      .places = {"aws 2 us-east-1", "cluster edge"},
      .rows = {{"vpc",
                Action::adopt,
                "aws_vpc vpc-0a1",
                "found by its Name tag",
                {{"tags.team", {}, "net"}},
                {"3 other tags are left"}},
               {"same"},
               {"subnet_b", Action::create, "aws_subnet", "it does not exist", {{"vpc_id", {}, Value::unknown()}}},
               {"s",
                Action::update,
                "Secret a/s",
                "it differs",
                {{"data.k", sensitive("a"), sensitive("b"), "taken from helm"}}},
               {"old", Action::release, "Namespace \x1b[2J", "graft adopted it", {{"metadata.labels.a", "1", {}}}}}};
  EXPECT_EQ(rendered(plan), R"(Stack network (aws 2 us-east-1, cluster edge)

  adopt   vpc       aws_vpc vpc-0a1: found by its Name tag
            + tags.team = "net"
            3 other tags are left
  create  subnet_b  aws_subnet: it does not exist
            + vpc_id = (known after apply)
  update  s         Secret a/s: it differs
            ~ data.k = (sensitive) -> (sensitive)   (taken from helm)
  release old       Namespace \x1b[2J: graft adopted it
            - metadata.labels.a = "1"

1 to create, 1 to adopt, 1 to update, 1 to release, 1 unchanged.
)");
}

TEST(PlanView, ALongValueIsCutAroundItsDifference) {
  const std::string same(500, 'x');
  const Report plan{.rows = {{"a", Action::update, "", "", {{"k", same + "old" + same, same + "new" + same}}}}};
  EXPECT_THAT(rendered(plan), testing::ContainsRegex(R"(k = \.\.\.x{40}oldx+\.\.\. -> \.\.\.x{40}newx+\.\.\.)"));
}

}  // namespace
}  // namespace graft::cli
