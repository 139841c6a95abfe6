#include "ledger/bucket_store.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/error.h"
#include "ledger/bucket_lock.h"
#include "model/stack.h"

namespace graft::ledger {
namespace {

// An ETag follows the bytes, so a head begins with a line that is new for each write.
constexpr std::string_view stamp_lead = "graft stamp ";
// Stands in a head's place while there is no ledger. So where there are segments there is a head, or it was lost.
constexpr std::string_view vacant_head = "vacant\n";
constexpr std::string_view segment_ending = ".segment";

class BucketStore final : public Store {
 public:
  BucketStore(std::shared_ptr<Bucket> bucket, std::string stack, Time& time)
      : bucket_(std::move(bucket)), stack_(std::move(stack)), time_(time) {}
  BucketStore(const BucketStore&) = delete;
  BucketStore& operator=(const BucketStore&) = delete;

  ~BucketStore() override {
    if (!has_vacated_) return;
    Diagnostics().attempt({}, [&] {
      if (!list_segments().empty()) return;
      check_hold();
      bucket_->remove(key_of("head"), etag_);
    });
  }

  std::string location() const override { return bucket_->location(stack_); }

  void lock(Clock::time_point deadline, const std::function<void(const std::string&)>& waiting) override {
    lock_.emplace(*bucket_, key_of("lock"), time_, deadline, waiting);
    if (!lock_->took_over()) return;
    // The old holder may have a write on its way. Once the head has moved, that one is refused.
    while (!replace_head(read_head().value_or(std::string(vacant_head)))) {
      if (time_.now() >= deadline) fail_fenced();
    }
  }

  void check_hold() override {
    if (lock_ && !lock_->is_held()) fail_fenced();
  }

  std::optional<std::string> read_head() override {
    std::optional<Bucket::Object> head = bucket_->get(key_of("head"));
    if (!head && !stack_.starts_with('.') && !list_segments().empty()) {
      head = bucket_->get(key_of("head"));  // a first writer may have come between the two
      if (!head) {
        fail(ErrorKind::terminal, fmt::format("the ledger in {} is damaged: it has segments and no head", location()),
             "restore the head's last version; to start afresh, remove the segments");
      }
    }
    etag_ = head ? head->etag : "";
    if (!head) return std::nullopt;
    if (head->bytes.starts_with(stamp_lead)) head->bytes.erase(0, head->bytes.find('\n') + 1);
    return head->bytes == vacant_head ? std::nullopt : std::optional(std::move(head->bytes));
  }

  void swap_head(std::string_view bytes) override {
    if (!replace_head(bytes)) fail_fenced();
    has_vacated_ = bytes == vacant_head;
  }

  void remove_head() override { swap_head(vacant_head); }

  std::optional<std::string> read_segment(const std::string& name) override {
    std::optional<Bucket::Object> segment = bucket_->get(segment_key_of(name));
    return segment ? std::optional(std::move(segment->bytes)) : std::nullopt;
  }

  void write_segment(const std::string& name, std::string_view bytes) override {
    if (etag_.empty()) swap_head(vacant_head);
    check_hold();
    if (bucket_->put_unique(segment_key_of(name), bytes, "")) return;
    fail(ErrorKind::terminal, fmt::format("{} exists, with other content", bucket_->location(segment_key_of(name))));
  }

  void remove_segment(const std::string& name) override {
    check_hold();
    bucket_->remove(segment_key_of(name), "");
  }

  std::vector<std::string> list_segments() override {
    std::vector<std::string> names;
    for (const std::string& name : bucket_->list(key_of(""))) {
      if (name.ends_with(segment_ending)) names.push_back(name.substr(0, name.size() - segment_ending.size()));
    }
    return names;
  }

  StackName stack() const override { return {stack_}; }
  std::shared_ptr<Store> beside(const StackName& other) const override {
    return bucket_store(bucket_, other.name, time_);
  }

  std::vector<StackName> stacks() const override {
    const auto is_of_a_ledger = [](const std::string& name) {
      return name == "head" || name.ends_with(segment_ending);
    };
    std::vector<StackName> names;
    for (const std::string& name : bucket_->list("")) {
      if (name.starts_with('.') || !name.ends_with('/')) continue;
      if (std::ranges::any_of(bucket_->list(name), is_of_a_ledger)) names.push_back({name.substr(0, name.size() - 1)});
    }
    return names;
  }

  // With no lock, a head is only vacated: a store that ignores a delete's precondition would drop another's write.
  void update_head(const std::function<Bytes(const Bytes&)>& edit) override {
    constexpr int most_attempts = 60;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
      const std::optional<std::string> found = read_head();
      const std::optional<std::string> edited = edit(found);
      if (edited == found || replace_head(edited.value_or(std::string(vacant_head)))) return;
      time_.sleep_for(backoff(attempt, Duration(20), Duration(1000)));
    }
    fail(ErrorKind::transient, fmt::format("other writers keep changing the ledger in {}", location()));
  }

 private:
  std::string key_of(std::string_view name) const { return fmt::format("{}/{}", stack_, name); }
  std::string segment_key_of(const std::string& name) const { return key_of(name + std::string(segment_ending)); }

  [[noreturn]] void fail_fenced() const {
    fail(ErrorKind::terminal, fmt::format("another writer has taken over the ledger in {}", location()), "run again");
  }

  // The compare-and-swap. False if the head is no longer the one that this store last saw.
  bool replace_head(std::string_view bytes) {
    check_hold();
    const std::string stamped = fmt::format("{}{}\n{}", stamp_lead, random_hex(16), bytes);
    std::optional<std::string> etag = bucket_->put_unique(key_of("head"), stamped, etag_);
    if (!etag) return false;
    etag_ = std::move(*etag);
    return true;
  }

  std::shared_ptr<Bucket> bucket_;
  std::string stack_;
  Time& time_;
  std::optional<BucketLock> lock_;
  std::string etag_;  // of the head as last read or written; empty if there was none
  bool has_vacated_ = false;
};

}  // namespace

std::shared_ptr<Store> bucket_store(std::shared_ptr<Bucket> bucket, const std::string& stack, Time& time) {
  return std::make_shared<BucketStore>(std::move(bucket), stack, time);
}

}  // namespace graft::ledger
