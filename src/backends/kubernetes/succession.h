#pragma once

#include <vector>

#include "backends/kubernetes/removals.h"
#include "clients/kube/client.h"

// Live fields that give way to declared ones, whoever holds them.
namespace graft::kubernetes {

// Those that can be told with no request:
// - a dropped item, for each item that is new to its list;
// - an item that was edited by hand into one with another key;
// - the settings of a choice that is left, which Kubernetes names after it (`type: RollingUpdate`, `rollingUpdate`).
Removals predecessors(const Situation& situation, const std::vector<Difference>& changed);

// Unheld copies of removed fields, from which the server would fill them in again: `serviceAccount`.
Removals copies_of(const Removals& removals, const Situation& situation);

// Those that may be why the server refused the update, the likeliest first. Only another dry run can tell.
// A field that was never declared is among them only if the server says that it cannot stand beside a declared one.
Removals suspects_of(const kube::ApiFailure& refusal, const Situation& situation,
                     const std::vector<Difference>& changed, const Removals& removals);

}  // namespace graft::kubernetes
