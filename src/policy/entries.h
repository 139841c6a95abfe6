#pragma once

#include <string>
#include <vector>

#include "model/backend.h"

namespace graft::policy {

// The entries of one object, from three sides. The two maps go from path to value.
struct EntryFacts {
  Value declared;
  Value live;
  std::vector<OwnedEntry> owned;
  std::string salt;
  std::vector<std::string> spared;    // paths under which nothing changes: not known yet, or wanted by another resource
  std::vector<std::string> reserved;  // as in Observation
};

struct EntryPlan {
  std::vector<EntryEdit> edits;
  std::vector<OwnedEntry> during;  // journalled before the write; it is right whether or not the write lands
  std::vector<OwnedEntry> after;
};

// An entry that already has its declared value does not become graft's, so releasing leaves it.
EntryPlan plan_entries(const EntryFacts& facts, const Lifecycle& lifecycle);
EntryPlan plan_created_entries(const Value& declared, const std::string& salt);
// Removes what graft added and restores what it displaced, unless someone has changed the entry since.
EntryPlan plan_released_entries(const EntryFacts& facts);

// Adds those that the record has no claim on yet.
void claim_entries(const std::vector<OwnedEntry>& entries, Record& record);

// Gives `heir` the claims of `from` on the entries that the heir's resource declares.
void inherit_entries(const Record& from, const Value& live, const Value& declared_by_heir, Record& heir);

}  // namespace graft::policy
