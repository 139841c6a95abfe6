#include "backends/kubernetes/backend_state.h"

#include "core/error.h"
#include "core/json_writer.h"
#include "input/json.h"

namespace graft::kubernetes {
namespace {

constexpr int memo_version = 1;

// As text, a set takes a tenth of the memory that it would as a tree.
Value packed(const FieldSet& fields) { return to_json(write_fields(fields)); }

FieldSet unpacked(const Value& text) {
  return text.is_null() ? FieldSet() : read_fields(input::parse_json(text.str(), "a list of fields in the ledger"));
}

}  // namespace

BackendState BackendState::read_without_fields(const Value& stored) {
  if (stored["version"].int_or(memo_version) > memo_version) {
    fail(ErrorKind::terminal, "the ledger's record of this object is from a newer graft", "upgrade graft");
  }
  BackendState state{.has_written = stored["written"].is_true(), .creates_bare = stored["bare"].is_true()};
  for (const Value& digest : stored["settled"].items()) state.settled.insert(digest.str());
  return state;
}

BackendState BackendState::read(const Value& stored) {
  BackendState state = read_without_fields(stored);
  state.added = unpacked(stored["added"]);
  for (const Value& loan : stored["loans"].items()) state.loans.push_back({loan["lender"], unpacked(loan["fields"])});
  return state;
}

Value BackendState::write() const {
  Value stored;
  if (!added.empty()) stored.set("added", packed(added));
  for (const Loan& loan : loans) {
    if (loan.fields.empty()) continue;
    stored.edit("loans").push_back(Value::map({{"lender", loan.lender}, {"fields", packed(loan.fields)}}));
  }
  for (const std::string& digest : settled) stored.edit("settled").push_back(digest);
  if (has_written) stored.set("written", true);
  if (creates_bare) stored.set("bare", true);
  if (!stored.is_null()) stored.set("version", memo_version);
  return stored;
}

}  // namespace graft::kubernetes
