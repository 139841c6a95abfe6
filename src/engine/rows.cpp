#include "engine/rows.h"

#include <algorithm>
#include <utility>

#include "core/encoding.h"

namespace graft::engine {
namespace {

bool is_teardown(Action action) {
  return action == Action::remove || action == Action::release || action == Action::abandon;
}

// The part that speaks for the whole: the first that is more than read, or of a teardown, the most drastic.
const Row& leading_part(const std::vector<Row>& parts) {
  const bool all_leave = std::all_of(parts.begin(), parts.end(), [](const Row& part) {
    return is_teardown(part.action) || (part.action == Action::none && part.uid.empty());
  });
  const std::vector<Action> ranks{Action::remove, Action::release, Action::abandon};
  for (const Action action : all_leave ? ranks : std::vector<Action>()) {
    const auto found =
        std::find_if(parts.rbegin(), parts.rend(), [&](const Row& part) { return part.action == action; });
    if (found != parts.rend()) return *found;
  }
  const auto found = std::find_if(parts.begin(), parts.end(), [](const Row& part) {
    return part.action != Action::observe && !is_teardown(part.action);
  });
  return found != parts.end() ? *found : parts.front();
}

void absorb(Row& whole, const Row& part) {
  const std::string name = part.id.substr(std::min(part.id.size(), whole.id.size() + 1));
  for (FieldChange change : part.changes) {
    change.path = fmt::format("{}:{}", name, change.path);
    whole.changes.push_back(std::move(change));
  }
  if (part.writes) whole.notes.push_back(fmt::format("{} {}: {}", name_of(part.action), part.label, part.reason));
  if (part.error && (!whole.error || (whole.blocked && !part.blocked))) {
    whole.error = part.error;
    whole.blocked = part.blocked;
  }
  if (whole.action == Action::none && (part.writes || part.action == Action::adopt || part.action == Action::wait)) {
    whole.action = part.writes ? Action::update : part.action;
    whole.reason = "a part of it differs from the declaration";
  }
  whole.writes = whole.writes || part.writes;
  whole.deferred = whole.deferred || part.deferred;
  if (whole.waiting_for.empty()) whole.waiting_for = part.waiting_for;
}

void fold(Row& whole) {
  std::vector<Row> parts = std::move(whole.parts);
  const Row& leader = leading_part(parts);
  std::string id = std::move(whole.id);
  whole = leader;
  whole.id = std::move(id);
  for (const Row& part : parts) {
    if (&part != &leader) absorb(whole, part);
  }
  whole.parts = std::move(parts);
}

}  // namespace

void Rows::add(Row row, const std::string& whole) {
  complete_ = complete_ && !row.error;
  waits_ = waits_ || !row.waiting_for.empty();
  if (whole.empty()) return rows_.push_back(std::move(row));
  const auto [place, fresh] = wholes_.emplace(whole, rows_.size());
  if (fresh) rows_.push_back({.id = whole});
  rows_[place->second].parts.push_back(std::move(row));
}

std::string Rows::unique_id(const Record& record) {
  if (!std::exchange(ids_known_, true)) {
    for (const Row& row : rows_) {
      ids_.insert(row.id);
      for (const Row& part : row.parts) ids_.insert(part.id);
    }
  }
  if (ids_.insert(record.id).second) return record.id;
  return fmt::format("{}~{}", record.id, sha256_hex(record.slot + record.uid).substr(0, 6));
}

std::vector<Row> Rows::take() {
  for (const auto& [id, index] : wholes_) fold(rows_[index]);
  return std::move(rows_);
}

void mark_blocked(Row& row, const std::string& why, bool other_failed) {
  row.action = Action::wait;
  row.reason = why;
  if (other_failed) {
    row.action = Action::none;
    row.blocked = true;
    row.error = Error{ErrorKind::terminal, "not tried: " + why};
  } else {
    row.waiting_for = why;
  }
}

}  // namespace graft::engine
