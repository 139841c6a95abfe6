#include <algorithm>
#include <iostream>
#include <iterator>

#include "cli/catalog_files.h"
#include "cli/commands.h"
#include "cli/progress_view.h"
#include "cli/who_view.h"
#include "core/files.h"
#include "core/json_writer.h"
#include "core/workers.h"
#include "ledger/stored_ledger.h"
#include "who/who.h"
#include "wiring/stores.h"

namespace graft::cli {
namespace {

// One that cannot be read is thrown, or all that it holds would pass for nobody's. Returns how many there are.
std::size_t add_ledgers(const Arguments& arguments, who::Sources& sources) {
  constexpr std::size_t at_once = 8;
  const StackName any = wiring::ledger_name({"any"}, arguments.ledger, arguments.kube());
  const auto store = wiring::open_store(any, arguments.ledger, arguments.kube(), wiring::Access::read);
  const std::vector<StackName> stacks = store->stacks();
  std::vector<std::vector<std::shared_ptr<const Record>>> records(stacks.size());
  parallel_for(stacks.size(), at_once,
               [&](std::size_t at) { records[at] = ledger::open(store->beside(stacks[at]))->records(); });
  for (std::size_t at = 0; at < stacks.size(); ++at) sources.add_stack(stacks[at], records[at]);
  return stacks.size();
}

who::StateFile read_state_file(const std::string& path) {
  if (path != "-") return {path, terraform::read_state(read_file(path), "the state " + path)};
  return {"stdin",
          terraform::read_state({std::istreambuf_iterator<char>(std::cin), {}}, "the state on standard input")};
}

who::Census take_census(const Arguments& arguments) {
  if (arguments.types.empty() && arguments.space.empty()) {
    fail(ErrorKind::input, "who needs --type TYPE or -n NAMESPACE", "see graft who --help");
  }
  if (!arguments.space.empty() && !arguments.tags.empty())
    fail(ErrorKind::input, "--tag goes with a cloud's types, not with -n");
  const Value tags = read_tag_flags(arguments.tags);
  who::Sources sources;
  for (const std::string& path : arguments.states) sources.states.push_back(read_state_file(path));
  ProgressView view("reading the ledgers");
  const std::size_t stacks = add_ledgers(arguments, sources);
  const who::OnProgress on_progress = [&](std::string doing) { view.set_idle_text(std::move(doing)); };
  provider::Providers providers;
  use_catalog_files(providers, arguments);
  who::Census census =
      arguments.space.empty()
          ? who::in_cloud(providers, arguments.types, tags, sources, on_progress)
          : who::in_namespace(kube::Client(kube::load_config({arguments.kubeconfig, arguments.context})),
                              arguments.space, arguments.types, sources, on_progress);
  if (stacks == 0)
    census.warnings.push_back(fmt::format("--ledger {} holds no stack, so none is named", arguments.ledger));
  if (arguments.unheld)
    std::erase_if(census.objects, [](const who::HeldObject& object) { return !object.holders.empty(); });
  return census;
}

}  // namespace

int run_who(const Arguments& arguments) {
  const who::Census census = take_census(arguments);
  for (const std::string& warning : census.warnings) print_warnings({{ErrorKind::terminal, warning}});
  if (arguments.wants_json()) {
    print_result(to_pretty_json(to_value(census)) + "\n");
  } else {
    print_result(arguments.output == "html" ? render_census_page(census)
                                            : render_census(census, Painter(Stream::results)));
  }
  for (const who::Gap& gap : census.gaps) print_errors({{gap.error.kind, gap.str(), gap.error.hint}});
  return census.gaps.empty() ? exit_success : exit_failure;
}

}  // namespace graft::cli
