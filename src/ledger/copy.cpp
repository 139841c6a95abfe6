#include "ledger/copy.h"

#include "core/error.h"

namespace graft::ledger {

void copy_ledger(Store& from, Store& to) {
  const std::optional<std::string> head = from.read_head();
  if (!head) fail(ErrorKind::terminal, "there is no ledger in " + from.location());
  if (to.read_head()) fail(ErrorKind::terminal, fmt::format("there is a ledger in {} already", to.location()));
  for (const std::string& name : from.list_segments()) {
    if (const std::optional<std::string> segment = from.read_segment(name)) to.write_segment(name, *segment);
  }
  from.check_hold();
  to.swap_head(*head);
}

}  // namespace graft::ledger
