#pragma once

#include <memory>
#include <string>

#include "backends/kubernetes/address.h"
#include "backends/kubernetes/backend_state.h"
#include "backends/kubernetes/field_manager.h"
#include "clients/kube/discovery.h"
#include "model/backend.h"

namespace graft::kubernetes {

// Observation::detail of an object that is present.
struct LiveDetail {
  std::shared_ptr<const kube::ApiResource> resource;
  Value managed_fields;  // taken out of Observation::value
};

const LiveDetail& detail_of(const Observation& observed);
Address address_of(const Subject& subject);  // the declared one if it is known, else the recorded one

// What the engine is told of an object that the server sent.
Observation observation_of(const Subject& subject, const Address& address, Value object,
                           std::shared_ptr<const kube::ApiResource> resource);

// The record's state, if the record speaks of this very object; else null.
const Value& stored_state_of(const Subject& subject, const Observation& observed);
bool was_created(const Subject& subject, const Observation& observed);

// The paths of the declared entries whose live value is another, with a digest of each pair.
std::vector<std::pair<std::string, std::string>> unmet_entries(const Subject& subject, const Value& live_entries,
                                                               const std::string& salt);

}  // namespace graft::kubernetes
