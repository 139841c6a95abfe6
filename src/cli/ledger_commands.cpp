// status, forget and move, which touch the ledger and nothing else.

#include <algorithm>
#include <array>

#include "cli/commands.h"
#include "cli/ledger_access.h"
#include "cli/terminal.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "engine/engine.h"
#include "engine/move.h"
#include "model/stack_reader.h"
#include "policy/gate.h"

namespace graft::cli {
namespace {

using Records = std::vector<std::shared_ptr<const Record>>;

// As the ledger has it; a break-glass key on the live object may yet narrow it.
std::string_view teardown_word(const Record& record, const Records& all) {
  Lifecycle lifecycle = record.lifecycle;
  if (!record.parent_slot.empty() && !lifecycle.on_delete) {
    const auto parent = std::ranges::find_if(all, [&](const auto& each) { return each->slot == record.parent_slot; });
    if (parent != all.end()) lifecycle = (*parent)->lifecycle;
  } else if (record.kind == ResourceKind::module && !lifecycle.on_delete) {
    return "by part";
  }
  switch (policy::teardown_for({lifecycle, record.origin, record.holds_data}).teardown) {
    case Teardown::remove: return "delete";
    case Teardown::release: return "release";
    case Teardown::abandon: break;
  }
  return "abandon";
}

Value rows_of(const Records& records, const std::string& parent_slot) {
  Value rows = Value::list();
  for (const auto& record : records) {
    if (record->parent_slot != parent_slot) continue;
    std::vector<std::string> paths;
    paths.reserve(record->entries.size());
    for (const OwnedEntry& entry : record->entries) paths.push_back(entry.path);
    rows.push_back(Value::map({{"id", record->id},
                               {"object", record->label},
                               {"uid", record->uid},
                               {"place", record->place.label},
                               {"origin", name_of(record->origin)},
                               {"onDestroy", teardown_word(*record, records)},
                               {"lifecycle", write_lifecycle(record->lifecycle)},
                               {"entries", Value::strings(paths)},
                               {"pending", record->intent.has_value()}}));
    if (record->kind == ResourceKind::module && parent_slot.empty()) {
      rows.edit_items().back().set("parts", rows_of(records, record->slot));
    }
  }
  return rows;
}

Value records_to_value(const StackName& stack, const Records& records) {
  return Value::map({{"stack", stack.name}, {"resources", rows_of(records, "")}});
}

std::string render_records(const Records& records, const Painter& paint) {
  using Cells = std::array<std::string, 5>;
  std::vector<Cells> table{{"ID", "ORIGIN", "ON DESTROY", "OBJECT", "PLACE"}};
  for (const auto& record : records) {
    table.push_back({record->id, std::string(name_of(record->origin)), std::string(teardown_word(*record, records)),
                     record->label + (record->intent ? " (a write is unfinished)" : ""), record->place.label});
  }
  std::array<std::size_t, 5> widths{};
  for (const Cells& cells : table) {
    for (std::size_t column = 0; column < cells.size(); ++column)
      widths.at(column) = std::max(widths.at(column), cells.at(column).size());
  }
  std::string text;
  for (const Cells& cells : table) {
    std::string line;
    for (std::size_t column = 0; column < cells.size(); ++column)
      line += fmt::format("{:{}}  ", cells.at(column), widths.at(column));
    text += paint(&cells == table.data() ? Colour::bold : Colour::plain, trim(line)) + "\n";
  }
  return text;
}

// The records of those ids and of their parts; with no id, all.
Records select_records(const Records& all, const std::vector<std::string>& ids) {
  const auto answers_to = [](const Record& record, const std::string& id) {
    return record.id == id || std::count(record.parents.begin(), record.parents.end(), id) != 0;
  };
  Diagnostics diagnostics;
  for (const std::string& id : ids) {
    if (std::any_of(all.begin(), all.end(), [&](const auto& record) { return answers_to(*record, id); })) continue;
    std::vector<std::string> known;
    for (const auto& record : all) known.push_back(record->id);
    const std::string hint = suggest(id, known);
    diagnostics.error({}, fmt::format("the ledger has no record of \"{}\"", id),
                      hint.empty() ? "graft status lists the ids" : hint);
  }
  diagnostics.throw_if_any();
  Records chosen = all;
  std::erase_if(chosen, [&](const auto& record) {
    return !ids.empty() &&
           std::none_of(ids.begin(), ids.end(), [&](const std::string& id) { return answers_to(*record, id); });
  });
  return chosen;
}

}  // namespace

int run_status(const Arguments& arguments) {
  const StackName stack = named_stack(arguments);
  const Records records = read_existing_ledger(stack, arguments)->records();
  print_result(arguments.wants_json() ? to_pretty_json(records_to_value(stack, records)) + "\n"
                                      : render_records(records, Painter(Stream::results)));
  return exit_success;
}

int run_forget(const Arguments& arguments) {
  const StackName stack = named_stack(arguments);
  if (!arguments.yes) require_terminal("forget");
  const std::unique_ptr<Ledger> ledger = lock_ledger(stack, arguments);
  if (ledger->is_new()) throw Failure(missing_ledger(stack, arguments));
  const Records chosen = select_records(ledger->records(), arguments.words);
  if (!arguments.yes) {
    print_message(render_records(chosen, Painter(Stream::messages)));
    confirm("Forget these? The objects stay as they are, and graft will neither delete nor release them.");
  }
  for (const auto& record : chosen) ledger->erase(record->slot);
  if (arguments.words.empty()) {
    ledger->set_outputs({});
    engine::erase_history(*ledger);
  }
  ledger->finish();
  print_result(arguments.wants_json()
                   ? to_pretty_json(records_to_value(stack, chosen)) + "\n"
                   : fmt::format("Forgot {} of the stack's records. No object was touched.\n", chosen.size()));
  return exit_success;
}

int run_move(const Arguments& arguments) {
  const StackName giver = named_stack(arguments);
  const StackName heir{arguments.to, giver.space};
  Diagnostics diagnostics;
  check_stack_name(heir.name, {}, diagnostics);
  if (heir == giver) diagnostics.error({}, "--to names the same stack as --stack");
  diagnostics.throw_if_any();
  if (!arguments.yes) require_terminal("move");
  // By name, so that two moves in opposite directions do not wait for each other.
  std::unique_ptr<Ledger> to = heir.name < giver.name ? lock_ledger(heir, arguments) : nullptr;
  const std::unique_ptr<Ledger> from = lock_ledger(giver, arguments);
  if (from->is_new()) throw Failure(missing_ledger(giver, arguments));
  if (!to) to = lock_ledger(heir, arguments);

  const Records chosen = select_records(from->records(), arguments.words);
  for (const auto& record : chosen) {
    const auto is_its_parent = [&](const auto& other) { return other->slot == record->parent_slot; };
    if (record->parent_slot.empty() || std::ranges::any_of(chosen, is_its_parent)) continue;
    fail(ErrorKind::input, record->id + " is a part of a module", "move the whole of " + record->parents.back());
  }
  if (!arguments.yes) {
    print_message(render_records(chosen, Painter(Stream::messages)));
    confirm(fmt::format("Move these to stack {}? No object is touched.", heir.str()));
  }
  engine::move_records(chosen, {giver, *from}, {heir, *to});
  print_result(
      arguments.wants_json()
          ? to_pretty_json(records_to_value(heir, chosen)) + "\n"
          : fmt::format("Moved {} of the stack's records to {}. Declare them there before its next apply, which "
                        "prunes what it does not declare.\n",
                        chosen.size(), heir.str()));
  return exit_success;
}

}  // namespace graft::cli
