#include "controller/runtime/election.h"

#include <unistd.h>

#include <array>

#include "clients/kube/rest.h"
#include "clients/kube/timestamp.h"
#include "controller/settings.h"
#include "controller/telemetry/log.h"
#include "core/encoding.h"

namespace graft::controller {
namespace {

constexpr std::chrono::seconds lease_duration{15};
constexpr std::chrono::seconds leading_time{10};
constexpr std::chrono::seconds turn_interval{2};
constexpr std::chrono::seconds lease_silence{3};

std::string leases_path() { return fmt::format("/apis/coordination.k8s.io/v1/namespaces/{}/leases", home_namespace); }

std::string new_identity() {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  return fmt::format("{}_{}_{}", host.data(), ::getpid(), random_hex(8));
}

}  // namespace

Election::Election(kube::Client client, std::string lease, std::function<void(bool)> on_change)
    : client_(std::move(client)),
      name_(std::move(lease)),
      identity_(new_identity()),
      on_change_(std::move(on_change)),
      thread_([this](const std::stop_token& stop) { compete(stop); }) {}

Election::Term Election::term() const {
  const Lock lock(mutex_);
  return client_.time().now() < leads_until_ ? term_ : Term();
}

void Election::resign() {
  thread_.request_stop();
  thread_.join();
  {
    const Lock lock(mutex_);
    leads_until_ = {};
  }
  // If this fails, the Lease runs out by itself.
  if (is_ours()) Diagnostics().attempt({}, [&] { write("", {}); });
}

bool Election::is_ours() const { return lease_["spec"]["holderIdentity"].str() == identity_; }

void Election::compete(const std::stop_token& stop) {
  std::uint64_t announced = 0;
  std::string last_fault;
  do {
    std::string fault;
    try {
      // A renewal is not cancelled half way, or `resign` would not know the Lease's version.
      take_turn(is_ours() ? std::stop_token() : stop);
    } catch (const Failure& failure) {
      fault = failure.error().str();
    }
    if (!fault.empty() && fault != last_fault) log(Level::warning, "cannot reach the Lease", {{"error", fault}});
    last_fault = fault;
    const std::uint64_t number = term().number;
    if (std::exchange(announced, number) == number) continue;
    log(Level::info, number != 0 ? "leading" : "no longer leading", {{"identity", identity_}, {"lease", name_}});
    on_change_(number != 0);
  } while (kube::rest(turn_interval, stop));
}

void Election::take_turn(const std::stop_token& stop) {
  if (is_ours() && write(identity_, stop)) return;
  Value found;
  try {
    found = client_.call({.path = leases_path() + "/" + name_, .silence = lease_silence, .stop = stop});
  } catch (const kube::ApiFailure& failure) {
    if (failure.code() != 404) throw;
  }
  if (found != lease_) unchanged_since_ = client_.time().now();
  lease_ = std::move(found);
  if (!is_ours()) {
    const Lock lock(mutex_);
    leads_until_ = {};
    ++term_.number;
  }
  const bool is_free = lease_["spec"]["holderIdentity"].str().empty();
  if (is_ours() || is_free || client_.time().now() - unchanged_since_ > lease_duration) write(identity_, stop);
}

// A compare-and-swap. False if the Lease is no longer as it was last seen.
bool Election::write(const std::string& holder, const std::stop_token& stop) {
  const std::string now = kube::micro_timestamp(client_.time().wall_time());
  const bool is_new = lease_.is_null();
  Value lease = is_new ? Value::map({{"apiVersion", "coordination.k8s.io/v1"},
                                     {"kind", "Lease"},
                                     {"metadata", Value::map({{"name", name_}})}})
                       : lease_;
  Value& spec = lease.edit("spec");
  if (!is_ours()) {
    spec.set("acquireTime", now);
    spec.set("leaseTransitions", spec["leaseTransitions"].int_or(-1) + 1);
  }
  spec.set("holderIdentity", holder);
  spec.set("leaseDurationSeconds", lease_duration.count());
  spec.set("renewTime", now);

  const Clock::time_point sent = client_.time().now();
  try {
    lease_ = client_.call({.method = is_new ? "POST" : "PUT",
                           .path = is_new ? leases_path() : leases_path() + "/" + name_,
                           .body = lease,
                           .silence = lease_silence,
                           .stop = stop});
  } catch (const kube::ApiFailure& failure) {
    if (failure.code() != 409 && (failure.code() != 404 || is_new)) throw;
    return false;
  }
  const Lock lock(mutex_);
  term_.secret = lease_["metadata"]["uid"].str();
  if (is_ours()) leads_until_ = sent + leading_time;
  return true;
}

}  // namespace graft::controller
