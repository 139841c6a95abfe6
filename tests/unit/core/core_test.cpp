#include <gmock/gmock.h>

#include <atomic>
#include <random>

#include "core/clock.h"
#include "core/encoding.h"
#include "core/files.h"
#include "core/gzip.h"
#include "core/json_writer.h"
#include "core/path.h"
#include "core/secrets.h"
#include "core/text.h"
#include "core/workers.h"
#include "thrown.h"

namespace graft {
namespace {

using testing::HasSubstr;

TEST(Value, ACopyIsIndependent) {
  const Value original = Value::map({{"tags", Value::map({{"a", "1"}})}});
  Value copy = original;
  copy.edit("tags").set("b", "2");
  EXPECT_EQ(to_json(original), R"({"tags":{"a":"1"}})");
  EXPECT_EQ(to_json(copy), R"({"tags":{"a":"1","b":"2"}})");
}

TEST(Value, CanBeAssignedItsOwnPart) {
  Value value = Value::map({{"inner", Value::list({1, 2})}});
  value = value["inner"];
  EXPECT_EQ(to_json(value), "[1,2]");
}

TEST(Value, ASpellingIsItsOwnAndLeavesTheNumber) {
  Value number = 644;
  number.set_spelling("644");
  Value copy = number;
  copy.set_spelling("+644");
  EXPECT_EQ(number.spelling(), "644");
  EXPECT_EQ(copy.as_int(), 644);
  EXPECT_EQ(copy, Value(644));
}

TEST(Value, WhatIsEmptyKeepsItsKindAndIsNotShared) {
  Value list = Value::list();
  Value map = Value::map();
  list.push_back("");
  map.set("k", list);
  EXPECT_EQ(to_json(Value::list({map, Value::list(), Value::map()})), R"([{"k":[""]},[],{}])");
}

TEST(Value, MembersAreFoundInMapsOfEverySize) {
  Value map;
  for (int size = 1; size <= 40; ++size) {
    map.set(std::to_string(size), size);
    for (int key = 0; key <= size + 1; ++key) {
      EXPECT_EQ(map[std::to_string(key)], key >= 1 && key <= size ? Value(key) : Value());
    }
  }
}

TEST(Value, ThreadsMayChangeTheirCopiesOfOne) {
  const Value shared = Value::map({{"tags", Value::map({{"a", "text"}})}});
  parallel_for(2000, 4, [&](std::size_t index) {
    Value copy = shared;
    copy.edit("tags").set("b", index);
    EXPECT_EQ(copy["tags"], Value::map({{"a", "text"}, {"b", index}}));
  });
  EXPECT_EQ(to_json(shared), R"({"tags":{"a":"text"}})");
}

TEST(Value, AMapSortsItsKeysAndKeepsTheLastOfEqualOnes) {
  EXPECT_EQ(to_json(Value::map({{"b", 1}, {"a", 2}, {"b", 3}})), R"({"a":2,"b":3})");
}

TEST(Value, TextIsTheSpellingUnlessItWasLost) {
  Value version = 1.3;
  version.set_spelling("1.30");
  EXPECT_EQ(version.as_text(), "1.30");
  Value from_cluster = 1.3;
  from_cluster.mark_spelling_lost();
  EXPECT_THAT(thrown_by([&] { from_cluster.as_text(); }), HasSubstr("quotes"));
}

TEST(Value, AWrongKindIsReportedAtItsPosition) {
  const Value value = placed(3, {register_file("a.yaml"), 4, 7});
  EXPECT_EQ(thrown_by([&] { value.items(); }), "a.yaml:4:7: expected a list, found an integer");
}

TEST(Gzip, ReadsBackWhatDoesNotShrink) {
  std::mt19937 random(1);
  for (const std::size_t size : {0, 1, 255, 256, 100'000}) {
    std::string noise(size, '\0');
    for (char& byte : noise) byte = static_cast<char>(random());
    EXPECT_EQ(gunzip(gzip(noise).value_or("")), noise);
  }
}

TEST(Path, ReadsBackWhatItWrites) {
  for (const std::string key : {"plain", "kubernetes.io/role", "a\"b\\c", "", "x]y", "0"}) {
    const Path path = Path() / "tags" / key / std::size_t{2};
    EXPECT_EQ(Path::parse(path.str()), path) << path.str();
  }
  for (const char* text : {"a..b", "a[", "a[x]", "a[\"b\"", "a[1]b", "."}) {
    EXPECT_THAT(thrown_by([&] { Path::parse(text); }), HasSubstr("is not a path")) << text;
  }
}

TEST(Path, IsWithinWholeStepsOnly) {
  EXPECT_TRUE(path_within("tags.team", "tags"));
  EXPECT_TRUE(path_within("tags[\"a.b\"]", "tags"));
  EXPECT_FALSE(path_within("tags_all.team", "tags"));
}

TEST(Json, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(to_json("\x1b[2J\xc2\x9b\xff Zürich"), R"("\u001b[2J\u009b\ufffd Zürich")");
  EXPECT_EQ(to_json("\u2028\uffff"), R"("\u2028\uffff")");
}

TEST(Text, PrintableSpellsOutControlCodes) {
  EXPECT_EQ(printable("a\x1b]0;x\x07\r\nü\xc2\x9b"), "a\\x1b]0;x\\x07\\x0d\nü\\xc2\\x9b");
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  EXPECT_EQ(suggest("lifecyle", {"id", "lifecycle"}), "did you mean \"lifecycle\"?");
  EXPECT_EQ(suggest("tpye", {"type", "target"}), "did you mean \"type\"?");
  EXPECT_EQ(suggest("colour", {"id", "lifecycle"}), "");
}

TEST(Encoding, MatchesKnownValues) {
  for (const std::string bytes : {"", "a", "ab", "abc", "\xff\xfe"})
    EXPECT_EQ(base64_decode(base64_encode(bytes)), bytes);
  EXPECT_EQ(base64_encode("graft"), "Z3JhZnQ=");
  EXPECT_EQ(base64_decode("not base64!"), std::nullopt);
  EXPECT_EQ(sha256_hex("abc").substr(0, 16), "ba7816bf8f01cfea");
}

TEST(Secrets, AreMaskedInTreesAndScrubbedFromText) {
  const Value secret = Value::map({{"user", "app"}, {"password", sensitive("hunter\"2x")}});
  EXPECT_EQ(to_json(masked(secret)), R"json({"password":"(sensitive)","user":"app"})json");
  Scrubber scrubber;
  scrubber.learn(secret);
  EXPECT_EQ(scrubber.scrub(R"(app hunter"2x hunter\"2x )" + base64_encode("hunter\"2x")),
            "app (sensitive) (sensitive) (sensitive)");
}

TEST(Secrets, OfSeveralLinesAreScrubbedLineByLine) {
  Scrubber scrubber;
  scrubber.learn(sensitive("{\n  first secret line\n  second secret line\n}"));
  EXPECT_EQ(scrubber.scrub("{ first secret line second secret line }"), "{ (sensitive) (sensitive) }");
}

TEST(Secrets, APathEndsWhereItEntersASensitiveMap) {
  const Value open = Value::map({{"key", sensitive("x")}});
  const Value root = Value::map({{"data", sensitive(open)}, {"open", open}, {"list", Value::list({sensitive(open)})}});
  EXPECT_EQ(shown_path("data.gone", root), "data.(sensitive)");
  EXPECT_EQ(shown_path("list[0].key", root), "list[0].(sensitive)");
  for (const char* path : {"data", "open.key", "database.key"}) EXPECT_EQ(shown_path(path, root), path);
}

TEST(Clock, ReadsDurationsWithUnits) {
  EXPECT_EQ(parse_duration("1h30m"), Duration(5'400'000));
  EXPECT_EQ(parse_duration("250ms"), Duration(250));
  for (const char* text : {"", "30", "-1s", "1d", "nans"}) EXPECT_EQ(parse_duration(text), std::nullopt) << text;
}

TEST(Files, APrivateFileAndItsFoldersAreTheOwnersAlone) {
  const ScratchFolder scratch;
  const std::filesystem::path file = scratch.path() / "a" / "b";
  write_private_file(file, "text");
  EXPECT_EQ(read_file(file), "text");
  EXPECT_EQ(static_cast<int>(std::filesystem::status(file).permissions()), 0600);
  EXPECT_EQ(static_cast<int>(std::filesystem::status(file.parent_path()).permissions()), 0700);
}

TEST(Workers, RunEveryTaskAndPassOnAFailure) {
  std::atomic<int> count = 0;
  {
    Workers workers(3);
    for (int task = 0; task < 100; ++task) workers.submit([&] { ++count; });
  }
  EXPECT_EQ(count, 100);
  const auto fail_one = [](std::size_t index) {
    if (index == 7) fail(ErrorKind::terminal, "seven");
  };
  EXPECT_EQ(thrown_by([&] { parallel_for(20, 4, fail_one); }), "seven");
}

}  // namespace
}  // namespace graft
