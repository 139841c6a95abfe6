#include "cli/markdown_view.h"

#include <gmock/gmock.h>

#include "core/text.h"

namespace graft::cli {
namespace {

using testing::HasSubstr;

TEST(Markdown, TheSummaryAndTheLossesComeBeforeTheFoldedDetails) {
  const Report plan{.stack = "net",
                    .places = {"cluster edge"},
                    .rows = {{"s", Action::update, "Secret a/s", "it differs", {{"k", sensitive("a"), sensitive("b")}}},
                             {"same"},
                             {"old", Action::remove, "ConfigMap a/old", "graft created it"}}};
  EXPECT_EQ(render_markdown(plan, false), R"(**Plan** for stack `net`: 1 to update, 1 to delete, 1 unchanged.

In `cluster edge`.

#### Deletes and replacements

```diff
- delete  old  ConfigMap a/old: graft created it
```

<details><summary>Details</summary>

```diff
  update  s  Secret a/s: it differs
!     k = (sensitive) -> (sensitive)
  delete  old  ConfigMap a/old: graft created it
```

</details>
)");
}

TEST(Markdown, APartThatIsDeletedIsALossToo) {
  const Report plan{
      .rows = {{"m", Action::update, "module", "", {{"aws_vpc.a", "vpc-1", {}, "delete: it left", true}}}}};
  EXPECT_THAT(render_markdown(plan, false), HasSubstr("With parts, 1 deleted or replaced."));
  EXPECT_THAT(render_markdown(plan, false), HasSubstr("replacements\n\n```diff\n- m aws_vpc.a  delete: it left\n"));
}

TEST(Markdown, NoForeignTextLeavesItsBlock) {
  const std::string hostile = "x\n```\n````\r# heading </details> @team";
  const Report plan{.stack = "a`b",
                    .rows = {{hostile, Action::remove, hostile, hostile, {{hostile, hostile, {}, hostile}}, {hostile}}},
                    .outputs = Value::map({{hostile, hostile}}),
                    .errors = {{.message = hostile}}};
  const std::string text = render_markdown(plan, false);
  EXPECT_THAT(text, HasSubstr("stack `` a`b ``"));
  bool is_inside = false;
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with("`````")) is_inside = !is_inside;
    EXPECT_TRUE(is_inside || line.find("heading") == std::string::npos) << line;
  }
  EXPECT_FALSE(is_inside);
}

TEST(Markdown, ALargePlanFitsAndKeepsItsDeletes) {
  for (const int deletes : {3, 5000}) {
    Report plan{.warnings = std::vector<Error>(500, {.message = std::string(9000, '`')})};
    const std::vector<FieldChange> changes(30, {"data.key", {}, std::string(100, 'x')});
    for (int index = 0; index < 1000; ++index) plan.rows.push_back({"new", Action::create, "", "", changes});
    for (int index = 0; index < deletes; ++index) plan.rows.push_back({fmt::format("old{}", index), Action::remove});
    const std::string text = render_markdown(plan, false);
    EXPECT_LE(text.size(), most_markdown_bytes);
    EXPECT_THAT(text, HasSubstr("- delete  old2 "));
    EXPECT_THAT(text, HasSubstr("more did not fit"));
    EXPECT_THAT(text, testing::EndsWith("</details>\n"));
  }
}

}  // namespace
}  // namespace graft::cli
