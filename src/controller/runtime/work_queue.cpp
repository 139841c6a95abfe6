#include "controller/runtime/work_queue.h"

#include <algorithm>

namespace graft::controller {

WorkQueue::WorkQueue(std::function<void(const std::string&)> task, QueueLimits limits, Time& time)
    : task_(std::move(task)), limits_(limits), time_(time), workers_(limits.most), dispatcher_([this] {
        dispatch();
      }) {}

WorkQueue::~WorkQueue() {
  {
    const Lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  dispatcher_.join();
}

void WorkQueue::add(const std::string& key, Clock::time_point due, Lane lane) {
  const Lock lock(mutex_);
  Pending& pending = pending_.try_emplace(key, Pending{due, lane}).first->second;
  line_of(pending.lane).erase({pending.due, key});
  pending = {std::min(due, pending.due), std::min(lane, pending.lane)};
  if (!running_since_.contains(key)) line_of(pending.lane).emplace(pending.due, key);
  changed_.notify_all();
}

void WorkQueue::set_paused(bool paused) {
  const Lock lock(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

bool WorkQueue::wait_until_idle(Clock::time_point deadline) {
  Lock lock(mutex_);
  while (!running_since_.empty() && time_.now() < deadline) {
    lock.wait_for(changed_, std::min<Clock::duration>(deadline - time_.now(), std::chrono::hours(1)));
  }
  return running_since_.empty();
}

std::size_t WorkQueue::backlog() const {
  const Lock lock(mutex_);
  std::size_t count = 0;
  for (const Line& line : lines_) count += std::distance(line.begin(), line.lower_bound({time_.now(), ""}));
  return count;
}

std::size_t WorkQueue::running() const {
  const Lock lock(mutex_);
  return running_since_.size();
}

void WorkQueue::dispatch() {
  Lock lock(mutex_);
  while (!closing_) {
    const Clock::time_point now = time_.now();
    const Clock::time_point again = start_next(now);
    if (again > now) lock.wait_for(changed_, again - now);
  }
}

// Returns when it is next worth calling, unless something changes.
Clock::time_point WorkQueue::start_next(Clock::time_point now) {
  Clock::time_point again = now + std::chrono::hours(1);
  if (paused_) return again;
  std::size_t busy = 0;
  for (const auto& [key, since] : running_since_) {
    if (since + limits_.patience <= now) continue;
    ++busy;
    again = std::min(again, since + limits_.patience);
  }
  for (const Lane lane : {Lane::urgent, Lane::routine}) {
    Line& line = line_of(lane);
    const std::size_t share = lane == Lane::urgent ? 1 : 2;
    if (line.empty() || busy * share >= limits_.busy || running_since_.size() * share >= limits_.most) continue;
    if (line.begin()->first > now) {
      again = std::min(again, line.begin()->first);
      continue;
    }
    std::string key = std::move(line.extract(line.begin()).value().second);
    pending_.erase(key);
    running_since_.emplace(key, now);
    workers_.submit([this, key = std::move(key)] { run(key); });
    return now;
  }
  return again;
}

void WorkQueue::run(const std::string& key) {
  task_(key);
  const Lock lock(mutex_);
  running_since_.erase(key);
  if (const auto found = pending_.find(key); found != pending_.end()) {
    line_of(found->second.lane).emplace(found->second.due, key);
  }
  changed_.notify_all();
}

}  // namespace graft::controller
