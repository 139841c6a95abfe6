#include "cli/ledger_access.h"

#include <utility>

#include "cli/interruption.h"
#include "cli/terminal.h"
#include "ledger/stored_ledger.h"
#include "model/stack_reader.h"
#include "wiring/stores.h"

namespace graft::cli {

StackName named_stack(const Arguments& arguments) {
  Diagnostics diagnostics;
  check_stack_name(arguments.stack, {}, diagnostics);
  diagnostics.throw_if_any();
  return wiring::ledger_name({arguments.stack}, arguments.ledger, arguments.kube());
}

Duration timeout_of(const Arguments& arguments) {
  const std::optional<Duration> timeout = parse_duration(arguments.timeout);
  if (!timeout || *timeout == Duration::zero()) {
    fail(ErrorKind::input, fmt::format("--timeout cannot be \"{}\"", arguments.timeout),
         "give a time with its unit, such as 90s, 30m or 1h30m");
  }
  return *timeout;
}

std::unique_ptr<Ledger> read_ledger(const StackName& stack, const Arguments& arguments) {
  return ledger::open(wiring::open_store(stack, arguments.ledger, arguments.kube(), wiring::Access::read));
}

std::unique_ptr<Ledger> read_existing_ledger(const StackName& stack, const Arguments& arguments) {
  std::unique_ptr<Ledger> ledger = read_ledger(stack, arguments);
  if (ledger->is_new()) throw Failure(missing_ledger(stack, arguments));
  return ledger;
}

std::shared_ptr<ledger::Store> lock_store(const StackName& stack, const Arguments& arguments) {
  auto store = wiring::open_store(stack, arguments.ledger, arguments.kube(), wiring::Access::write);
  bool announced = false;
  store->lock(Clock::now() + timeout_of(arguments), [&](const std::string& holder) {
    if (interruption()) fail(ErrorKind::terminal, "interrupted while waiting for the ledger");
    if (std::exchange(announced, true)) return;
    print_message(
        Painter(Stream::messages)(fmt::format("Waiting for stack {}, which {} holds.\n", stack.str(), holder)));
  });
  return store;
}

std::unique_ptr<Ledger> lock_ledger(const StackName& stack, const Arguments& arguments) {
  return ledger::open(lock_store(stack, arguments));
}

Error missing_ledger(const StackName& stack, const Arguments& arguments) {
  return {ErrorKind::terminal, fmt::format("stack {} has no ledger in {}", stack.str(), arguments.ledger),
          "check --stack and --ledger"};
}

}  // namespace graft::cli
