#include "ledger/bucket_store.h"

#include <gmock/gmock.h>

#include <map>

#include "core/encoding.h"
#include "core/files.h"
#include "core/mutex.h"
#include "ledger/bucket_lock.h"
#include "ledger/copy.h"
#include "ledger/file_store.h"
#include "ledger/stored_ledger.h"
#include "manual_time.h"
#include "thrown.h"

namespace graft::ledger {
namespace {

using testing::HasSubstr;

// As in S3, an ETag follows the bytes. It tells no ages, so a waiter has only its own clock.
class MemoryBucket final : public Bucket {
 public:
  std::map<std::string, std::string> objects;
  bool loses_replies = false;
  bool ignores_if_match = false;
  int reads = 0;

  std::string location(const std::string& key) const override { return "memory/" + key; }

  std::optional<Object> get(const std::string& key) override {
    const Lock lock(mutex_);
    ++reads;
    return objects.contains(key) ? std::optional(Object{objects[key], etag_of(key)}) : std::nullopt;
  }
  std::optional<std::string> put(const std::string& key, std::string_view bytes, const std::string& etag) override {
    const Lock lock(mutex_);
    if (etag != etag_of(key) && !(ignores_if_match && !etag.empty())) return std::nullopt;
    objects[key] = bytes;
    return loses_replies ? std::nullopt : std::optional(etag_of(key));
  }
  void remove(const std::string& key, const std::string& etag) override {
    const Lock lock(mutex_);
    if (etag.empty() || etag == etag_of(key)) objects.erase(key);
  }
  std::vector<std::string> list(const std::string& folder) override {
    const Lock lock(mutex_);
    ++reads;
    std::vector<std::string> names;
    for (const auto& [key, bytes] : objects) {
      if (!key.starts_with(folder)) continue;
      const std::string rest = key.substr(folder.size());
      const std::string name = rest.substr(0, std::min(rest.find('/'), rest.size()) + 1);
      if (names.empty() || names.back() != name) names.push_back(name);
    }
    return names;
  }

 private:
  std::string etag_of(const std::string& key) { return objects.contains(key) ? sha256_hex(objects[key]) : ""; }

  Mutex mutex_;
};

class InBucket : public testing::Test {
 protected:
  std::shared_ptr<Store> locked(Time& its_time, Duration patience = std::chrono::minutes(1)) {
    auto store = bucket_store(bucket, "net", its_time);
    store->lock(its_time.now() + patience, [](const std::string&) {});
    return store;
  }
  std::unique_ptr<Ledger> writer() { return open(locked(time)); }
  std::unique_ptr<Ledger> reader() { return open(bucket_store(bucket, "net", time)); }

  static void add(Ledger& ledger, int from, int to) {
    for (int number = from; number < to; ++number) {
      ledger.put(std::make_shared<const Record>(Record{.slot = std::to_string(number), .id = "r"}));
    }
    ledger.commit();
  }

  std::shared_ptr<MemoryBucket> bucket = std::make_shared<MemoryBucket>();
  ManualTime time;
};

TEST_F(InBucket, ALargeLedgerIsReadInFewRequestsAndLeavesNothingBehind) {
  for (int from = 0; from < 2000; from += 100) add(*writer(), from, from + 100);
  bucket->reads = 0;
  EXPECT_EQ(reader()->records().size(), 2000U);
  EXPECT_LE(bucket->reads, 6);
  {
    const auto ledger = writer();
    for (const auto& record : ledger->records()) ledger->erase(record->slot);
    ledger->commit();
  }
  EXPECT_THAT(bucket->objects, testing::IsEmpty());
}

TEST_F(InBucket, AWriteWhoseReplyIsLostCounts) {
  bucket->loses_replies = true;
  add(*writer(), 0, 100);
  add(*writer(), 100, 101);
  EXPECT_EQ(reader()->records().size(), 101U);
  EXPECT_EQ(time.elapsed(), Duration::zero());
}

TEST_F(InBucket, ASecondWriterWaitsAndNamesTheFirst) {
  const auto first = writer();
  EXPECT_THAT(thrown_by([&] { locked(time, BucketLock::term / 3); }), testing::ContainsRegex("timed out.*graft on"));
  add(*first, 0, 1);
}

TEST_F(InBucket, AWriterThatHasLostItsHoldWritesNothingMore) {
  for (const int earlier : {0, 1}) {
    for (const bool knows_of_its_pause : {true, false}) {
      bucket->objects.clear();
      add(*writer(), 0, earlier);
      ManualTime own_time;
      const auto paused = open(locked(knows_of_its_pause ? time : own_time));
      const auto successor = writer();
      if (knows_of_its_pause) {
        EXPECT_THAT(thrown_by([&] { paused->commit_through(0); }), HasSubstr("taken over"));
      }
      EXPECT_THAT(thrown_by([&] { add(*paused, 10, 11); }), HasSubstr("taken over"));
      add(*successor, 20, 22);
      EXPECT_EQ(reader()->records().size(), earlier + 2U);
    }
  }
}

TEST_F(InBucket, AStoreThatIgnoresAPreconditionIsRefused) {
  bucket->ignores_if_match = true;
  EXPECT_THAT(thrown_by([&] { writer(); }), HasSubstr("ignores If-Match"));
  EXPECT_THAT(bucket->objects, testing::IsEmpty());
}

TEST_F(InBucket, DamageIsNeverAnEmptyLedger) {
  add(*writer(), 0, 100);
  const std::string head = bucket->objects["net/head"];
  for (std::size_t size = 0; size < head.size(); ++size) {
    bucket->objects["net/head"] = head.substr(0, size);
    EXPECT_THAT(thrown_by([&] { reader(); }), testing::ContainsRegex("ledger.*damaged")) << size;
  }
  bucket->objects.erase("net/head");
  EXPECT_THAT(thrown_by([&] { reader(); }), HasSubstr("no head"));
}

TEST_F(InBucket, AnEditOfASharedHeadIsMadeAgainOverAnothers) {
  add(*writer(), 0, 1);
  const auto own = bucket_store(bucket, "net", time);
  bool has_raced = false;
  own->beside({".shared/a"})->update_head([&](const Store::Bytes& found) {
    if (!std::exchange(has_raced, true)) own->beside({".shared/a"})->update_head([](const auto&) { return "theirs"; });
    return found.value_or("") + " ours";
  });
  EXPECT_EQ(own->beside({".shared/a"})->read_head(), "theirs ours");
  bucket->objects["plans/1"] = "no ledger";
  EXPECT_EQ(own->stacks(), std::vector<StackName>{{"net"}});
}

TEST_F(InBucket, ACopyIsWholeAndOverwritesNothing) {
  const ScratchFolder folder;
  add(*open(file_store(folder.path(), "net")), 0, 100);
  copy_ledger(file_store(folder.path(), "net"), locked(time));
  add(*writer(), 100, 101);
  EXPECT_THAT(thrown_by([&] { copy_ledger(file_store(folder.path(), "net"), locked(time)); }), HasSubstr("already"));
  EXPECT_EQ(reader()->records().size(), 101U);
}

}  // namespace
}  // namespace graft::ledger
