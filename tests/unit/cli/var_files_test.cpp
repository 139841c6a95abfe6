#include "cli/var_files.h"

#include <gmock/gmock.h>

#include "core/json_writer.h"
#include "core/text.h"
#include "dialects/vars.h"
#include "input/yaml.h"

namespace graft::cli {
namespace {

using testing::HasSubstr;

// The vars as JSON, or the first fault.
std::string vars_from(const std::vector<input::Source>& files, const std::string& declared = "{}",
                      const std::vector<std::string>& assignments = {}) {
  Diagnostics diagnostics;
  Value variables = Value::map({{"vars", input::parse_yaml(declared)}});
  dialects::override_vars(parse_var_files(files, diagnostics), assignments, variables, diagnostics);
  return diagnostics.errors().empty() ? to_json(variables["vars"]) : diagnostics.errors().front().str();
}

const std::string tfvars = R"(# a comment
name  = "a \"b\" \u00e9 $${c} # d" // another
count = 010 /* and
another */
ratio = -1.5e+1 * (7-3) / 2 + 15 // arithmetic
flags = [true, false,
  null, ]
tags = { "k8s.io/role" : "x", inner = { list = [] }
  last = 1 }
text = <<-END
    one

      two $${x}
    END
)";
const std::string tfvars_as_json =
    R"({"count":10,"flags":[true,false,null],"name":"a \"b\" é ${c} # d","ratio":-15,)"
    R"("tags":{"inner":{"list":[]},"k8s.io/role":"x","last":1},"text":"one\n\n  two ${x}\n"})";

TEST(VarFiles, ReadsEachFormAsPeopleSaveIt) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : replace_all(tfvars, "\n", "\r\n")) utf16 += {letter, '\0'};
  const Value expected = input::parse_yaml(tfvars_as_json);
  for (const input::Source& file : std::vector<input::Source>{{"a.tfvars", tfvars},
                                                              {"a.TFVARS", "\xef\xbb\xbf" + tfvars},
                                                              {"/dev/fd/63", utf16},
                                                              {"a.tfvars.json", tfvars_as_json},
                                                              {"a.tfvars", tfvars_as_json},
                                                              {"a.yaml", input::to_yaml(expected)}}) {
    EXPECT_EQ(input::parse_yaml(vars_from({file})), expected) << file.name;
  }
  EXPECT_EQ(vars_from({{"a.tfvars", "# none"}, {"a.yaml", ""}}), "{}");
}

TEST(VarFiles, LaterOnesOverrideAndScalarsTakeTheDeclaredForm) {
  EXPECT_EQ(vars_from({{"a.yaml", "{a: 1.30, b: x, c: x, d: no}"}, {"b.tfvars", "b = 012\ncount = \"3\""}},
                      "{a: '', b: '', c: '', d: '', count: 1}", {"c=y"}),
            R"({"a":"1.30","b":"012","c":"y","count":3,"d":"no"})");
}

TEST(VarFiles, AFaultNamesItsPlace) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a = 1\na = 2", "f.tfvars:2:1: \"a\" is set twice"},
      {"a = prod", "f.tfvars:1:5: expected a string"},
      {"a = 1.2.3", "f.tfvars:1:8: expected the end"},
      {"a = 1 / 0", "cannot be worked out"},
      {"a = \"${b}\"", "f.tfvars:1:5: this string has a template"},
      {"a = \"b\nc = 1", "f.tfvars:1:7: a string is not"},
      {"a = [1,", "f.tfvars:1:6: this [ is not closed"},
      {"a =\nb = 1", "f.tfvars:1:4: expected a value"},
      {"a = <<E\nb", "the heredoc E is not closed"},
      {"variable \"a\" {}", "f.tfvars:1:10: expected ="},
      {"a = " + std::string(999, '['), "200 levels"},
      {"a = 1 }", "f.tfvars:1:7: expected a name"},
      {"\nregoin = 1", "f.tfvars:2:1: --var-file sets \"regoin\""}};
  for (const auto& [text, fault] : cases) EXPECT_THAT(vars_from({{"f.tfvars", text}}, "region: a"), HasSubstr(fault));
  EXPECT_THAT(vars_from({{"f.yaml", "[a]"}}), HasSubstr("f.yaml:1:1: a file of variables maps names to values"));
}

}  // namespace
}  // namespace graft::cli
