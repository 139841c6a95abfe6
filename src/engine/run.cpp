#include "engine/run.h"

#include <algorithm>

#include "core/json_writer.h"

namespace graft::engine {

Run::Run(StackName name, const Drivers& all_drivers, Ledger& its_ledger, const Options& its_options)
    : stack(std::move(name)),
      drivers(all_drivers),
      ledger(its_ledger),
      options(its_options),
      bound(its_options.bound),
      records(its_ledger, its_options.write),
      claims(its_options.handed_over) {}

bool Run::is_halted() const { return (options.stop != nullptr && *options.stop) || Clock::now() >= options.deadline; }

Error Run::halt_error(std::string_view doing) const {
  const bool stopped = options.stop != nullptr && *options.stop;
  return {ErrorKind::transient, fmt::format("{} {}", stopped ? "interrupted" : "timed out", doing),
          stopped ? "" : "run again, or raise --timeout"};
}

Connection& Run::connection_for(const Subject& subject) {
  std::string key = fmt::format("{} {} ", static_cast<int>(subject.kind), provider_of(subject.type));
  append_json(key, subject.target);
  std::unique_ptr<Connection>& connection = connections_[key];
  if (!connection) connection = std::make_unique<Connection>(*drivers.at(subject.kind), subject.kind, options.parallel);
  return *connection;
}

void Run::drive_until(const std::function<bool()>& is_done) {
  // Results ride along with the next intent, or are committed here; until then the intents cover them.
  constexpr Duration commit_interval{1000};
  Clock::time_point next_commit = Clock::now() + commit_interval;
  const auto on_idle = [&] {
    for (const auto& [key, connection] : connections_) connection->flush();
    if (!options.write || Clock::now() < next_commit) return;
    Diagnostics reported_by_the_last_commit;
    reported_by_the_last_commit.attempt({}, [&] { ledger.commit(); });
    next_commit = Clock::now() + commit_interval;
  };
  loop.run({is_done, [this] { return is_halted(); }, on_idle});
}

void Run::join_workers() {
  for (const auto& [key, connection] : connections_) {
    const std::string label = connection->place().label;
    if (!label.empty() && std::find(places_.begin(), places_.end(), label) == places_.end()) places_.push_back(label);
  }
  connections_.clear();
}

void Run::announce(Progress::Step step, const Row& row) {
  if (!options.on_progress) return;
  const std::lock_guard lock(mutex_);
  options.on_progress({step, row});
}

void Run::warn(Error warning) {
  const std::lock_guard lock(mutex_);
  warnings_.push_back(std::move(warning));
}

void Run::finish(Report& report) {
  join_workers();
  report.stack = stack.name;
  report.places = places_;
  report.handed_over = claims.handed_over();
  report.warnings.insert(report.warnings.end(), warnings_.begin(), warnings_.end());
  report.changes_ledger = report.changes_ledger || records.differs_from_ledger();
  const bool settles = !options.write && options.record_if_settled && report.is_settled() && !has_input_error(report);
  if (settles) records.write_back();
  if (!options.write && !settles) return;
  try {
    ledger.set_outputs(report.outputs);
    ledger.commit();
  } catch (const Failure& failure) {
    report.errors.push_back(failure.error());
  }
}

}  // namespace graft::engine
