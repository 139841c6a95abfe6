#include "controller/history.h"

#include <algorithm>
#include <utility>

#include "controller/outcome.h"
#include "core/encoding.h"
#include "core/json_writer.h"

namespace graft::controller {
namespace {

using namespace std::chrono_literals;

constexpr int most_repairs = 5;
constexpr Duration lasting_peace = 1min;

Duration pause_after(ErrorKind kind, int failures) {
  if (kind == ErrorKind::denied) return backoff(failures, 1min, 10min);
  return kind == ErrorKind::transient ? backoff(failures, 1s, 30s) : backoff(failures, 5s, 5min);
}

std::string digest_of(const Value& value) { return sha256_hex(to_json(value)).substr(0, 16); }

// By path, the digests of what was written. Making the object counts as one write, to the empty path.
std::map<std::string, std::string> values_written(const Row& row) {
  std::map<std::string, std::string> values;
  Value whole = Value::map();
  for (const FieldChange& change : row.changes) whole.set(change.path, change.after);
  if (row.action == Action::create) return {{"", digest_of(whole)}};
  for (const Member& change : whole.members()) values[change.key] = digest_of(change.value);
  return values;
}

Error fight_over(const Row& row, const std::string& path) {
  const auto change = std::find_if(row.changes.begin(), row.changes.end(),
                                   [&](const FieldChange& each) { return each.path == path && !each.note.empty(); });
  if (path.empty()) {
    return {ErrorKind::terminal, fmt::format("{} is deleted again and again", row.label),
            "stop what deletes it, or set lifecycle create: once"};
  }
  return {ErrorKind::terminal,
          fmt::format("{} of {} is reverted again and again{}", path, row.label,
                      change == row.changes.end() ? "" : ", and was last " + change->note),
          "stop the other writer, drop the field, or list it under lifecycle initial"};
}

}  // namespace

History::Holds History::holds_at(Clock::time_point now) const {
  Holds holds;
  for (const auto& [object, hold] : holds_) {
    if (now >= hold.until) continue;
    if (hold.of_reads) {
      holds.reads.emplace(object, hold.error);
    } else {
      holds.writes.emplace(hold.row, hold.error);
    }
  }
  return holds;
}

void History::note(const Report& report, const Holds& holds, const Calls& calls, Clock::time_point now) {
  next_try_.reset();
  contested_.clear();
  std::optional<ErrorKind> unsettled;
  const auto note_unsettled = [&](ErrorKind kind) {
    if (unsettled != ErrorKind::transient) unsettled = kind;
  };
  for (const Error& error : report.errors) note_unsettled(error.kind);

  std::set<std::string> present;
  for_each_object(report, [&](const Row& row, const Row& whole) {
    present.insert(row.id);
    if (row.blocked || calls.refused.contains(row.id)) return;
    if (!row.waiting_for.empty()) note_unsettled(ErrorKind::transient);
    if (!row.error) return note_repair(row, whole, now);

    const auto held = holds.writes.find(whole.id);
    const bool was_held = held != holds.writes.end() && held->second.message == row.error->message;
    const bool was_written = calls.written.contains(row.id);
    if (was_held || holds.reads.contains(row.id)) {
      const auto hold = holds_.find(row.id);
      if (hold == holds_.end()) return note_unsettled(ErrorKind::terminal);  // another part of its row is held
      try_by(hold->second.until);
      if (hold->second.is_fight) contested_.insert(whole.id);
    } else if (row.error->kind == ErrorKind::denied || (was_written && row.error->kind != ErrorKind::transient)) {
      note_failure(row, whole, was_written, now);
    } else {
      note_unsettled(row.error->kind);
    }
  });
  // What left a stack that failed was not looked at.
  if (!report.failed()) {
    std::erase_if(holds_, [&](const auto& entry) { return !present.contains(entry.first); });
    std::erase_if(repairs_, [&](const auto& entry) { return !present.contains(entry.first); });
  }
  note_end(unsettled, now);
}

void History::note(const Error& error, Clock::time_point now) {
  next_try_.reset();
  note_end(error.kind, now);
}

void History::note_end(std::optional<ErrorKind> unsettled, Clock::time_point now) {
  if (std::exchange(unsettled_, unsettled) != unsettled) unsettled_runs_ = 0;
  if (unsettled) try_by(now + pause_after(*unsettled, unsettled_runs_++));
}

void History::note_failure(const Row& row, const Row& whole, bool was_written, Clock::time_point now) {
  Hold& hold = holds_[row.id];
  hold = {.error = *row.error,
          .of_reads = !was_written,
          .failures = hold.failures + 1,
          .until = now + pause_after(row.error->kind, hold.failures),
          .row = whole.id};
  try_by(hold.until);
}

void History::note_repair(const Row& row, const Row& whole, Clock::time_point now) {
  const std::map<std::string, std::string> written = row.writes ? values_written(row) : decltype(written)();
  std::map<std::string, Repairs>& fields = repairs_[row.id];
  std::erase_if(fields, [&](const auto& field) {
    return !written.contains(field.first) && now - field.second.last > lasting_peace;
  });
  const Repairs* worst = nullptr;
  std::string worst_path;
  for (const auto& [path, value] : written) {
    Repairs& repairs = fields[path];
    repairs = {value, repairs.value == value ? repairs.count + 1 : 1, now};
    if (repairs.count >= most_repairs && (worst == nullptr || repairs.count > worst->count)) {
      worst = &repairs;
      worst_path = path;
    }
  }
  // The hold shows only if the field is reverted once more.
  const auto hold = holds_.find(row.id);
  if (worst != nullptr) {
    holds_[row.id] = {.error = fight_over(row, worst_path),
                      .is_fight = true,
                      .until = now + backoff(worst->count - most_repairs, 4min, 30min),
                      .row = whole.id};
  } else if (hold != holds_.end() && (!hold->second.is_fight || fields.empty())) {
    holds_.erase(hold);
  }
  if (fields.empty()) repairs_.erase(row.id);
}

void History::try_by(Clock::time_point time) { next_try_ = std::min(time, next_try_.value_or(time)); }

}  // namespace graft::controller
