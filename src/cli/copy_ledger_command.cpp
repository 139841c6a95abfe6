#include "cli/commands.h"
#include "cli/ledger_access.h"
#include "cli/terminal.h"
#include "core/json_writer.h"
#include "ledger/copy.h"
#include "ledger/stored_ledger.h"

namespace graft::cli {

int run_copy_ledger(const Arguments& arguments) {
  Arguments there = arguments;
  there.ledger = arguments.to_ledger;
  const StackName stack = named_stack(arguments);
  const StackName copy = named_stack(there);
  // Before the locks, of which the second would wait for the first if both flags led to one place.
  read_existing_ledger(stack, arguments);
  if (!read_ledger(copy, there)->is_new()) {
    fail(ErrorKind::terminal, fmt::format("stack {} has a ledger in {} already", copy.str(), there.ledger),
         "if that one is not wanted, drop it with graft forget");
  }
  const std::shared_ptr<ledger::Store> from = lock_store(stack, arguments);
  const std::shared_ptr<ledger::Store> to = lock_store(copy, there);
  ledger::copy_ledger(from, to);
  const std::size_t records = ledger::open(to)->records().size();

  if (arguments.wants_json()) {
    const Value result =
        Value::map({{"stack", stack.name}, {"from", from->location()}, {"to", to->location()}, {"records", records}});
    print_result(to_pretty_json(result) + "\n");
  } else {
    print_result(Painter(Stream::results)(fmt::format("Copied {} records to {}.\n", records, to->location())));
  }
  print_warnings({{.message = fmt::format("the ledger in {} is still there, and a run from it would not know of runs "
                                          "from the copy",
                                          from->location()),
                   .hint = "once everyone uses the copy, drop the old one with graft forget"}});
  return exit_success;
}

}  // namespace graft::cli
