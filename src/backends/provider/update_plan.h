#pragma once

#include <string>
#include <vector>

#include "backends/provider/differences.h"
#include "backends/provider/entries.h"

namespace graft::provider {

struct UpdateRequest {
  std::vector<Difference> differences;  // to remove
  std::vector<Difference> hidden;       // declared values that cannot be read back, and are taken to be in place
  std::vector<EntryEdit> edits;
  Value options;
  Value declared;   // all the declared fields
  Value originals;  // see SharedMemo
};

struct UpdatePlan {
  plugin::Instance prior;
  Value config;
  plugin::Instance planned;
  std::vector<Difference> changes;  // the differences that the provider agrees with
  Names immutable;                  // those of them that need a replacement
  Value ended;                      // by the path of a change: the values, by path, of the fields that it excludes
  Names side_effects;               // undeclared fields that would change too
};

// Asks the provider what it would take. A provider resets whatever a config leaves out, so the config is the object's
// own state with the request laid over it.
UpdatePlan plan_update(const Reader& reader, const Object& object, const UpdateRequest& request);

}  // namespace graft::provider
