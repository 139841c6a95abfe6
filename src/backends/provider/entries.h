#pragma once

// Tags, and the parts of a type's collections, as the entries of model/backend.h.

#include <string>
#include <vector>

#include "backends/provider/reader.h"
#include "model/backend.h"

namespace graft::provider {

Value without_entries(const ResourceType& type, Value fields);

struct DeclaredEntries {
  Value known;
  std::vector<std::string> unknown;  // the fields whose entries cannot all be named yet
};

// Throws an input error for a rule that names no peer.
DeclaredEntries declared_entries(const ResourceType& type, const Value& fields, const Value& default_tags);

// What the declaration leaves out of a foreign entry, such as a rule's description, is left out here too.
Value live_entries(const ResourceType& type, const Object& object, const Subject& subject);

// The paths of the tags that are the cloud's own, or graft's.
Names reserved_tags(const std::string& type, const Value& live_entries);

// The fields of a new object with these entries.
Value with_entries(const ResourceType& type, Value fields, const DeclaredEntries& entries);

// The fields that the edits touch, by path, before and after. Both sides hold the foreign entries, spelt alike, so the
// provider sees a difference in the edited ones alone.
struct EditedFields {
  Value before;
  Value after;
};
EditedFields edit_entries(const ResourceType& type, const Object& object, const std::vector<EntryEdit>& edits,
                          const Value& declared = {}, const Value& originals = {});

std::vector<EntryEdit> edits_within(std::vector<EntryEdit> edits, const std::string& root);

}  // namespace graft::provider
