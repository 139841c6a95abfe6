#include "ledger/cluster_store.h"

#include <map>

#include "core/encoding.h"
#include "ledger/lease_lock.h"
#include "ledger/ledger_objects.h"

namespace graft::ledger {
namespace {

constexpr int most_collisions = 60;
constexpr std::size_t chunk_size = 768 << 10;           // a Secret holds 1 MiB
constexpr const char* stamp_key = "graft.dev/write";    // random for each write, to know it again after a lost reply
constexpr const char* vacant_key = "graft.dev/vacant";  // on a head that only fences, and holds no ledger yet
constexpr const char* chunks_key = "graft.dev/chunks";
constexpr const char* segment_key = "graft.dev/segment";

const std::string& annotation_of(const Value& secret, const char* key) {
  return secret["metadata"]["annotations"][key].str();
}

class ClusterStore final : public Store {
 public:
  explicit ClusterStore(LedgerObjects objects) : objects_(std::move(objects)) {}

  std::string location() const override { return objects_.location(); }

  void lock(Clock::time_point deadline, const std::function<void(const std::string&)>& waiting) override {
    explaining("lock", [&] {
      lock_.emplace(objects_, deadline, waiting);
      if (!lock_->took_over()) return;
      // The old holder may still be writing. Once the head has moved, it cannot.
      do {
        head_ = fetch(objects_.name());
      } while (!head_.is_null() && !replace_head(head_));
    });
  }

  std::optional<std::string> read_head() override {
    explaining("read", [&] { head_ = fetch(objects_.name()); });
    if (head_.is_null() || !annotation_of(head_, vacant_key).empty()) return std::nullopt;
    return bytes_of(head_);
  }

  void swap_head(std::string_view bytes) override {
    if (!replace_head(secret_with(objects_.name(), bytes))) fail_fenced();
  }

  void remove_head() override {
    if (head_.is_null()) return;
    if (!drop_head()) fail_fenced();
    head_ = Value();
    has_moved_head_ = false;
  }

  std::optional<std::string> read_segment(const std::string& name) override {
    std::string bytes;
    for (std::size_t index = 0, count = 1; index < count; ++index) {
      Value chunk;
      explaining("read", [&] { chunk = fetch(chunk_name(name, index)); });
      if (chunk.is_null()) return std::nullopt;
      count = std::strtoul(annotation_of(chunk, chunks_key).c_str(), nullptr, 10);
      bytes += bytes_of(chunk);
    }
    return bytes;
  }

  void write_segment(const std::string& name, std::string_view bytes) override {
    if (!has_moved_head_) fence();
    const std::size_t count = bytes.size() / chunk_size + 1;
    for (std::size_t index = 0; index < count; ++index) {
      Value chunk = secret_with(chunk_name(name, index), bytes.substr(index * chunk_size, chunk_size));
      chunk.set("immutable", true);
      Value& annotations = chunk.edit("metadata").edit("annotations");
      annotations.set(chunks_key, std::to_string(count));
      annotations.set(segment_key, name);
      // The name is new and random, so a chunk that exists is this one, whose reply was lost.
      objects_.persist([&] { objects_.put(objects_.secrets(), chunk); });
    }
  }

  void remove_segment(const std::string& name) override {
    if (!chunks_.contains(name)) list_segments();
    for (const Value& chunk : chunks_[name]) objects_.remove(objects_.secrets(), chunk);
    chunks_.erase(name);
  }

  // Every writer moves the head before its first segment. So if the head has not moved, none of these is another's.
  std::vector<std::string> list_segments() override {
    const Value::Items found =
        objects_.client().list_all({.path = objects_.secrets(), .query = objects_.selector(), .metadata_only = true});
    Value head;
    chunks_.clear();
    for (const Value& secret : found) {
      const std::string& segment = annotation_of(secret, segment_key);
      if (!segment.empty()) chunks_[segment].push_back(secret);
      if (secret["metadata"]["name"].str() == objects_.name()) head = secret;
    }
    if (head["metadata"]["resourceVersion"] != head_["metadata"]["resourceVersion"]) {
      chunks_.clear();
      fail_fenced();
    }
    std::vector<std::string> names;
    for (const auto& entry : chunks_) names.push_back(entry.first);
    return names;
  }

  StackName stack() const override { return objects_.stack(); }
  std::shared_ptr<Store> beside(const StackName& other) const override {
    return std::make_shared<ClusterStore>(objects_.beside(other));
  }

  std::vector<StackName> stacks() const override {
    const kube::Listing all{
        .path = objects_.secrets(), .query = "labelSelector=" + http::escape(ledger_label), .metadata_only = true};
    std::vector<StackName> names;
    explaining("list", [&] {
      for (const Value& secret : objects_.client().list_all(all)) {
        const std::string& name = annotation_of(secret, stack_annotation);
        const bool is_head = annotation_of(secret, segment_key).empty() && annotation_of(secret, vacant_key).empty();
        if (is_head && !name.starts_with('.')) names.push_back(StackName::parse(name));
      }
    });
    return names;
  }

  void update_head(const std::function<Bytes(const Bytes&)>& edit) override {
    for (int attempt = 0; attempt < most_collisions; ++attempt) {
      const Bytes found = read_head();
      const Bytes edited = edit(found);
      if (edited == found || (edited ? replace_head(secret_with(objects_.name(), *edited)) : drop_head())) return;
      objects_.client().time().sleep_for(backoff(attempt, Duration(5), Duration(500)));
    }
    fail(ErrorKind::transient, fmt::format("other writers keep changing the ledger in {}", location()));
  }

 private:
  bool drop_head() {
    bool removed = false;
    objects_.persist([&] { removed = objects_.remove(objects_.secrets(), head_); });
    return removed;
  }

  template <typename Step>
  void explaining(std::string_view verb, const Step& step) const {
    try {
      step();
    } catch (const Failure& failure) {
      const Error& cause = failure.error();
      if (cause.message.find("the ledger") != std::string::npos) throw;
      fail(cause.kind, fmt::format("cannot {} the ledger in {}: {}", verb, location(), cause.message), cause.hint);
    }
  }

  [[noreturn]] void fail_fenced() const {
    fail(ErrorKind::terminal, fmt::format("another writer has taken over the ledger in {}", location()), "run again");
  }

  std::string chunk_name(const std::string& segment, std::size_t index) const {
    return fmt::format("{}-{}-{}", objects_.name(), segment, index);
  }

  Value fetch(const std::string& name) const { return objects_.get(objects_.secrets(), name).value_or(Value()); }

  // What is not there reads as no bytes, which the ledger reports as damage.
  static std::string bytes_of(const Value& secret) {
    return base64_decode(secret["data"]["ledger"].str()).value_or("");
  }

  Value secret_with(const std::string& name, std::string_view bytes) const {
    return Value::map({{"apiVersion", "v1"},
                       {"data", Value::map({{"ledger", base64_encode(bytes)}})},
                       {"kind", "Secret"},
                       {"metadata", objects_.metadata(name)},
                       {"type", "graft.dev/ledger"}});
  }

  void fence() {
    Value head = head_;
    if (head.is_null()) {
      head = secret_with(objects_.name(), "");
      head.edit("metadata").edit("annotations").set(vacant_key, "true");
    }
    if (!replace_head(std::move(head))) fail_fenced();
  }

  // The compare-and-swap. False if the head is no longer the one that this store last saw.
  bool replace_head(Value head) {
    if (lock_ && lock_->is_lost()) fail_fenced();
    const std::string stamp = random_hex(16);
    Value& metadata = head.edit("metadata");
    metadata.edit("annotations").set(stamp_key, stamp);
    if (!head_.is_null()) metadata.set("resourceVersion", head_["metadata"]["resourceVersion"]);
    Value stored;
    objects_.persist([&] {
      const std::optional<Value> written = objects_.put(objects_.secrets(), head);
      stored = written ? *written : fetch(objects_.name());
    });
    if (annotation_of(stored, stamp_key) != stamp) return false;
    head_ = std::move(stored);
    has_moved_head_ = true;
    return true;
  }

  LedgerObjects objects_;
  std::optional<LeaseLock> lock_;
  Value head_;  // the Secret as last read or written; null if there was none
  bool has_moved_head_ = false;
  std::map<std::string, std::vector<Value>> chunks_;  // by segment, as last listed
};

}  // namespace

std::shared_ptr<Store> cluster_store(kube::Client client, std::string space, const StackName& stack) {
  return std::make_shared<ClusterStore>(LedgerObjects(std::move(client), std::move(space), stack));
}

std::optional<std::string> cluster_lock_holder(const kube::Client& client, const std::string& space,
                                               const StackName& stack) {
  return LeaseLock::holder_of(LedgerObjects(client, space, stack));
}

}  // namespace graft::ledger
