#pragma once

// What graft's writes displaced, and how to set it back. `delete: restore` and `graft undo` both go by it.
// A path leads through maps, through a list of named items by the name, and through a list of one block.

#include <functional>
#include <string>
#include <vector>

#include "model/backend.h"

namespace graft::policy {

// An object on the two sides of one write.
struct Rewrite {
  Value before;
  Value after;                     // as foreseen, until the write has told
  std::vector<std::string> paths;  // under which its fields change
  std::vector<EntryEdit> edits;
};

// `prefix` is what the paths of a part's changes begin with.
Rewrite rewrite_of(const Value& live, const Preview& preview, std::vector<EntryEdit> edits,
                   const std::string& prefix = {});

// Each adds a write to what is known. The oldest displaced value stays, and either side of the write is recognised.
void displace_fields(const Rewrite& rewrite, std::vector<OwnedEntry>& known);
void displace_entries(const Rewrite& rewrite, std::vector<OwnedEntry>& known);

struct Reverts {
  std::vector<EntryEdit> edits;      // for the backend
  std::vector<FieldChange> changes;  // the same, for people
  std::vector<std::string> notes;    // on what is left
  std::vector<Value> left;           // the live values of that
};

using WhyLeft = std::function<std::string(const OwnedEntry&)>;  // empty if it may be set back

// What someone has changed since is left.
Reverts plan_field_reverts(const std::vector<OwnedEntry>& known, const Value& live, const WhyLeft& why_left);
Reverts plan_entry_reverts(const std::vector<OwnedEntry>& known, const Value& live_entries, const WhyLeft& why_left);

bool may_declare(const Value& declared_fields, const std::string& path);

}  // namespace graft::policy
