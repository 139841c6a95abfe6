#include "engine/engine.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "engine/analysis.h"
#include "engine/teardown.h"
#include "engine/walk.h"

namespace graft::engine {
namespace {

Analysis checked_analysis(const Stack& stack, const Drivers& drivers, std::vector<Error>& warnings) {
  Diagnostics diagnostics;
  Analysis analysis = analyse(stack, drivers, diagnostics);
  diagnostics.throw_if_any();
  warnings = diagnostics.warnings();
  return analysis;
}

void append_fingerprint(std::string& text, const Row& row) {
  for (const Row& part : row.parts) append_fingerprint(text, part);
  if (!row.parts.empty() || (!row.writes && !row.deferred)) return;
  append_json(text, Value::list({row.id, name_of(row.action), row.label, row.uid}));
  for (const FieldChange& change : row.changes)
    append_json(text, Value::list({change.path, change.before, change.after}));
}

}  // namespace

void validate(const Stack& stack, const Drivers& drivers, Diagnostics& diagnostics) {
  analyse(stack, drivers, diagnostics);
}

std::map<std::string, std::vector<std::string>> dependencies(const Stack& stack, const Drivers& drivers) {
  std::vector<Error> warnings;
  const Edges edges = checked_analysis(stack, drivers, warnings).edges;
  std::map<std::string, std::vector<std::string>> by_id;
  for (std::size_t index = 0; index < edges.size(); ++index) {
    std::vector<std::string>& earlier = by_id[stack.graph.resources[index].id];
    for (const std::size_t other : edges[index]) earlier.push_back(stack.graph.resources[other].id);
  }
  return by_id;
}

Report reconcile(const Stack& stack, const Drivers& drivers, Ledger& ledger, const Options& options) {
  Report report;
  const Analysis analysis = checked_analysis(stack, drivers, report.warnings);
  if (ledger.is_new()) {
    report.warnings.insert(report.warnings.end(), analysis.ledger_uses.begin(), analysis.ledger_uses.end());
  }

  Run run(stack.name, drivers, ledger, options);
  Rows rows;
  {
    Walk walk(run, stack, analysis.edges);
    walk.run();
    if (!options.write) report.held_back = walk.hold_back_deleting_modules();
    walk.add_rows(rows);
    report.outputs = walk.outputs(report.errors);
  }
  // The plan removes an entry that a later resource has turned out to declare. Knowing that, the next one leaves it.
  if (!options.write && run.claims.missed_any()) {
    run.join_workers();
    Options wiser = options;
    wiser.handed_over = run.claims.handed_over();
    return reconcile(stack, drivers, ledger, wiser);
  }
  // A resource that was not resolved may be the very one that a leftover record belongs to.
  if (rows.is_complete() && report.errors.empty() && !(options.write && rows.any_waits()))
    tear_down_unclaimed(run, rows);
  report.rows = rows.take();
  const Value last_outputs = ledger.outputs();
  report.changes_ledger = report.outputs.members() != last_outputs.members();
  run.finish(report);
  return report;
}

Report destroy(const StackName& stack, const Drivers& drivers, Ledger& ledger, const Options& options) {
  Run run(stack, drivers, ledger, options);
  Rows rows;
  tear_down_unclaimed(run, rows);
  Report report{.outputs = rows.is_complete() && !rows.any_waits() ? Value() : ledger.outputs()};
  report.rows = rows.take();
  run.finish(report);
  return report;
}

bool has_input_error(const Report& report) {
  const auto is_input = [](const Error& error) { return error.kind == ErrorKind::input; };
  return std::any_of(report.errors.begin(), report.errors.end(), is_input) ||
         std::any_of(report.rows.begin(), report.rows.end(),
                     [&](const Row& row) { return row.error && is_input(*row.error); });
}

std::string plan_id(const Report& plan, const std::string& salt) {
  std::vector<std::string> rows;
  for (const Row& row : plan.rows) append_fingerprint(rows.emplace_back(), row);
  std::sort(rows.begin(), rows.end());  // teardown rows come in the order of their progress
  std::string text = salt;
  for (const std::string& row : rows) text += row;
  return sha256_hex(text).substr(0, 16);
}

}  // namespace graft::engine
