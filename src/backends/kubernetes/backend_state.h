#pragma once

#include <set>
#include <string>
#include <vector>

#include "backends/kubernetes/fields.h"
#include "backends/kubernetes/footprint.h"
#include "core/value.h"

namespace graft::kubernetes {

// Fields that graft took from another manager, which gets them back when graft lets go.
struct Loan {
  Value lender;  // its entry in managedFields, without the fields and the time
  FieldSet fields;
};

// What the ledger keeps about an object for this backend. It is empty for a created one that holds only entries.
struct BackendState {
  FieldSet added;  // the fields, other than entries, that were not there before graft wrote them
  std::vector<Loan> loans;
  std::set<std::string> settled;  // digests of the differences that a write leaves as they are
  bool has_written = false;       // to an adopted object
  bool creates_bare = false;      // the pending create sets no field, so it leaves no manager to know it by
  Footprint footprint;
  std::string leftovers;             // a digest of the earlier appliers' undeclared fields, if the server was asked
  bool has_stale_leftovers = false;  // its answer: some are more than its defaults
  bool has_taken_over = false;       // `added` then holds what was inherited too

  static BackendState read(const Value& stored);
  // The cheap part of it, for a plan that finds nothing to change.
  static BackendState read_without_fields(const Value& stored);
  Value write() const;
};

}  // namespace graft::kubernetes
