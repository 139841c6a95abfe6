#include <gmock/gmock.h>

#include "cel/analysis.h"
#include "cel/functions.h"
#include "cel/template.h"
#include "core/files.h"
#include "core/json_writer.h"
#include "core/secrets.h"
#include "input/yaml.h"

namespace graft::cel {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Table = std::vector<std::pair<std::string, std::string>>;

Value example_scope() {
  Value scope = input::parse_yaml(R"(
vars: {version: 1.30, account: 012345678901, zones: [b, a], team: net, none: null}
secret: {name: db, data: {password: hunter2, count: 1}}
planned: {name: app, labels: {a: b}}
)");
  scope.edit("secret").edit("data").mark_sensitive();
  scope.edit("planned").mark_open();
  scope.set("later", Value::unknown());
  scope.set("lost", Value::map({{"version", 1.3}, {"port", 80}}));
  scope.edit("lost").mark_spelling_lost();
  return scope;
}

Template compiled(const Value& tree) {
  Diagnostics diagnostics;
  Template result = Template::compile(tree, diagnostics);
  diagnostics.throw_if_any();
  return result;
}

Value evaluated(const Value& tree) {
  static const Value scope = example_scope();
  return compiled(tree).evaluate([](std::string_view name) { return scope.find(name); });
}

// The result as a plan would show it, or the error.
std::string shown(const Value& tree) {
  try {
    return to_json(masked(evaluated(tree)));
  } catch (const Failure& failure) {
    return fmt::format("error: {}", failure.what());
  }
}

std::string shown_expression(const std::string& expression) { return shown("${" + expression + "}"); }

TEST(Functions, GiveWhatTheirDefinitionsSay) {
  for (
      const char* truth : {
          "1 + 2 * 3 - -4 / 2 == 9 && 7 % 4 == 3 && 1u + 1u == 2 && 1.5 * 2.0 == 3",
          "1 / 0 == 1 || true",
          "[1, 2, 3].filter(x, x > 1).map(x, x * x) == [4, 9] && [1, 2].exists_one(x, x == 2)",
          "{'a': 1}.transformMapEntry(k, v, {v: k}) == {1: 'a'} && ['x'].transformMap(i, v, v + v) == {0: 'xx'}",
          "cel.bind(x, 2, cel.bind(x, x + 1, x * x)) == 9",
          "vars.?missing.deeper.orValue(1) == 1 && vars.none.?x.or(vars.?team).value() == 'net'",
          "vars.zones.sort() == ['a', 'b'] && ['bb', 'c'].sortBy(s, size(s)) == ['c', 'bb']",
          "[[1], [2, [3]]].flatten() == [1, 2, [3]] && [1, 2, 1].distinct().reverse() == [2, 1]",
          "lists.range(4).slice(1, 3).sum() == 3 && [3, 1].min() == 1 && [1, 2].isSorted() && [].first() == [].last()",
          "lists.removeAtIndex(lists.insertAtIndex(lists.setAtIndex([1, 2], 0, 9), 2, 3), 1) == [9, 3]",
          "sets.equivalent([1, 2], [2.0, 1, 1]) && !sets.intersects([1], [2]) && !sets.contains([1], [1, 2])",
          "{'a': 1, 'b': 1}.merge({'a': 2}) == {'a': 2, 'b': 1}",
          "math.greatest(1, 2.5) == 2.5 && math.least([2, 1]) == 1 && math.bitShiftRight(-1, 63) == 1",
          "'zürich'.substring(1, 3) == 'ür' && 'a,b,c'.split(',', 2) == ['a', 'b,c'] && 'ab'.replace('', '-') == "
          "'-a-b-'",
          "'%s:%.2f:%x'.format([[1, 'a'], 0.5, 255]) == '[1, a]:0.50:ff'",
          "string(base64.decode(base64.encode('hi'))) == 'hi'",
          "json.marshal({'a': [1, null]}) == '{\"a\":[1,null]}' && json.unmarshal('{\"a\": 1}').a + 0.5 == 1.5",
          "'%x'.format([hash.sha256('abc')]).startsWith('ba7816bf')",
          "'%x %x'.format([hash.fnv64a('a'), hash.md5('')]) == 'af63dc4c8601ec8c d41d8cd98f00b204e9800998ecf8427e'",
          "random.seededInt(0, 4294967296, 'abc') == 0x8f01cfea && random.seededString(9, 'abc') == 'r6qfjs5dr'",
          "'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'ab'.findAll('x*') == ['', '', ''] && 'ab'.find('c') == ''",
          R"(regex.replace('a=1 b=2', r'(\w)=(\d)', r'\2\1', 1) == '1a b=2' && regex.extract('v12', r'v(\d+)').value() == '12')",
          "cidr('10.1.2.3/8').masked() == cidr('10.0.0.0/8') && cidr('10.0.0.0/8').containsCIDR('10.9.0.0/16')",
          "!cidr('10.0.0.0/9').containsIP('10.128.0.1') && string(ip('2001:DB8:0::1')) == '2001:db8::1'",
          "!isIP('010.0.0.1') && !isIP('::ffff:1.2.3.4') && !isCIDR('10.0.0.0/33') && ip('::1').isLoopback()",
          "url('https://u@[::1]:80/a b?k=1&k=%32#f').getQuery() == {'k': ['1', '2']} && !isURL('example.com')",
          "cel.bind(u, url('https://[::1]:80/a b'), [u.getHost(), u.getHostname(), u.getEscapedPath()]) == "
          "['[::1]:80', '::1', '/a%20b']",
          "quantity('1.5Gi').asInteger() == 1610612736 && quantity('500m').add(1) == quantity('15e-1') && "
          "!isQuantity('1K')",
          "semver('1.0.0-rc.2').isLessThan(semver('1.0.0-rc.10')) && semver('v1.30', true).minor() == 30",
          "semver('1.0.0').compareTo(semver('1.0.0-a')) == 1 && !isSemver('1.0')",
          "timestamp('2024-07-01T23:30:00Z').getHours('Europe/Oslo') == 1 && timestamp(0).getHours('-02:30') == 21",
          "string(timestamp('1969-12-31T23:59:59.5Z') - duration('1h')) == '1969-12-31T22:59:59.5Z'",
          "type(1) == int && type(duration('1s')) == google.protobuf.Duration",
      }) {
    EXPECT_EQ(shown_expression(truth), "true") << truth;
  }
}

TEST(Functions, AreAllInTheManual) {
  const std::string manual = read_file("docs/expressions.md");
  for (const bool methods : {false, true}) {
    for (const std::string& name : function_names(methods)) {
      if (std::isalpha(name[0]) == 0 || name == "in") continue;
      EXPECT_THAT(manual, HasSubstr("`" + name));
    }
  }
}

TEST(Strings, AWholeExpressionKeepsItsTypeAndTheRestIsText) {
  const Table cases = {{"${vars.zones}", R"(["b","a"])"},
                       {"v${vars.version}-${vars.account}", R"("v1.30-012345678901")"},
                       {"${1}${true}", R"("1true")"},
                       {"${\"${HOME}\"} $5 {}", R"("${HOME} $5 {}")"},
                       {"${ {'}': {'a': r'\\'}}['}'].a }", R"("\\")"},
                       {"${duration('90s')}", R"("90s")"},
                       {"${b'hi'}", R"("aGk=")"},
                       {":${lost.port}", R"(":80")"}};
  for (const auto& [text, json] : cases) EXPECT_EQ(shown(text), json) << text;
  EXPECT_EQ(evaluated("${true ? vars.version : 0}").as_text(), "1.30");
  EXPECT_THAT(shown("v${lost.version}"), HasSubstr("put it in quotes"));
}

TEST(Trees, KeysHoldExpressionsAndEmptyOptionalsAreLeftOut) {
  EXPECT_EQ(shown(input::parse_yaml("{'${vars.team}/a': 1, b: '${vars.?x}', c: [1, '${omit()}', '${vars.?team}']}")),
            R"({"c":[1,"net"],"net/a":1})");
  EXPECT_THAT(shown(input::parse_yaml("{'${vars.team}': 1, net: 2}")), HasSubstr("already"));
  EXPECT_TRUE(evaluated(input::parse_yaml("{'${later}': 1}")).is_unknown());
}

TEST(Trees, ASecretCannotBeAKey) {
  for (const char* tree :
       {"{'${secret.data.password}': 1}", "{a: [{'x-${secret.data.password}': 1}]}",
        "{'${secret.data.password + later}': 1}", "'${{secret.data.password: 1}}'",
        "'${[{1: {hash.sha256(secret.data.password) == b\"\": 1}}]}'",
        "'${{secret.data.password: 1}.transformMap(k, v, v)}'", "'${{\"a\": 1}.merge({secret.data.password: 1})}'",
        "'${[1].transformMapEntry(i, x, {secret.data.password: x})}'"}) {
    EXPECT_THAT(shown(input::parse_yaml(tree)), AllOf(HasSubstr("cannot be the key"), Not(HasSubstr("hunter2"))))
        << tree;
  }
}

TEST(Trees, ResultsAndFaultsTakeThePlaceOfTheirExpression) {
  EXPECT_EQ(evaluated(input::parse_yaml("a: 1\nb: ${vars.zones}", "f"))["b"].items()[0].position().str(), "f:2:1");
  EXPECT_THAT(shown(input::parse_yaml("a: ${vars.x}\nb: ${1 / 0}", "f")),
              AllOf(HasSubstr("f:1:1"), HasSubstr("f:2:1")));
}

TEST(Marks, WhatDependsOnTheUnknownIsUnknown) {
  for (const char* expression :
       {"later.id", "later + 1", "later ? 1 : 2", "later || false", "later || 1 / 0 == 1", "planned.status.ip",
        "has(planned.uid)", "planned.?uid.orValue('x')", "'z' in planned.labels", "size(planned.labels)",
        "planned.labels.map(k, k)", "planned.labels == {'a': 'b'}", "[1].filter(x, later)", "[later].join()",
        "{later: 1}", "[?later]", "[1][later]", "[1, 2].all(x, later)", "planned.labels.merge({})"}) {
    EXPECT_TRUE(evaluated(fmt::format("${{{}}}", expression)).is_unknown()) << expression;
  }
  EXPECT_TRUE(evaluated("a-${later}").is_unknown());
  const Table known = {{"later || true", "true"},         {"planned.name", R"("app")"},
                       {"size([later] + [1])", "2"},      {"vars.?team.orValue(later)", R"("net")"},
                       {"'a' in planned.labels", "true"}, {"[1].map(x, later)", R"x(["(known after apply)"])x"}};
  for (const auto& [expression, json] : known) EXPECT_EQ(shown_expression(expression), json) << expression;
}

TEST(Marks, WhatIsComputedFromASecretIsSensitive) {
  for (const char* expression : {"secret.data.password",
                                 "size(secret.data.password)",
                                 "secret.data.password == 'a' ? 'x' : 'y'",
                                 "vars.zones[secret.data.count]",
                                 "secret.data.count == 1 && true",
                                 "secret.data.map(k, 1)",
                                 "[1, 2].filter(x, x == secret.data.count)",
                                 "[1].exists(x, x == secret.data.count)",
                                 "json.marshal(secret)",
                                 "has(secret.data.other)",
                                 "secret.data.?other.orValue('x')",
                                 "json.marshal({secret.data.password: 1})",
                                 "[1, 2].sortBy(x, x * secret.data.count)",
                                 "[1, 2].transformList(i, x, x > secret.data.count, x)",
                                 "hash.sha256(secret.data.password)",
                                 "[secret.data.password, 'a'].sort()",
                                 "secret.data.password + later",
                                 "[?secret.data.?other]",
                                 "secret.data.transformMap(k, v, v)",
                                 "secret.data.merge({'a': 1})",
                                 "1 in [secret.data.count]"}) {
    EXPECT_TRUE(evaluated(fmt::format("${{{}}}", expression)).sensitive()) << expression;
  }
  EXPECT_TRUE(evaluated("x:${secret.data.password}").sensitive());
  EXPECT_EQ(shown_expression("[secret.name, secret.data.password]"), R"x(["db","(sensitive)"])x");
  EXPECT_EQ(shown_expression("has(secret.data)"), "true");
}

TEST(Faults, NameTheCauseAndNoSecret) {
  const Table cases = {{"vars.zons", "no such key \"zons\" in vars (did you mean \"zones\"?)"},
                       {"vars.zones[2]", "no such item 2 in vars.zones"},
                       {"vars.team.x", "vars.team is of type string"},
                       {"vars.team.uperAscii()", "did you mean \"upperAscii\"?"},
                       {"json.marshall(1)", "did you mean \"json.marshal\"?"},
                       {"false && nope(1)", "unknown function nope()"},
                       {"'a'.split()", "<string>.split(string, int?)"},
                       {"'a' + 1", "+ does not take (string, int)"},
                       {"9223372036854775807 + 1", "range"},
                       {"hunter2 hunter2", "invalid expression"},
                       {"'hunter2", "a string with no end"},
                       {"vars[secret.data.password]", "no such key in vars"},
                       {"{secret.data.password: 1}.hunter", "no such key"},
                       {"int(secret.data.password)", "not a valid int"},
                       {"'a'.matches('(' + secret.data.password)", "regular expression"},
                       {"json.unmarshal(secret.data.password)", "JSON"},
                       {"timestamp(0).getHours('/etc/localtime')", "unknown time zone"}};
  for (const auto& [expression, message] : cases) {
    EXPECT_THAT(shown_expression(expression), AllOf(HasSubstr(message), Not(HasSubstr("hunter2")))) << expression;
  }
  EXPECT_THAT(shown("${vars.team"), HasSubstr("expected an operator or }"));
  EXPECT_THAT(shown("a${vars.zones}"), HasSubstr("json.marshal()"));
}

TEST(Limits, BoundDepthTimeAndMemory) {
  EXPECT_THAT(shown_expression(std::string(5000, '(') + "1"), HasSubstr("200 levels"));
  EXPECT_THAT(shown_expression(std::string(5000, '!') + "true"), HasSubstr("200 levels"));
  std::string doubled_text = "x";
  std::string doubled_list = "x";
  for (int times = 0; times < 60; ++times) {
    doubled_text = fmt::format("cel.bind(x, x + x, {})", doubled_text);
    doubled_list = fmt::format("cel.bind(x, [x, x], {})", doubled_list);
  }
  for (const std::string& expression :
       {std::string("size(lists.range(1000000000)) > 0 || true"), std::string("random.seededString(9999999999, '')"),
        fmt::format("cel.bind(x, 'a', {})", doubled_text), fmt::format("cel.bind(x, 1, {})", doubled_list)}) {
    EXPECT_THAT(shown_expression(expression), HasSubstr("cost limit"));
  }
}

TEST(References, AreTheNamesThatNoMacroBinds) {
  const Template tree = compiled(input::parse_yaml(R"yaml(
a: ${x.map(x, x + y.z[0].w).size() + cel.bind(b, c, b)}
${key}: "${type(json.marshal(y[i].v)) == string ? map.id : null}"
)yaml"));
  std::vector<std::string> names;
  for (const Reference& reference : tree.references()) names.push_back(reference.name);
  EXPECT_THAT(names, testing::UnorderedElementsAre("x", "y", "c", "key", "i", "map"));
  std::vector<std::string> paths;
  for (const Selection& selection : selections_in(tree)) {
    if (selection.name == "y") paths.push_back(selection.path.str());
  }
  EXPECT_THAT(paths, ElementsAre("", "z[0].w"));
}

TEST(References, SayWhetherEvaluationAlwaysNeedsThem) {
  std::string needed;
  for (const Selection& selection : selections_in(compiled(
           "${[a.x + size(b.x), has(c.x), d.?x.y.orValue(e.x), f.x ? g.x : 1, h.x || i.x, j.x.map(v, k.x)]}"))) {
    if (selection.always_needed) needed += selection.name;
  }
  EXPECT_EQ(needed, "abfj");
}

}  // namespace
}  // namespace graft::cel
