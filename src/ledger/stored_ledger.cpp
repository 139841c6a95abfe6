#include "ledger/stored_ledger.h"

#include <algorithm>
#include <atomic>
#include <set>

#include "core/encoding.h"
#include "core/error.h"
#include "core/hash_table.h"
#include "core/mutex.h"
#include "core/secrets.h"
#include "ledger/codec.h"
#include "ledger/upgrade.h"

namespace graft::ledger {
namespace {

// The newest revisions ride in the head, so a small stack is one file or Secret, and a commit is one write.
constexpr std::size_t most_head_revisions = 48;
constexpr std::size_t most_head_bytes = 64 << 10;
constexpr int read_attempts = 5;

using Slots = std::set<std::string>;
using Records = HashMap<std::string, std::shared_ptr<const Record>>;

struct Segment {
  std::string name;
  std::vector<std::string> slots;
};

// What is durable. Only the committing thread touches it.
struct Stored {
  bool exists = false;
  bool is_outdated = false;  // its pages have an older format
  Records records;
  Value outputs;
  std::vector<Segment> segments;
  Slots in_head;
};

void apply_revisions(const std::vector<Revision>& revisions, Records& records) {
  for (const Revision& revision : revisions) {
    if (revision.record) {
      records[revision.slot] = revision.record;
    } else {
      records.erase(revision.slot);
    }
  }
}

// Nothing if a segment is missing.
std::optional<Stored> read_pages(Store& store, const std::string& head_bytes) {
  const std::string what = "the ledger in " + store.location();
  const Page head = decode(head_bytes, what);
  Stored stored{.exists = true, .outputs = head.outputs};
  for (const std::string& name : head.segments) {
    const std::optional<std::string> bytes = store.read_segment(name);
    if (!bytes) return std::nullopt;
    const Page page = decode(*bytes, fmt::format("segment {} of {}", name, what));
    apply_revisions(page.revisions, stored.records);
    Segment& segment = stored.segments.emplace_back(Segment{name, {}});
    for (const Revision& revision : page.revisions) segment.slots.push_back(revision.slot);
  }
  apply_revisions(head.revisions, stored.records);
  for (const Revision& revision : head.revisions) stored.in_head.insert(revision.slot);
  if (head.format == format_version) return stored;
  // Every record is written anew by the first commit, so a ledger never holds pages of two formats.
  std::vector<Revision> upgraded;
  for (const auto& [slot, record] : stored.records) upgrade_from_format_1(*record, upgraded);
  apply_revisions(upgraded, stored.records);
  for (const Revision& revision : upgraded) stored.in_head.insert(revision.slot);
  stored.is_outdated = true;
  return stored;
}

// A reader holds no lock, so a writer may merge segments away under it; then the head has changed too.
Stored read_stored(Store& store) {
  std::optional<std::string> head = store.read_head();
  for (int attempt = 0; head && attempt < read_attempts; ++attempt) {
    if (std::optional<Stored> stored = read_pages(store, *head)) return std::move(*stored);
    std::optional<std::string> again = store.read_head();
    if (again == head) break;
    head = std::move(again);
  }
  if (!head) return {};
  fail(ErrorKind::terminal, fmt::format("the ledger in {} is damaged: a segment is missing", store.location()));
}

class StoredLedger final : public Ledger {
 public:
  explicit StoredLedger(std::shared_ptr<Store> store)
      : store_(std::move(store)),
        stored_(read_stored(*store_)),
        is_new_(!stored_.exists),
        records_(stored_.records),
        outputs_(stored_.outputs) {}

  bool is_new() const override { return is_new_; }

  std::vector<std::shared_ptr<const Record>> records() const override {
    std::vector<std::shared_ptr<const Record>> all;
    {
      const Lock lock(mutex_);
      all.reserve(records_.size());
      for (const auto& [slot, record] : records_) all.push_back(record);
    }
    std::sort(all.begin(), all.end(), [](const auto& left, const auto& right) { return left->slot < right->slot; });
    return all;
  }

  Value outputs() const override {
    const Lock lock(mutex_);
    return outputs_;
  }

  Ticket put(std::shared_ptr<const Record> record) override {
    const Lock lock(mutex_);
    std::shared_ptr<const Record>& held = records_[record->slot];
    if (held && *held == *record) return staged_;
    changed_.insert(record->slot);
    held = std::move(record);
    return ++staged_;
  }

  Ticket erase(const std::string& slot) override {
    const Lock lock(mutex_);
    if (records_.erase(slot) == 0) return staged_;
    changed_.insert(slot);
    return ++staged_;
  }

  Ticket set_outputs(Value outputs) override {
    const Lock lock(mutex_);
    if (outputs.size() == 0) outputs = Value();
    if (outputs == outputs_ && masked(outputs) == masked(outputs_)) return staged_;
    outputs_ = std::move(outputs);
    return ++staged_;
  }

  void commit_through(Ticket ticket) override {
    store_->check_hold();  // an intent that is durable already is about to be carried out
    if (durable_ >= ticket) return;
    const Lock committing(commit_mutex_);
    if (durable_ >= ticket) return;  // the commit that this one waited for took it along
    const Ticket taken = take_changes();
    try {
      write();
    } catch (const Failure& failure) {
      fail(ErrorKind::terminal, "cannot write the ledger: " + failure.error().message, failure.error().hint);
    }
    durable_ = taken;
  }

  void commit() override { commit_through(staged_); }

 private:
  // They stay in `in_head` until a write succeeds, so a failed commit loses nothing.
  Ticket take_changes() ABSL_EXCLUSIVE_LOCKS_REQUIRED(commit_mutex_) {
    const Lock lock(mutex_);
    for (const std::string& slot : changed_) {
      if (const auto found = records_.find(slot); found != records_.end()) {
        stored_.records[slot] = found->second;
      } else {
        stored_.records.erase(slot);
      }
    }
    stored_.in_head.merge(changed_);
    changed_.clear();
    stored_.outputs = outputs_;
    return staged_;
  }

  std::vector<Revision> revisions_of(const Slots& slots, bool with_erasures) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(commit_mutex_) {
    std::vector<Revision> revisions;
    for (const std::string& slot : slots) {
      const auto found = stored_.records.find(slot);
      if (found != stored_.records.end()) {
        revisions.push_back({slot, found->second});
      } else if (with_erasures) {
        revisions.push_back({slot, nullptr});
      }
    }
    return revisions;
  }

  Page head_over(std::size_t segments) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(commit_mutex_) {
    Page head{.outputs = stored_.outputs};
    for (std::size_t index = 0; index < segments; ++index) head.segments.push_back(stored_.segments[index].name);
    return head;
  }

  void write() ABSL_EXCLUSIVE_LOCKS_REQUIRED(commit_mutex_) {
    if (stored_.records.empty() && stored_.outputs.is_null()) {
      const auto listed = stored_.segments.empty() ? std::vector<std::string>() : store_->list_segments();
      if (stored_.exists) store_->remove_head();
      stored_ = {};
      sweep(listed);
      return;
    }
    if ((!stored_.is_outdated || stored_.segments.empty()) && stored_.in_head.size() <= most_head_revisions) {
      Page head = head_over(stored_.segments.size());
      head.revisions = revisions_of(stored_.in_head, !stored_.segments.empty());
      if (const std::string bytes = encode(head); bytes.size() <= most_head_bytes || head.revisions.empty()) {
        store_->swap_head(bytes);
        stored_.exists = true;
        return;
      }
    }
    write_segment();
  }

  // Merges like a binary counter: there are log n segments, and a record is rewritten log n times.
  void write_segment() ABSL_EXCLUSIVE_LOCKS_REQUIRED(commit_mutex_) {
    Slots slots = stored_.in_head;
    std::size_t kept = stored_.segments.size();
    for (; kept > 0 && (stored_.is_outdated || stored_.segments[kept - 1].slots.size() < 2 * slots.size()); --kept) {
      slots.insert(stored_.segments[kept - 1].slots.begin(), stored_.segments[kept - 1].slots.end());
    }
    const Page page{.revisions = revisions_of(slots, kept > 0)};
    Segment segment{random_hex(16), {}};
    for (const Revision& revision : page.revisions) segment.slots.push_back(revision.slot);
    store_->write_segment(segment.name, encode(page));

    Page head = head_over(kept);
    head.segments.push_back(segment.name);
    const auto listed = kept < stored_.segments.size() ? store_->list_segments() : std::vector<std::string>();
    store_->swap_head(encode(head));
    stored_.exists = true;
    stored_.is_outdated = false;
    stored_.in_head.clear();
    stored_.segments.resize(kept);
    stored_.segments.push_back(std::move(segment));
    sweep(listed);
  }

  // Removes the segments that the head does not name, those that a crash left behind too.
  // They are listed before the head is swapped, so a writer that pauses here cannot remove a successor's.
  void sweep(const std::vector<std::string>& listed) ABSL_EXCLUSIVE_LOCKS_REQUIRED(commit_mutex_) {
    try {
      for (const std::string& name : listed) {
        const bool named = std::ranges::count(stored_.segments, name, &Segment::name) != 0;
        if (!named) store_->remove_segment(name);
      }
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the commit stands, and the next sweep tries again
    }
  }

  std::shared_ptr<Store> store_;
  Mutex commit_mutex_;
  Stored stored_ ABSL_GUARDED_BY(commit_mutex_);
  bool is_new_;
  std::atomic<Ticket> durable_ = 0;

  mutable Mutex mutex_;
  Records records_ ABSL_GUARDED_BY(mutex_);
  Value outputs_ ABSL_GUARDED_BY(mutex_);
  Slots changed_ ABSL_GUARDED_BY(mutex_);
  std::atomic<Ticket> staged_ = 0;
};

}  // namespace

std::unique_ptr<Ledger> open(std::shared_ptr<Store> store) { return std::make_unique<StoredLedger>(std::move(store)); }

}  // namespace graft::ledger
