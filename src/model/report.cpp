#include "model/report.h"

#include <algorithm>
#include <array>

#include "core/secrets.h"

namespace graft {
namespace {

constexpr std::array<std::string_view, 10> action_names{"none",   "create",  "adopt",   "update",  "replace",
                                                        "delete", "release", "abandon", "observe", "wait"};

Value change_to_value(const FieldChange& change) {
  Value value = Value::map({{"after", masked(change.after)}, {"before", masked(change.before)}, {"path", change.path}});
  if (!change.note.empty()) value.set("note", change.note);
  return value;
}

Value row_to_value(const Row& row) {
  Value changes = Value::list();
  for (const FieldChange& change : row.changes) changes.push_back(change_to_value(change));
  Value value = Value::map({{"action", name_of(row.action)},
                            {"changes", std::move(changes)},
                            {"error", row.error ? Value(row.error->str()) : Value()},
                            {"id", row.id},
                            {"notes", Value::strings(row.notes)},
                            {"object", row.label},
                            {"reason", row.reason},
                            {"writes", row.writes}});
  for (const Row& part : row.parts) value.edit("parts").push_back(row_to_value(part));
  for (const Row& part : row.details) value.edit("parts").push_back(row_to_value(part));
  return value;
}

Value errors_to_value(const std::vector<Error>& errors) {
  Value texts = Value::list();
  for (const Error& error : errors) texts.push_back(error.str());
  return texts;
}

}  // namespace

std::string_view name_of(Action action) { return action_names.at(static_cast<std::size_t>(action)); }

std::optional<Action> action_named(std::string_view name) {
  const auto* found = std::find(action_names.begin(), action_names.end(), name);
  if (found == action_names.end()) return std::nullopt;
  return static_cast<Action>(found - action_names.begin());
}

bool Report::failed() const {
  return !errors.empty() || std::any_of(rows.begin(), rows.end(), [](const Row& row) { return row.error.has_value(); });
}

bool Report::stops_run() const {
  const auto stops = [](const Error& error) { return error.scope == ErrorScope::run; };
  return std::ranges::any_of(errors, stops) ||
         std::ranges::any_of(rows, [&](const Row& row) { return row.error && stops(*row.error); });
}

bool Report::has_changes() const {
  return std::any_of(rows.begin(), rows.end(),
                     [](const Row& row) { return row.writes || row.deferred || row.action == Action::wait; });
}

bool Report::is_settled() const {
  return !has_changes() &&
         std::all_of(rows.begin(), rows.end(), [](const Row& row) { return row.waiting_for.empty(); });
}

Value to_value(const Report& report) {
  Value rows = Value::list();
  for (const Row& row : report.rows) rows.push_back(row_to_value(row));
  return Value::map({{"errors", errors_to_value(report.errors)},
                     {"outputs", report.outputs.is_null() ? Value::map() : masked(report.outputs)},
                     {"resources", std::move(rows)},
                     {"stack", report.stack},
                     {"warnings", errors_to_value(report.warnings)}});
}

}  // namespace graft
