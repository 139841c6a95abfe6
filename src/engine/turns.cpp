#include "engine/turns.h"

namespace graft::engine {

bool Turns::join(const std::string& key, Resume resume) {
  const Lock lock(mutex_);
  const auto [queue, is_free] = queues_.try_emplace(key);
  if (!is_free) queue->second.push_back(std::move(resume));
  return is_free;
}

void Turns::pass_turn(const std::string& key) {
  const Lock lock(mutex_);
  const auto queue = queues_.find(key);
  if (queue->second.empty()) return queues_.erase(queue);
  queue->second.front()();
  queue->second.erase(queue->second.begin());
}

Turns::Tenure Turns::tenure_of(const std::string& slot) const {
  const Lock lock(mutex_);
  const auto found = tenures_.find(slot);
  return found == tenures_.end() ? Tenure::open : found->second;
}

void Turns::await_tenure(const std::string& slot, Resume resume) {
  const Lock lock(mutex_);
  if (tenures_.contains(slot)) return resume();
  waiting_.emplace(slot, std::move(resume));
}

void Turns::settle_tenure(const std::string& slot, Tenure tenure) {
  const Lock lock(mutex_);
  tenures_[slot] = tenure;
  while (const auto waiter = waiting_.extract(slot)) waiter.mapped()();
}

void Turns::break_stall(std::size_t jobs_under_way) {
  const Lock lock(mutex_);
  if (!waiting_.empty() && waiting_.size() >= jobs_under_way) waiting_.extract(waiting_.begin()).mapped()();
}

}  // namespace graft::engine
