#include <gmock/gmock.h>

#include <random>

#include "backends/terraform/module/configuration.h"
#include "thrown.h"

namespace graft::terraform {
namespace {

using testing::HasSubstr;

TEST(Hcl, FindsWhereEachExpressionEnds) {
  const std::vector<std::string> expressions = {
      R"x("a } \" ${join("}", ["#", "$${"])} %{ if x }b%{ endif }")x",
      "merge(\n  var.tags, # a ) in a comment\n  { \"a\" = 1 /* } */ },\n)",
      "<<-TEXT\n  } \"\n  TEXT",
      "a < b ? [for x in y : x] : null",
  };
  for (const std::string& expression : expressions) {
    const std::vector<hcl::Block> blocks =
        hcl::parse("resource t \"n\" {\n a = " + expression + "\n b = 1 // c\n}", "f");
    ASSERT_EQ(blocks.size(), 1U);
    EXPECT_EQ(blocks[0].labels, (std::vector<std::string>{"t", "n"}));
    EXPECT_EQ(blocks[0].arguments, (std::map<std::string, std::string>{{"a", expression}, {"b", "1"}}));
  }
}

TEST(Hcl, GivesTheJsonFormInTheNativeOne) {
  const std::vector<hcl::Block> blocks =
      hcl::parse(R"({"resource": {"t": {"n": {"tags": {"a": "\"${f(\"x\")}"}, "lifecycle": {}}}}})", "f.tf.json");
  ASSERT_EQ(blocks.size(), 1U);
  EXPECT_EQ(*blocks[0].argument("tags"), R"({"a" = "\"${f("x")}"})");
  EXPECT_EQ(blocks[0].nested("lifecycle").size(), 1U);
}

TEST(Hcl, NamesTheLineOfAFault) {
  EXPECT_THAT(thrown_by([] { hcl::parse("a {\n b = \"\n}", "f"); }), HasSubstr("f:2: a string is not closed"));
  EXPECT_THAT(thrown_by([] { hcl::parse("a = " + std::string(100'000, '['), "f"); }), HasSubstr("200 levels"));
}

TEST(Hcl, AnyTextStaysOneString) {
  std::mt19937 random(1);
  const std::string_view alphabet = "$%{}\"\\\n\x01 a#";
  for (int round = 0; round < 5000; ++round) {
    std::string text(random() % 8, ' ');
    for (char& character : text) character = alphabet[random() % alphabet.size()];
    const std::vector<hcl::Block> blocks = hcl::parse("b {\n a = " + hcl::quote(text) + "\n}", "f");
    ASSERT_EQ(hcl::unquote(*blocks.at(0).argument("a")), text);
  }
}

TEST(ModuleBlocks, MergeOverridesAndPreferTofuFiles) {
  const ModuleBlocks blocks({{"a_override.tf", "resource t n {\n x = 2\n rule { p = 2 }\n}"},
                             {"main.tf", "resource t shadowed {}"},
                             {"main.tofu", "resource t n {\n x = 1\n y = 1\n dynamic rule {\n content {}\n }\n}"}});
  ASSERT_EQ(blocks.all("resource").size(), 1U);
  const hcl::Block& merged = *blocks.find("resource", "t.n");
  EXPECT_EQ(merged.arguments, (std::map<std::string, std::string>{{"x", "2"}, {"y", "1"}}));
  ASSERT_EQ(merged.nested("rule").size(), 1U);
  EXPECT_EQ(*merged.nested("rule")[0]->argument("p"), "2");
}

TEST(Address, IsTakenApart) {
  const Address address = Address::parse(R"(module.a["x.\"]"].module.b.aws_subnet.zone[0])");
  EXPECT_EQ(address.module, "a.b");
  EXPECT_EQ(address.resource, "aws_subnet.zone");
  EXPECT_EQ(address.plain, R"(module.a[x."]].module.b.aws_subnet.zone[0])");
  for (const char* text : {"", "module.a", "t.n[", "t.n[x]", "t.n.attribute", "t.n\n}", R"(t.n["${x}"])"}) {
    EXPECT_THAT(thrown_by([&] { Address::parse(text); }), HasSubstr("is not the address")) << text;
  }
}

}  // namespace
}  // namespace graft::terraform
