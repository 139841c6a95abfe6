#include "clients/kube/throttle.h"

#include <algorithm>

namespace graft::kube {
namespace {

constexpr Duration calm_before_widening{1000};
constexpr Duration longest_wait{15'000};  // so that a server that hangs costs one timeout, and not one after another

}  // namespace

Throttle::Seat::Seat(Throttle& throttle) : throttle_(throttle) {
  Lock lock(throttle_.mutex_);
  const std::size_t turn = throttle_.arrived_++;
  const Clock::time_point deadline = throttle_.time_.now() + longest_wait;
  while (turn >= throttle_.left_ && turn - throttle_.left_ >= throttle_.limit_ && throttle_.time_.now() < deadline) {
    lock.wait_for(throttle_.freed_, deadline - throttle_.time_.now());
  }
  ++throttle_.taken_;
}

// Refusals come back at once, so after a burst of them what is still under way is what the server is working on.
Throttle::Seat::~Seat() {
  const Lock lock(throttle_.mutex_);
  const bool has_queue = throttle_.arrived_ - throttle_.left_ > throttle_.limit_;
  ++throttle_.left_;
  --throttle_.taken_;
  if (refused_) {
    throttle_.limit_ = std::clamp<std::size_t>(throttle_.taken_, 1, throttle_.limit_);
    throttle_.last_change_ = throttle_.time_.now();
  } else if (has_queue && throttle_.time_.now() >= throttle_.last_change_ + calm_before_widening) {
    throttle_.limit_ += throttle_.limit_ / 2 + 1;
    throttle_.last_change_ = throttle_.time_.now();
  }
  throttle_.freed_.notify_all();
}

}  // namespace graft::kube
