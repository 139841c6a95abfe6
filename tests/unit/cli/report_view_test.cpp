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

TEST(PlanView, ALongDocumentIsShownPartByPart) {
  const std::string read = R"({"Action": "s3:GetObject", "Resource": ")" + std::string(200, 'r') + "\"}";
  const auto policy = [&](const std::string& rest) { return Value("{\"Statement\": [" + read + rest + "]}"); };
  const std::string lines = std::string(200, 'x') + "\n";
  const Report plan{.rows = {{"a",
                              Action::update,
                              "",
                              "",
                              {{"policy", policy(R"(, {"Action": "a"})"), policy(R"(, {"Action": "iam:PassRole"}, 7)")},
                               {"text", lines + "a\nb\n", "new\n" + lines + "b\n"},
                               {"secret", {}, sensitive(policy(""))}}}}};
  EXPECT_THAT(rendered(plan), testing::HasSubstr(R"(
            ~ policy.Statement[1] = {"Action":"a"} -> {"Action":"iam:PassRole"}
            + policy.Statement[2] = 7
            + text, line 1 = "new"
            - text, line 2 = "a"
            + secret = (sensitive)
)"));
}

TEST(PlanView, NoDifferenceIsCutAway) {
  const std::string same(500, 'x');
  const Report plan{
      .rows = {{"a", Action::update, "", "", {{"k", "a" + same + "b", "c" + same + "d"}, {"n", {}, same + "e"}}}}};
  EXPECT_THAT(rendered(plan), testing::AllOf(testing::HasSubstr("c" + same + "d"), testing::HasSubstr(same + "e")));
}

}  // namespace
}  // namespace graft::cli
