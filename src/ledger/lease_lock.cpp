#include "ledger/lease_lock.h"

#include <unistd.h>

#include "clients/kube/rest.h"
#include "clients/kube/timestamp.h"
#include "ledger/lock_holder.h"

namespace graft::ledger {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds lease_term = 12s;
constexpr Duration renewal_interval = 3s;
constexpr Duration widest_clock_skew = 10min;
constexpr const char* machine_key = "graft.dev/machine";
constexpr const char* process_key = "graft.dev/process";

const std::string& holder_in(const Value& lease) { return lease["spec"]["holderIdentity"].str(); }

bool has_died_here(const Value& lease) {
  const Value& annotations = lease["metadata"]["annotations"];
  return is_dead_process(annotations[machine_key].str(), std::atoi(annotations[process_key].str().c_str()));
}

bool is_given_up(const Value& lease, Duration allowance, WallTime now) {
  const kube::Timestamp renewed = kube::parse_timestamp(lease["spec"]["renewTime"].str()).value_or(kube::Timestamp());
  return holder_in(lease).empty() || has_died_here(lease) || now > renewed + lease_term + allowance;
}

}  // namespace

LeaseLock::LeaseLock(const LedgerObjects& objects, Clock::time_point deadline,
                     const std::function<void(const std::string&)>& waiting)
    : objects_(objects), identity_(new_holder_name()) {
  Value last_seen;
  Clock::time_point seen_since;
  // The first request is not repeated, so that a cluster which is not there is reported at once.
  for (Value found = objects_.get(objects_.leases(), objects_.name()).value_or(Value());;) {
    if (found != last_seen) seen_since = time_.now();
    last_seen = found;
    if (holder_in(found) == identity_) {  // the reply to a claim was lost
      lease_ = found;
      break;
    }
    if (is_given_up(found, widest_clock_skew, time_.wall_time()) || time_.now() - seen_since > lease_term) {
      took_over_ = took_over_ || !found.is_null();
      bool claimed = false;
      objects_.persist([&] { claimed = claim(found); });
      if (claimed) break;
    } else if (time_.now() >= deadline) {
      fail(ErrorKind::terminal,
           fmt::format("timed out waiting for the ledger in {}: {} holds it", objects_.location(), holder_in(found)));
    } else {
      waiting(holder_in(found));
      time_.sleep_for(400ms);
    }
    objects_.persist([&] { found = objects_.get(objects_.leases(), objects_.name()).value_or(Value()); });
  }
  renewer_ = std::jthread([this](const std::stop_token& stop) { keep_renewing(stop); });
}

LeaseLock::~LeaseLock() {
  renewer_.request_stop();
  renewer_.join();
  // If this fails, the Lease runs out by itself.
  if (!is_lost_) Diagnostics().attempt({}, [&] { objects_.remove(objects_.leases(), lease_); });
}

bool LeaseLock::claim(const Value& found) {
  Value metadata = objects_.metadata(objects_.name());
  metadata.edit("annotations").set(machine_key, this_machine());
  metadata.edit("annotations").set(process_key, std::to_string(::getpid()));
  if (!found.is_null()) {
    for (const char* key : {"resourceVersion", "uid"}) metadata.set(key, found["metadata"][key]);
  }
  const Value spec = Value::map({{"holderIdentity", identity_},
                                 {"leaseDurationSeconds", lease_term.count()},
                                 {"renewTime", kube::micro_timestamp(time_.wall_time())}});
  const std::optional<Value> written = objects_.put(
      objects_.leases(),
      Value::map(
          {{"apiVersion", "coordination.k8s.io/v1"}, {"kind", "Lease"}, {"metadata", metadata}, {"spec", spec}}));
  if (written) lease_ = *written;
  return written.has_value();
}

void LeaseLock::keep_renewing(const std::stop_token& stop) {
  while (!is_lost_ && kube::rest(renewal_interval, stop)) {
    // A renewal that fails is tried again. Should another writer take over meanwhile, it fences this one.
    Diagnostics().attempt({}, [&] {
      if (claim(lease_)) return;
      const Value found = objects_.get(objects_.leases(), objects_.name()).value_or(Value());
      is_lost_ = holder_in(found) != identity_;
      lease_ = found;
    });
  }
}

std::optional<std::string> LeaseLock::holder_of(const LedgerObjects& objects) {
  const std::optional<Value> lease = objects.get(objects.leases(), objects.name());
  return lease && !is_given_up(*lease, 3s, objects.client().time().wall_time()) ? std::optional(holder_in(*lease))
                                                                                : std::nullopt;
}

}  // namespace graft::ledger
