#pragma once

// What one stack's record tells another stack about an object that both hold.

#include <string>
#include <vector>

#include "model/backend.h"

namespace graft::ownership {

// `owned` are the entries as they will be. With null `fields`, only entries are claimed.
std::vector<Claim> claims_of(const Subject& subject, const Value& fields, const Observation& observed,
                             const std::vector<OwnedEntry>& owned, const std::string& salt);

bool declares_entry(const Record& record, const std::string& path, const Value& value);
bool declares_field(const Record& record, const std::string& path);

// The paths that a write would change, and that the record declares with another value. `fields` are the writer's.
std::vector<std::string> contested_paths(const Record& record, const std::vector<EntryEdit>& edits,
                                         const std::vector<std::string>& changed, const Value& fields);

// What `heir` inherits of those entries of `giver`: the ones that it declares, or with `takes_all`, every live one.
Record gift_of_entries(const Record& giver, const Record& heir, const Value& live_entries, bool takes_all);
// For a giver that lets go of the object. Its origin passes only if its own lifecycle did not mean to keep the object.
void add_succession(const StackName& stack, const Record& giver, bool passes_origin, Record& gift);

}  // namespace graft::ownership
