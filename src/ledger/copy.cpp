#include "ledger/copy.h"

#include "core/error.h"
#include "ledger/stored_ledger.h"

namespace graft::ledger {

void copy_ledger(const std::shared_ptr<Store>& from, const std::shared_ptr<Store>& to) {
  const std::unique_ptr<Ledger> original = open(from);
  if (original->is_new()) fail(ErrorKind::terminal, "there is no ledger in " + from->location());
  const std::unique_ptr<Ledger> copy = open(to);
  if (!copy->is_new()) fail(ErrorKind::terminal, fmt::format("there is a ledger in {} already", to->location()));
  for (const auto& record : original->records()) copy->put(record);
  for (const auto& record : original->history()) copy->put(record);
  copy->set_outputs(original->outputs());
  from->check_hold();
  copy->finish();
}

}  // namespace graft::ledger
