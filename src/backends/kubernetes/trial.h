#pragma once

#include <functional>
#include <optional>

#include "backends/kubernetes/draft.h"
#include "backends/kubernetes/task.h"

// Dry runs. Only the server knows what defaults and admission make of a value, and what may stand beside what.
namespace graft::kubernetes {

struct Trial {
  Value result;  // the object as it would be; null if refused
  std::optional<kube::ApiFailure> refusal;
};

Trial try_draft(const Task& task, const Draft& draft);

// Tries an update. While the server finds it invalid, adds to `removals` each suspect without which it objects to less.
// If that does not end its objections, other than to immutable fields, nothing is added and the first answer stands.
Trial negotiate(Removals& removals, const std::function<Trial(const Removals&)>& attempt,
                const std::function<Removals(const kube::ApiFailure&, const Removals&)>& suspects);

}  // namespace graft::kubernetes
