#include "controller/telemetry/announce.h"

#include "controller/telemetry/log.h"
#include "core/text.h"

namespace graft::controller {
namespace {

// Empty for an action that is no deed.
std::string past_tense_of(Action action) {
  switch (action) {
    case Action::create: return "Created";
    case Action::adopt: return "Adopted";
    case Action::update: return "Updated";
    case Action::replace: return "Replaced";
    case Action::remove: return "Deleted";
    case Action::release: return "Released";
    case Action::abandon: return "Abandoned";
    default: return {};
  }
}

void log_about(const Value& object, Level level, std::string_view message, Value::Members fields) {
  fields.push_back({"kind", object["kind"]});
  for (const char* key : {"namespace", "name"}) fields.push_back({key, object["metadata"][key].str()});
  log(level, message, std::move(fields));
}

}  // namespace

void announce_writes(const Value& object, const Report& report, Events& events, Metrics& metrics) {
  for_each_object(report, [&](const Row& row, const Row& /*whole*/) {
    const std::string deed = past_tense_of(row.action);
    const bool only_recorded = row.action == Action::adopt || (has_left(row) && row.action != Action::remove);
    if (row.error || deed.empty() || (!row.writes && !only_recorded)) return;
    std::vector<std::string> paths;
    for (const FieldChange& change : row.changes) paths.push_back(change.path);
    std::string message = fmt::format("{}: {} {}", row.id, lower(deed), row.label);
    if (row.writes && row.action != Action::create && !paths.empty()) message += ": " + join_some(paths, 8);
    events.record(object, Events::Type::normal, deed, message);
    log_about(object, Level::info, message, {{"action", name_of(row.action)}, {"resource", row.id}});
    if (row.writes) metrics.count_write(name_of(row.action));
  });
}

void announce_outcome(const Value& object, const Outcome& outcome, Events& events) {
  const bool is_stalled = outcome.state == Outcome::State::stalled;
  log_about(object, outcome.failures.empty() ? Level::info : Level::warning, outcome.message,
            {{"reason", outcome.reason}, {"state", name_of(outcome.state)}});
  if (is_stalled || outcome.state == Outcome::State::awaiting_approval) {
    events.record(object, is_stalled ? Events::Type::warning : Events::Type::normal, outcome.reason, outcome.message);
  }
  if (!outcome.report) return;
  for (const Error& warning : outcome.report->warnings) log_about(object, Level::warning, warning.str(), {});
}

}  // namespace graft::controller
