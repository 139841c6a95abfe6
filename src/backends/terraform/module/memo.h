#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backends/provider/marker.h"
#include "backends/terraform/module/source.h"
#include "model/proof.h"
#include "model/record.h"

namespace graft::terraform {

using provider::marker_tag;
using provider::token_tag;

// A create that was journalled, and whose end was not.
struct PendingCreate {
  std::string token;      // in its marker tags; empty for a type that gets none
  bool was_free = false;  // it was looked for by its key, and was not there
  std::string id;         // as tofu reported it, if it got that far
  bool resumes = false;   // an earlier try may have landed; not stored
};

// One resource instance of a module. Its origin and its entries are in its own record.
struct PartMemo {
  std::string type;
  std::string provider;    // the name of its provider's configuration: "aws", "aws.replica"
  std::string id;          // the `id` attribute; empty until it has been seen
  std::string uid;         // see uid_of
  std::string import_id;   // set while it exists outside the state
  std::string first_uid;   // what the engine knows it by, since an update may change its id
  bool inherited = false;  // it was in the backend's state before graft came
  std::optional<PendingCreate> pending;
  bool is_made = false;  // by the last create that was journalled for it
  Evidence evidence = Evidence::none;
  bool owns_its_items = false;  // all that the state has in its collections; only in a memo of format 1
  std::set<std::string> items;  // digests of the blocks that graft added, where these are no entries
  Value turned;                 // the pointers of an adopted one that graft turned; see provider/pointers.h
  Value withheld;               // digests of the secrets that adoption did not send, by attribute
  std::set<std::string> drawn;  // attributes of an adopted one that hold a random value which was lost with its state

  // What is laid under the module's own arguments, so that tofu leaves alone what the module does not declare.
  // Each plan checks them against the live object; remembering them saves a second plan.
  Value tags_beneath;
  Value defaults;                 // live values, for arguments that come out null
  std::set<std::string> ignored;  // paths that the module has no argument for
};

using PartMemos = std::map<std::string, PartMemo>;  // by address

// A time in which a tofu of graft's may have taken the backend's lock.
struct LockAttempt {
  std::string who;  // user@host, as a lock names its holder
  std::int64_t from_ms = 0;
  std::int64_t until_ms = 0;
};

// All that the ledger keeps of a module.
struct ModuleMemo {
  std::string salt;
  Source source;
  Value inputs;
  std::string state;                     // empty if the module has a backend
  std::string provider_versions;         // the text of .terraform.lock.hcl
  Value providers;                       // by name: the settings that the module's own provider blocks came to
  std::set<std::string> secret_outputs;  // those that secret variables flow into
  PartMemos parts;
  std::vector<LockAttempt> lock_attempts;
  bool wrote_documents_whole = false;  // it was read from format 1, whose parts have no entries for them

  bool has_backend() const { return !inputs["backend"].is_null(); }
};

Value to_value(const ModuleMemo& memo);
ModuleMemo read_memo(const Value& stored);  // null gives a new one; throws for one from a newer graft

}  // namespace graft::terraform
