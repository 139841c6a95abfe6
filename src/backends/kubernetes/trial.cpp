#include "backends/kubernetes/trial.h"

#include <algorithm>

#include "backends/kubernetes/refusals.h"

namespace graft::kubernetes {
namespace {

constexpr int most_trials = 100;

// Those that a replacement would not answer.
std::multiset<std::string> open_objections(const Trial& trial) {
  std::multiset<std::string> open;
  if (!trial.refusal) return open;
  for (const Objection& objection : objections_in(*trial.refusal)) {
    if (!objection.is_immutable) open.insert(objection.reason + " " + objection.path);
  }
  return open;
}

std::size_t count_immutable(const Trial& trial) {
  return trial.refusal ? std::ranges::count_if(objections_in(*trial.refusal), &Objection::is_immutable) : 0;
}

bool objects_to_less(const Trial& next, const Trial& last) {
  if (next.refusal && objections_in(*next.refusal).empty()) return false;
  const std::multiset<std::string> before = open_objections(last);
  const std::multiset<std::string> after = open_objections(next);
  return after.size() < before.size() && std::ranges::includes(before, after) &&
         count_immutable(next) <= count_immutable(last);
}

}  // namespace

Trial try_draft(const Task& task, const Draft& draft) {
  const Observation& observed = task.change.observed;
  kube::Call call = task.update(*detail_of(observed).resource, draft, true);
  call.body.edit("metadata").set("uid", observed.value["metadata"]["uid"]);
  try {
    return {task.client.call(call)};
  } catch (const kube::ApiFailure& failure) {
    if (missed_precondition(failure)) fail_changed(task.address);
    return {.refusal = failure};
  }
}

Trial negotiate(Removals& removals, const std::function<Trial(const Removals&)>& attempt,
                const std::function<Removals(const kube::ApiFailure&, const Removals&)>& suspects) {
  Trial first = attempt(removals);
  if (open_objections(first).empty()) return first;
  Trial last = first;
  Removals agreed = removals;
  int trials = 0;
  for (const Removal& suspect : suspects(*first.refusal, removals)) {
    if (++trials > most_trials) break;
    Removals more = agreed;
    add_removals(more, {suspect});
    Trial next = attempt(more);
    if (!objects_to_less(next, last)) continue;
    agreed = std::move(more);
    last = std::move(next);
    if (!open_objections(last).empty()) continue;
    removals = std::move(agreed);
    return last;
  }
  return first;
}

}  // namespace graft::kubernetes
