#include "backends/kubernetes/backend_state.h"

#include "core/error.h"

namespace graft::kubernetes {
namespace {

constexpr int memo_version = 1;

}  // namespace

BackendState BackendState::read_without_fields(const Value& stored) {
  if (stored["version"].int_or(memo_version) > memo_version) {
    fail(ErrorKind::terminal, "the ledger's record of this object is from a newer graft", "upgrade graft");
  }
  BackendState state{.has_written = stored["written"].is_true(),
                     .creates_bare = stored["bare"].is_true(),
                     .footprint = {stored["declared"].str(), stored["neighbours"].str(), stored["items"]},
                     .leftovers = stored["leftovers"].str(),
                     .has_stale_leftovers = stored["stale"].is_true(),
                     .has_taken_over = stored["heir"].is_true()};
  for (const Value& digest : stored["settled"].items()) state.settled.insert(digest.str());
  return state;
}

BackendState BackendState::read(const Value& stored) {
  BackendState state = read_without_fields(stored);
  state.added = unpacked_fields(stored["added"].str());
  for (const Value& loan : stored["loans"].items())
    state.loans.push_back({loan["lender"], unpacked_fields(loan["fields"].str())});
  return state;
}

Value BackendState::write() const {
  Value stored;
  if (!added.empty()) stored.set("added", packed_fields(added));
  for (const Loan& loan : loans) {
    if (loan.fields.empty()) continue;
    stored.edit("loans").push_back(Value::map({{"lender", loan.lender}, {"fields", packed_fields(loan.fields)}}));
  }
  for (const std::string& digest : settled) stored.edit("settled").push_back(digest);
  if (has_written) stored.set("written", true);
  if (creates_bare) stored.set("bare", true);
  if (!footprint.fields.empty()) stored.set("declared", footprint.fields);
  if (!footprint.neighbours.empty()) stored.set("neighbours", footprint.neighbours);
  if (!footprint.items.is_null()) stored.set("items", footprint.items);
  if (!leftovers.empty()) stored.set("leftovers", leftovers);
  if (!leftovers.empty() && has_stale_leftovers) stored.set("stale", true);
  if (has_taken_over) stored.set("heir", true);
  if (!stored.is_null()) stored.set("version", memo_version);
  return stored;
}

}  // namespace graft::kubernetes
