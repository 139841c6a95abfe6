#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.h"
#include "model/lifecycle.h"

namespace graft {

enum class ResourceKind { kubernetes, provider, terraform_state, module, data };
enum class Operation { create, update, release, remove };

// The cluster, or the account and region, that a target leads to.
struct Place {
  std::string id;     // compared with the ledger; empty if there is nothing to compare
  std::string label;  // for people: "cluster edge", "aws 222222222222 us-east-1"

  bool operator==(const Place&) const = default;
};

// A label, tag, key or rule that graft wrote. Its value is kept as a salted digest.
struct OwnedEntry {
  std::string path;
  std::string written;
  std::string pending;             // the digest of a write that may or may not have landed
  std::optional<Value> displaced;  // what was there before; unset if graft added the entry

  bool operator==(const OwnedEntry&) const = default;
};

// A write that was journalled, and whose end was not.
struct Intent {
  Operation operation = Operation::create;
  std::string token;  // random; a create sends it along, and keeps it when it is tried again

  bool operator==(const Intent&) const = default;
};

// What the ledger knows about one object.
struct Record {
  std::string slot;  // the record's key: the resource's first id, which a rename does not change
  std::string id;
  std::string parent_slot;              // set for a part, whose slot is this, a slash, and its address
  std::vector<std::string> parents;     // the ids of the resources that expanded to this one, outermost first
  std::string row;                      // the id under which it is reported, if that is a parent's
  std::vector<std::string> depends_on;  // ids, for the order of teardown

  ResourceKind kind = ResourceKind::kubernetes;
  std::string type;
  Value target;  // evaluated, so that teardown needs no declaration
  Place place;
  std::string address;
  std::string uid;  // empty until the object has been seen
  std::string label;

  Origin origin = Origin::adopted;
  Lifecycle lifecycle;
  bool holds_data = false;
  std::int64_t created_at = 0;  // Unix seconds; 0 for an adopted object
  std::string revision;         // of the declaration that last re-created it, for `replace: always`

  std::string salt;
  std::vector<OwnedEntry> entries;  // sorted by path
  std::optional<Intent> intent;
  Value memo;  // the backend's own; sensitive marks survive storage

  bool has_pending_create() const { return intent && intent->operation == Operation::create; }
  bool operator==(const Record&) const = default;
};

// How the ledger remembers a value without holding it.
std::string salted_digest(std::string_view salt, const Value& value);

}  // namespace graft
