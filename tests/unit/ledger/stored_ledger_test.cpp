#include "ledger/stored_ledger.h"

#include <gmock/gmock.h>

#include <atomic>
#include <map>
#include <random>

#include "core/files.h"
#include "core/json_writer.h"
#include "core/secrets.h"
#include "core/workers.h"
#include "input/yaml.h"
#include "ledger/codec.h"
#include "ledger/file_store.h"
#include "memory_store.h"
#include "thrown.h"

namespace graft::ledger {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// One stack's store, which can stop dead at any write.
struct CountingStore {
  CountingStore() {
    shared->around_write = [this](const StackName&, const std::function<void()>& write) {
      if (writes_left == 0) fail(ErrorKind::terminal, "crashed");
      if (writes_left > 0) --writes_left;
      write();
    };
  }

  std::shared_ptr<MemoryFiles> shared = std::make_shared<MemoryFiles>();
  std::map<std::string, std::string>& files = shared->files;
  std::atomic<int> writes_left = -1;
};

std::unique_ptr<Ledger> open(const std::shared_ptr<CountingStore>& store) {
  return ledger::open(std::make_shared<MemoryStore>(store->shared, StackName{"s"}));
}
using ledger::open;

std::shared_ptr<const Record> plain_record(const std::string& slot, const std::string& uid) {
  return std::make_shared<const Record>(Record{.slot = slot, .id = slot, .uid = uid});
}

using Uids = std::map<std::string, std::string>;
Uids uids_in(const Ledger& ledger) {
  Uids uids;
  for (const auto& record : ledger.records()) uids[record->slot] = record->uid;
  return uids;
}

// Every field of format 1 is set. tests/fixtures/ledger-1 holds this record.
Record full_record() {
  return {.slot = "vpc",
          .id = "net/renamed",
          .parents = {"net"},
          .row = "net",
          .depends_on = {"ipam"},
          .kind = ResourceKind::provider,
          .type = "aws_vpc",
          .target = Value::map({{"provider", "aws"}}),
          .place = {"aws/1/us-east-1", "aws 1 us-east-1"},
          .address = "aws_vpc/x",
          .uid = "vpc-1",
          .label = "aws_vpc vpc-1",
          .origin = Origin::created,
          .lifecycle = {.create = Create::once,
                        .update = false,
                        .on_delete = Teardown::release,
                        .adopt = false,
                        .replace = Replace::always,
                        .conflict = OnConflict::take,
                        .initial = {"a.b"},
                        .exclusive_tags = true,
                        .cascade = true},
          .holds_data = true,
          .created_at = 1'800'000'000,
          .revision = "7",
          .salt = "salt",
          .entries = {{"tags.a", "w", "p", Value("")}, {"tags.b", "w", "", sensitive("old")}, {"tags.c", "w"}},
          .intent = Intent{Operation::update, "token"},
          .memo = Value::map({{"a.b", Value::list({1, sensitive("key")})}})};
}

void expect_full_record(const Ledger& ledger, const Record& expected = full_record()) {
  const auto record = ledger.records().back();
  EXPECT_TRUE(*record == expected);
  EXPECT_EQ(to_json(masked(record->memo["a.b"])), R"json([1,"(sensitive)"])json");
  EXPECT_TRUE(record->entries.at(1).displaced->sensitive());
  EXPECT_EQ(to_json(masked(ledger.outputs())), R"json({"id":"vpc-1","token":"(sensitive)"})json");
  EXPECT_EQ(ledger.records().size(), 100);
}

TEST(Ledger, KeepsEveryFieldAndMark) {
  const ScratchFolder scratch;
  const auto ledger = open(file_store(scratch.path(), "s"));
  for (int index = 0; index < 100; ++index) ledger->put(plain_record(fmt::format("r{}", index), "uid"));
  ledger->commit();
  ledger->erase("r0");
  ledger->put(std::make_shared<const Record>(full_record()));
  ledger->set_outputs(Value::map({{"id", "vpc-1"}, {"token", sensitive("secret")}}));
  ledger->commit();
  expect_full_record(*open(file_store(scratch.path(), "s")));
}

TEST(Ledger, KeepsWhatFormatTwoAdded) {
  Record record = full_record();
  record.aliases = {"arn"};
  record.predecessors = {"old:vpc"};
  record.lifecycle.restores = record.lifecycle.takeover = record.is_confined = record.is_superseded = true;
  record.lifecycle.exclusive = {"policy"};
  record.made_in = 3;
  record.fields = {{"size", "w", "p", Value(2)}};
  record.claims = {{"ingress", "digest", "alias"}};
  const Page page = decode(encode({.updates = {{"vpc", std::make_shared<const Record>(record)}}}), "it");
  EXPECT_TRUE(*page.updates.at(0).record == record);
}

// The fixture is never regenerated: every later release has to open it. Its record shows no key and no marker.
TEST(Ledger, OpensFormatOne) {
  Record upgraded = full_record();
  upgraded.origin = Origin::unproven;
  upgraded.memo.edit("shared").set("writtenWhole", true);
  expect_full_record(*open(file_store("tests/fixtures", "ledger-1")), upgraded);
}

// The two formats differ in what a record may hold, so the old one is written by relabelling.
void relabel_as_format_one(CountingStore& store) {
  for (auto& [name, bytes] : store.files) bytes.replace(0, bytes.find('\n'), "graft ledger 1");
}

TEST(Ledger, FormatOneKeepsOnlyTheOriginsThatItHadProofOf) {
  const auto store = std::make_shared<CountingStore>();
  const auto old = open(store);
  const auto add = [&](const std::string& slot, ResourceKind kind, const std::string& type, const std::string& memo) {
    old->put(std::make_shared<const Record>(Record{.slot = slot,
                                                   .id = slot,
                                                   .kind = kind,
                                                   .type = type,
                                                   .origin = Origin::created,
                                                   .memo = input::parse_yaml(memo)}));
  };
  add("keyed", ResourceKind::provider, "aws_iam_role", "{key: {name: a}}");
  add("marked", ResourceKind::provider, "aws_efs_file_system", "{marked: true}");
  add("put", ResourceKind::provider, "aws_cloudwatch_event_rule", "{key: {name: a}}");
  add("value", ResourceKind::provider, "random_id", "{}");
  add("object", ResourceKind::kubernetes, "", "{}");
  add("m", ResourceKind::module, "", R"({parts: {
      a: {type: aws_subnet, uid: "1", created: true},
      b: {type: aws_sns_topic_subscription, uid: "2", created: true},
      c: {type: aws_vpc, uid: "3", entries: {tags.team: {written: w, displaced: old}}}}})");
  for (int index = 0; index < 100; ++index) old->put(plain_record(fmt::format("z{}", index), "uid"));
  old->commit();
  relabel_as_format_one(*store);

  const auto origins = [&] {
    std::string text;
    for (const auto& record : open(store)->records()) {
      if (record->slot < "z") text += fmt::format("{}={} ", record->slot, name_of(record->origin));
      if (record->slot == "m/c") text += record->entries.at(0).displaced->str() + " ";
    }
    return text;
  };
  const std::string expected =
      "keyed=created m=created m/a=created m/b=unproven m/c=adopted old marked=created object=created put=unproven "
      "value=created ";
  EXPECT_EQ(origins(), expected);
  const auto upgraded = open(store);
  upgraded->erase("z0");
  upgraded->commit();
  for (const auto& [name, bytes] : store->files) EXPECT_THAT(bytes, testing::StartsWith("graft ledger 2"));
  EXPECT_EQ(origins(), expected);
}

TEST(Ledger, WritesNothingWhenNothingChanges) {
  const auto store = std::make_shared<CountingStore>();
  const auto ledger = open(store);
  ledger->commit();
  EXPECT_TRUE(store->files.empty());
  ledger->put(plain_record("a", "1"));
  ledger->commit();
  store->writes_left = 0;
  ledger->put(plain_record("a", "1"));
  ledger->erase("b");
  ledger->set_outputs(Value::map());
  EXPECT_NO_THROW(ledger->commit());
}

TEST(Ledger, ACrashAtAnyWriteLeavesTheLastCommit) {
  for (int crash_at = 0; crash_at < 60; ++crash_at) {
    const auto store = std::make_shared<CountingStore>();
    store->writes_left = crash_at;
    const auto ledger = open(store);
    std::minstd_rand random(1);
    Uids committed;
    const auto commit_rounds = [&] {
      for (int round = 0;; ++round) {
        for (auto changes = random() % 70; changes > 0; --changes) {
          const std::string slot = std::to_string(random() % 200);
          random() % 4 == 0 ? ledger->erase(slot) : ledger->put(plain_record(slot, std::to_string(round)));
        }
        ledger->commit();
        committed = uids_in(*ledger);
      }
    };
    EXPECT_EQ(thrown_by(commit_rounds), "cannot write the ledger: crashed");
    EXPECT_EQ(uids_in(*open(store)), committed) << crash_at;
    store->writes_left = -1;
    ledger->commit();
    EXPECT_EQ(uids_in(*open(store)), uids_in(*ledger)) << crash_at;
  }
}

TEST(Ledger, WritesGrowWithTheChangesAndNotWithTheLedger) {
  const auto bytes_for = [](int count) {
    const auto store = std::make_shared<CountingStore>();
    const auto ledger = open(store);
    for (int index = 0; index < count; ++index)
      ledger->commit_through(ledger->put(plain_record(std::to_string(index), "u")));
    EXPECT_LE(store->files.size(), 8);
    return store->shared->bytes_written;
  };
  EXPECT_LE(bytes_for(2000), 12 * bytes_for(200));
}

TEST(Ledger, ThreadsShareCommits) {
  const auto store = std::make_shared<CountingStore>();
  const auto ledger = open(store);
  parallel_for(300, 8, [&](std::size_t index) {
    ledger->commit_through(ledger->put(plain_record(std::to_string(index), "u")));
  });
  EXPECT_EQ(open(store)->records().size(), 300);
  for (const auto& record : ledger->records()) ledger->erase(record->slot);
  ledger->commit();
  EXPECT_TRUE(store->files.empty());
}

TEST(Ledger, DamageIsAnErrorAndNeverAnEmptyLedger) {
  const std::string whole = encode({.updates = {{"a", plain_record("a", "1")}}});
  const auto open_with = [](const std::string& head) {
    const auto store = std::make_shared<CountingStore>();
    store->files["s:HEAD"] = head;
    return thrown_by([&] { open(store); });
  };
  for (std::size_t length = 0; length < whole.size(); ++length) {
    EXPECT_THAT(open_with(whole.substr(0, length)), HasSubstr("the ledger in memory is damaged")) << length;
  }
  EXPECT_THAT(open_with(encode({.segments = {"lost"}})), HasSubstr("a segment is missing"));
  EXPECT_THAT(open_with(encode({.segments = {"../x"}})), HasSubstr("is damaged"));
  EXPECT_THAT(open_with("graft ledger 3\n"), AllOf(HasSubstr("has format 3"), HasSubstr("a newer graft")));
}

TEST(FileStore, HasOneWriterAtATime) {
  const ScratchFolder scratch;
  auto first = file_store(scratch.path(), "s");
  const auto second = file_store(scratch.path(), "s");
  const auto lock_second = [&] { second->lock(Clock::now(), [](const std::string&) {}); };
  first->lock(Clock::now(), {});
  EXPECT_THAT(thrown_by(lock_second), HasSubstr("another graft holds it"));
  first->swap_head("first");
  first.reset();
  EXPECT_EQ(thrown_by(lock_second), "nothing");
  EXPECT_THAT(thrown_by([&] { second->swap_head("blind"); }), HasSubstr("another writer"));
}

}  // namespace
}  // namespace graft::ledger
