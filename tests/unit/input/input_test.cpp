#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "core/files.h"
#include "core/json_writer.h"
#include "input/json.h"
#include "input/sources.h"
#include "input/yaml.h"

namespace graft::input {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Table = std::vector<std::pair<std::string, std::string>>;

std::string faults_of(std::string_view text, std::string_view name = "f.yaml") {
  Diagnostics diagnostics;
  parse_documents(text, name, diagnostics);
  return diagnostics.errors().empty() ? "" : Failure(diagnostics.errors()).what();
}

std::string documents_of(std::string_view text) {
  Diagnostics diagnostics;
  const Value documents = Value::list(parse_documents(text, "f.yaml", diagnostics));
  diagnostics.throw_if_any();
  return to_json(documents);
}

TEST(Json, ReadsEveryKindAlsoAtTheTop) {
  for (const char* text : {R"({"a":[1,-2.5,true,null,{}],"b\n":"é\"\\"})", "[]", "7", "\"x\"", "null", "false",
                           "123456789012345678901234567890", "[-9223372036854775808,18446744073709551615]"}) {
    EXPECT_EQ(to_json(parse_json(text, "the reply")), text);
  }
  EXPECT_EQ(parse_json(R"( "\ud83d\ude00\/" )", "the reply"), Value("😀/"));
}

TEST(Json, RefusesWhatIsNotJson) {
  for (const char* text : {"", " ", "{", "{\"a\":}", "[1,]", "{} {}", "[1]]", "1,2", "1] [2", "nul", "[tru]", "<html>",
                           "[01]", "[-]", "[1x]", "\"\\x\"", "[\"\xff\"]", "{\"a\" 1}"}) {
    EXPECT_THAT([&] { parse_json(text, "the reply"); },
                testing::ThrowsMessage<Failure>(HasSubstr("the reply is not valid JSON")))
        << text;
  }
  EXPECT_THROW(parse_json(std::string(100000, '[') + std::string(100000, ']'), "the reply"), Failure);
}

TEST(Scalars, FollowKubernetesRulesAndKeepTheirText) {
  const Table cases = {
      {"yes", "true"},  {"Off", "false"},     {"oN", "\"oN\""},       {"0644", "420"},
      {"0x1F", "31"},   {"0b11", "3"},        {"0o17", "15"},         {"1_000", "1000"},
      {"-7", "-7"},     {"+7", "7"},          {"1e3", "1000"},        {"1.30", "1.3"},
      {".5", "0.5"},    {"1:30", "\"1:30\""}, {"1.2.3", "\"1.2.3\""}, {"012345678901", "12345678901"},
      {"0x", "\"0x\""}, {"-", "\"-\""},       {"1e999", "\"1e999\""}, {"2020-01-01", "\"2020-01-01\""}};
  for (const auto& [text, json] : cases) {
    EXPECT_EQ(to_json(parse_plain_scalar(text)), json);
    EXPECT_EQ(parse_plain_scalar(text).as_text(), text);
  }
  EXPECT_TRUE(parse_plain_scalar("~").is_null());
}

TEST(Documents, ReadAsPeopleSaveThem) {
  const Table cases = {
      {"\xef\xbb\xbf"
       "a: |\r\n  x\r\n---\r\n\xef\xbb\xbf"
       "b: 2\r\n",
       R"([{"a":"x\n"},{"b":2}])"},
      {std::string("\xff\xfe"
                   "a\0:\0 \0\x3d\xd8\x00\xde",
                   12),
       R"([{"a":"😀"}])"},
      {std::string("\xfe\xff\0a\0:\0 \0\xfc", 10), R"([{"a":"ü"}])"},
      {"---\n# nothing\n---\na: 1\n...\nb: 2\n...\n...\n---", R"([{"a":1},{"b":2}])"},
      {"%YAML 1.1\n---\na: 1\n", R"([{"a":1}])"},
      {"{\n\t\"a\": \"\\ud83d\\ude00\\/\"\n}\n{\"b\":[1,null]}", R"([{"a":"😀/"},{"b":[1,null]}])"},
      {"{a: 1}\n---\n{\"b\": 2}", R"([{"a":1},{"b":2}])"},
      {"a: !!str 1\nb: !!binary aGk=\nc: !!int '3'\non: '1'", R"([{"a":"1","b":"hi","c":3,"on":"1"}])"},
      {"- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 3, <<: [*a, *b]}",
       R"([[{"x":1,"y":1},{"y":2,"z":2},{"x":3,"y":1,"z":2}]])"}};
  for (const auto& [text, json] : cases) EXPECT_EQ(documents_of(text), json);
}

TEST(Documents, AMemberCarriesThePositionOfItsKey) {
  const Value yaml = parse_yaml("# c\n---\na:\n  é: [1, 2]\n", "f.yaml");
  EXPECT_EQ(yaml["a"]["é"].position().str(), "f.yaml:4:3");
  EXPECT_EQ(yaml["a"]["é"].items()[1].position().str(), "f.yaml:4:10");
  EXPECT_EQ(parse_yaml("{\"é\": 1,\n \"b\": 1.30}", "f.json")["b"].position().str(), "f.json:2:2");
}

TEST(Documents, FaultsNameTheirPlaceAndCauseAndNoValue) {
  const Table cases = {{"a: 1\nb:\n\tc: hunter2", "f.yaml:3:1"},
                       {"a:\n  b: hunter2\n\tc: 1", "tab"},
                       {"a: {{ .Values.hunter2 }}", "Helm"},
                       {"{{- if .Values.a }}\na: hunter2\n{{- end }}", "Helm"},
                       {"a: {b: ${hunter2}}", "in quotes"},
                       {"a: ${b ? hunter2 : d}", "in quotes"},
                       {"a: 1\nb: hunter2\xfc", "f.yaml:2:11: this byte is not UTF-8"},
                       {std::string("a\0:\0", 4), "byte order mark"},
                       {"a: hunter2\nb: 1\na: hunter2", "f.yaml:3:1: duplicate key \"a\""},
                       {R"({"a": 1, "a": "hunter2"})", "f.yaml:1:10: duplicate key"},
                       {"a:\n\u00a0\u00a0b: hunter2", "f.yaml:2:1: this is a no-break space"},
                       {"a:\u00a0hunter2\nb: 1", "no-break space"},
                       {"// saved\n{\n\"a\": \"hunter2\"\n}", "line 1 looks like a comment"},
                       {"```yaml\na: hunter2\n```", "Markdown fence"},
                       {"a: *hunter2", "alias"},
                       {"a: &a [*a]", "alias"},
                       {"a: !hunter2", "tag"},
                       {"a: !!int hunter2", "!!int"},
                       {"<<: hunter2", "merges maps"},
                       {"a: hunter2\x1b", "f.yaml:1:11"}};
  for (const auto& [text, fault] : cases) {
    EXPECT_THAT(faults_of(text), AllOf(HasSubstr(fault), Not(HasSubstr("hunter2")))) << text;
  }
  EXPECT_THAT(faults_of("{\"a\": 1\n \"b\": 2}", "f.json"), HasSubstr("f.json:2:2: invalid JSON: expected a comma"));
}

TEST(Documents, AFaultDoesNotHideTheNext) {
  EXPECT_THAT(faults_of("a: [\n---\nb: 1\nb: 2\n---\nc: 'x"),
              AllOf(HasSubstr("f.yaml:2:"), HasSubstr("f.yaml:4:1"), HasSubstr("f.yaml:6:")));
}

TEST(Documents, ManyKeepTheirOrderAndTheirLines) {
  std::string text;
  Value numbers = Value::list();
  for (int number = 0; number < 1000; ++number) {
    text += fmt::format("---\n{}\n", number);
    numbers.push_back(number);
  }
  EXPECT_EQ(documents_of(text), to_json(numbers));
  const std::string twice = "---\n{a: 1, a: 2}\n";
  EXPECT_THAT(faults_of(twice + text + twice), testing::ContainsRegex("^f.yaml:2:8: .*f.yaml:2004:8: "));
}

TEST(Documents, LimitsAreNamed) {
  const auto nested = [](std::size_t levels) { return std::string(levels, '[') + std::string(levels, ']'); };
  EXPECT_EQ(faults_of(nested(200)), "");
  EXPECT_THAT(faults_of(nested(201)), HasSubstr("200 levels"));
  EXPECT_THAT(faults_of("a: " + std::string(100000, '[')), HasSubstr("200 levels"));
  EXPECT_THAT(faults_of(fmt::format("a: &a {}\nb: [[*a]]", nested(198))), HasSubstr("200 levels"));
  EXPECT_THAT(faults_of("a: " + std::string(17 << 20, 'x')), HasSubstr("16 MiB"));
  std::string doubling = "a0: &a0 []\n";
  for (int n = 1; n < 40; ++n) doubling += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", n, n - 1);
  EXPECT_THAT(faults_of(doubling), HasSubstr("16 MiB"));
  std::string merges = "a: &a {";
  for (int n = 0; n < 1000; ++n) merges += fmt::format("{}: , ", n);
  merges += "}\nb: {<<: [";
  for (int n = 0; n < 1000; ++n) merges += "*a, ";
  EXPECT_THAT(faults_of(merges + "]}"), HasSubstr("16 MiB"));
}

TEST(Writer, PutsNamesFirstAndQuotesWhatWouldBeMisread) {
  EXPECT_EQ(
      to_yaml(parse_yaml("{data: {a: 'no', b: 1.30, c: \"x\\ny\\n\", d: [], e: '1:30'}, kind: K, apiVersion: v1}")),
      "apiVersion: v1\nkind: K\ndata:\n  a: \"no\"\n  b: 1.30\n  c: |\n    x\n    y\n  d: []\n  e: \"1:30\"\n");
}

TEST(Writer, AnyTextReadsBack) {
  const std::vector<std::string> pieces = {" ", "\n", "\t",   "\r", "-",  "---",         "...", ":",
                                           "#", "'",  "\"",   "1",  "y",  "é",           "😀",   "<<",
                                           "{", "*",  "\x1b", "~",  "\\", "\xef\xbb\xbf"};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
    const Value value = Value::map({{text, Value::list({text, text + "\xff"})}, {"z", text}});
    ASSERT_EQ(to_json(parse_yaml(to_yaml(value))), to_json(value)) << to_yaml(value);
  }
}

TEST(Sources, WalksFoldersOnceInNameOrder) {
  const ScratchFolder folder;
  for (const char* name : {"b.YML", "a/z.json", "a/notes.txt", ".git/c.yaml", "c.yaml"}) {
    write_private_file(folder.path() / name, name, Durability::cache);
  }
  std::filesystem::create_directory_symlink(folder.path(), folder.path() / "a/loop");
  Diagnostics diagnostics;
  std::vector<std::string> read;
  for (const Source& source : read_sources({folder.path(), folder.path() / "c.yaml"}, diagnostics)) {
    read.push_back(source.bytes);
  }
  EXPECT_THAT(read, ElementsAre("a/z.json", "b.YML", "c.yaml"));
  EXPECT_TRUE(diagnostics.errors().empty());
}

TEST(Sources, ReportsEveryPathThatCannotBeUsed) {
  const ScratchFolder folder;
  write_private_file(folder.path() / "base/kustomization.yaml", "", Durability::cache);
  write_private_file(folder.path() / "chart/Chart.yaml", "", Durability::cache);
  Diagnostics diagnostics;
  EXPECT_TRUE(read_sources({folder.path(), folder.path() / "gone.yaml"}, diagnostics).empty());
  EXPECT_THAT(Failure(diagnostics.errors()).what(),
              AllOf(HasSubstr("kustomize build"), HasSubstr("helm template"), HasSubstr("gone.yaml: No such file")));
}

}  // namespace
}  // namespace graft::input
