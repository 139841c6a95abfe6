#pragma once

// Tags, and the members of the catalog's collections, as the entries of model/backend.h.

#include <string>
#include <vector>

#include "backends/provider/reader.h"
#include "model/backend.h"

namespace graft::provider {

bool holds_entries(const ResourceType& type, std::string_view field);

struct DeclaredEntries {
  Value known;
  std::vector<std::string> unknown;  // the fields whose entries cannot all be named yet
};

// Throws an input error for a rule that names no peer.
DeclaredEntries declared_entries(const ResourceType& type, const Value& fields, const Value& default_tags);

// What the declaration leaves out of a foreign entry, such as a rule's description, is left out here too.
Value live_entries(const ResourceType& type, const Object& object, const Subject& subject);

// The fields of a new object with these entries.
Value with_entries(const ResourceType& type, Value fields, const DeclaredEntries& entries);

// The fields that the edits touch, before and after. Both sides hold the foreign entries, spelt alike, so the provider
// sees a difference in the edited ones alone.
struct EditedFields {
  Value before;
  Value after;
};
EditedFields edit_entries(const ResourceType& type, const Object& object, const std::vector<EntryEdit>& edits,
                          const Value& declared = {});

}  // namespace graft::provider
