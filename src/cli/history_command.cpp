#include "cli/commands.h"
#include "cli/ledger_access.h"
#include "cli/report_view.h"
#include "core/json_writer.h"
#include "engine/engine.h"

namespace graft::cli {
namespace {

std::string render_revision(const Value& revision, const Painter& paint) {
  std::string about = fmt::format("{}, by {}", revision["time"].str(), revision["who"].str());
  if (revision.contains("undoes")) about += fmt::format(", undid revision {}", revision["undoes"].as_int());
  if (revision["unfinished"].is_true()) about += ", unfinished";
  std::string text = paint(Colour::bold, fmt::format("Revision {}", revision["revision"].as_int())) +
                     paint(fmt::format(" ({})\n", about));
  for (const Value& row : revision["resources"].items()) {
    const std::string& action = row["action"].str();
    text += fmt::format("  {} {}\n",
                        paint(colour_of(action_named(action).value_or(Action::none)), fmt::format("{:7}", action)),
                        paint(fmt::format("{}  {}{}", row["id"].str(), row["object"].str(),
                                          row["error"].is_null() ? "" : " (failed)")));
    if (action == "create") continue;
    for (const Value& change : row["changes"].items()) {
      text += paint(fmt::format("            {} = {} -> {}\n", change["path"].str(), to_json(change["before"]),
                                to_json(change["after"])));
    }
  }
  if (revision.contains("omitted")) text += fmt::format("  and {} more\n", revision["omitted"].as_int());
  return text;
}

}  // namespace

int run_history(const Arguments& arguments) {
  const StackName stack = named_stack(arguments);
  const Value revisions = engine::revisions_in(*read_existing_ledger(stack, arguments));
  if (arguments.wants_json()) {
    print_result(to_pretty_json(Value::map({{"revisions", revisions}, {"stack", stack.name}})) + "\n");
    return exit_success;
  }
  const Painter paint(Stream::results);
  std::string text;
  for (const Value& revision : revisions.items()) text += (text.empty() ? "" : "\n") + render_revision(revision, paint);
  print_result(text.empty() ? fmt::format("Stack {} has no revision yet.\n", stack.str()) : text);
  return exit_success;
}

}  // namespace graft::cli
