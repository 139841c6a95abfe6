#pragma once

#include <string>

#include "backends/provider/list_cache.h"
#include "backends/provider/marker.h"
#include "backends/provider/reader.h"
#include "model/backend.h"

namespace graft::provider {

// An object, and how it was come by. It is the detail of an Observation.
struct FoundObject {
  Reader reader;
  Object object;
  Objects twins;  // that a retried create made beside it
  std::string found_by;
  bool matches_intent = false;
};

// The detail of an Observation of something absent.
struct LookedAt {
  Clock::time_point time;
};

// Looks for what is declared, with no help from the ledger. It does not find what another resource's create made.
std::optional<Object> look_again(Cloud& cloud, const Subject& subject, const RunMarkers* run_markers);

// Looks in the ledger first, then for what is declared. Throws what keeps it from knowing.
Observation observe_subject(Cloud& cloud, const Subject& subject, ListCaches& caches,
                            const RunMarkers* run_markers = nullptr);

// Reads the object again for what the provider reports only to a state that names it, such as a parameter at its
// default.
void read_primed_fields(FoundObject& found, const Subject& subject);

// Throws if something holds the key of an object that is absent, such as a secret that awaits deletion.
void refuse_obstacle(const Reader& reader, const Value& fields);

Observation observation_of(const Subject& subject, FoundObject found);

// A state as expressions read it: with all tags but the markers, and with what is declared and cannot be read back.
Value visible_value(const ResourceType& type, Value state, const Value& fields);

// The other objects that carry its token, each under an id that the cloud assigned. `fields` hold its key.
Objects twins_of(const Reader& reader, const Object& object, const std::string& token, const Value& fields = {});

}  // namespace graft::provider
