#include "controller/approval.h"

#include <algorithm>
#include <map>
#include <set>

#include "controller/outcome.h"
#include "core/json_writer.h"
#include "core/secrets.h"
#include "core/text.h"

namespace graft::controller {
namespace {

constexpr std::size_t most_plan_lines = 500;
constexpr std::size_t longest_plan_line = 300;

bool is_proposed(const Row& row) {
  return !row.error && (row.writes || row.deferred || row.action == Action::adopt || has_left(row));
}

std::string line_for(const FieldChange& change) {
  const std::string after = to_json(masked(change.after));
  if (change.before.is_null()) return fmt::format("  + {} = {}", change.path, after);
  if (change.after.is_null()) return fmt::format("  - {}", change.path);
  return fmt::format("  ~ {} = {} -> {}", change.path, to_json(masked(change.before)), after);
}

}  // namespace

bool needs_approval(const Report& plan) { return std::any_of(plan.rows.begin(), plan.rows.end(), is_proposed); }

Value describe_plan(const Report& plan, const std::string& id) {
  std::map<Action, int> counts;
  std::vector<std::string> lines;
  std::size_t left_out = 0;
  const auto add = [&](const std::string& line) {
    if (lines.size() == most_plan_lines) {
      ++left_out;
    } else {
      lines.push_back(shortened(line, longest_plan_line));
    }
  };
  for (const Row& row : plan.rows) {
    if (!is_proposed(row)) continue;
    ++counts[row.action];
    add(fmt::format("{} {}: {}", name_of(row.action), row.id, row.label.empty() ? row.reason : row.label));
    for (const FieldChange& change : row.changes) add(line_for(change));
  }
  if (left_out != 0)
    lines.push_back(fmt::format("and {} more lines, which graft plan --ledger cluster shows", left_out));

  std::vector<std::string> totals;
  totals.reserve(counts.size());
  for (const auto& [action, count] : counts) {
    totals.push_back(fmt::format("{} to {}", count, action == Action::wait ? "decide later" : name_of(action)));
  }
  return Value::map({{"changes", Value::strings(lines)}, {"id", id}, {"summary", join(totals, ", ")}});
}

bool Approval::spend(const Report& run) {
  rest_.settlement.reset();
  std::set<std::string> done;
  bool has_more = false;
  bool has_failed = false;
  for_each_object(run, [&](const Row& row, const Row& /*whole*/) {
    const bool is_retried = row.error && row.error->kind == ErrorKind::transient;
    const bool goes_on = is_retried || (!row.waiting_for.empty() && (!row.writes || row.action == Action::replace));
    has_more = has_more || is_retried || !row.waiting_for.empty();
    has_failed = has_failed || (row.error && !is_retried && !row.blocked);
    if (!goes_on && !row.blocked) done.insert(row.id);
  });
  const auto strike = [&](Row& row) {
    if (done.erase(row.id) != 0) row = {.id = row.id};
  };
  for (Row& row : rest_.report.rows) {
    if (row.parts.empty()) strike(row);
    std::for_each(row.parts.begin(), row.parts.end(), strike);
  }
  // The rest were approved through a row that could not be expanded then.
  for (const std::string& id : done) rest_.report.rows.push_back({.id = id});
  return has_more && !has_failed;
}

}  // namespace graft::controller
