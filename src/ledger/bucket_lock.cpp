#include "ledger/bucket_lock.h"

#include <unistd.h>

#include "clients/kube/rest.h"
#include "core/encoding.h"
#include "core/error.h"
#include "core/json_writer.h"
#include "input/json.h"
#include "ledger/lock_holder.h"

namespace graft::ledger {
namespace {

constexpr Duration rewrite_interval = BucketLock::term / 5;
constexpr Duration pause_between_looks{500};

// A lock that cannot be read names nobody, and runs out like any other.
Value content_of(const Bucket::Object& lock) {
  Value content;
  Diagnostics().attempt({}, [&] { content = input::parse_json(lock.bytes, "the lock"); });
  return content;
}

}  // namespace

BucketLock::BucketLock(Bucket& bucket, std::string key, Time& time, Clock::time_point deadline,
                       const std::function<void(const std::string&)>& waiting)
    : bucket_(bucket), key_(std::move(key)), time_(time), holder_(new_holder_name()) {
  acquire(deadline, waiting);
  check_conditions();
  renewer_ = std::jthread([this](const std::stop_token& stop) {
    while (!is_lost_ && kube::rest(rewrite_interval, stop)) {
      Diagnostics().attempt({}, [&] {
        const Lock lock(mutex_);
        renew();
      });
    }
  });
}

BucketLock::~BucketLock() {
  renewer_.request_stop();
  renewer_.join();
  const Lock lock(mutex_);
  const std::string etag = etag_;
  // If this fails, the lock runs out by itself.
  if (!is_lost_ && is_fresh()) Diagnostics().attempt({}, [&] { bucket_.remove(key_, etag); });
}

void BucketLock::acquire(Clock::time_point deadline, const std::function<void(const std::string&)>& waiting) {
  const Lock lock(mutex_);
  std::string last_seen;
  Clock::time_point seen_since = time_.now();
  for (;;) {
    const Bucket::Object found = bucket_.get(key_).value_or(Bucket::Object());
    if (std::exchange(last_seen, found.etag) != found.etag) seen_since = time_.now();
    const Value content = content_of(found);
    const bool is_free = found.etag.empty() || found.age > term || time_.now() - seen_since > term ||
                         is_dead_process(content["machine"].str(), static_cast<int>(content["process"].int_or(0)));
    took_over_ = took_over_ || (is_free && !found.etag.empty());
    if (is_free && claim(found.etag)) return;
    const std::string holder = content["holder"].is_string() ? content["holder"].str() : "another graft";
    if (time_.now() >= deadline) {
      fail(ErrorKind::terminal,
           fmt::format("timed out waiting for the ledger's lock {}: {} holds it", bucket_.location(key_), holder));
    }
    waiting(holder);
    time_.sleep_for(pause_between_looks);
  }
}

// Both writes have to be refused. A store that takes one would let two writers in.
void BucketLock::check_conditions() {
  for (const std::string etag : {"", "\"00000000000000000000000000000000\""}) {
    if (!bucket_.put(key_, next_content(), etag)) continue;
    Diagnostics().attempt({}, [&] { bucket_.remove(key_, ""); });
    fail(ErrorKind::terminal,
         fmt::format("the store of {} ignores {}, so it cannot hold a ledger", bucket_.location(key_),
                     etag.empty() ? "If-None-Match" : "If-Match"),
         "use a store that honours the preconditions of conditional writes");
  }
}

std::string BucketLock::next_content() const {
  return to_json(Value::map(
      {{"holder", holder_}, {"machine", this_machine()}, {"process", ::getpid()}, {"write", random_hex(16)}}));
}

bool BucketLock::claim(const std::string& etag) {
  const WallTime before = time_.wall_time();
  std::optional<std::string> written = bucket_.put_unique(key_, next_content(), etag);
  if (!written) return false;
  etag_ = std::move(*written);
  renewed_ = before;
  return true;
}

void BucketLock::renew() {
  if (is_lost_ || claim(etag_)) return;
  // An earlier renewal that ended in an error may have landed.
  const std::optional<Bucket::Object> found = bucket_.get(key_);
  is_lost_ = !found || content_of(*found)["holder"].str() != holder_ || !claim(found->etag);
}

bool BucketLock::is_fresh() const { return std::chrono::abs(time_.wall_time() - renewed_.load()) < term * 2 / 3; }

bool BucketLock::is_held() {
  if (is_lost_ || is_fresh()) return !is_lost_;
  const Lock lock(mutex_);
  if (!is_fresh()) renew();
  return !is_lost_;
}

}  // namespace graft::ledger
