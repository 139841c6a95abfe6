#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/report.h"

namespace graft::controller {

// One failure, as status shows it.
struct Trouble {
  std::string id;      // of the resource; empty if it is no single one's
  std::string reason;  // Conflict, Denied, Invalid, Failed, Retrying or Blocked
  std::string message;
};

// How one reconcile of one object ended.
struct Outcome {
  enum class State { ready, reconciling, stalled, suspended, awaiting_approval };

  State state = State::ready;
  std::string reason;  // in CamelCase, for a condition
  std::string message;
  std::vector<Trouble> failures;  // the first 100, the gravest first
  // Unset if the engine did not run, or only planned. Its values keep their secrets: show them through masked().
  std::optional<Report> report;
  Value plan;                  // while it awaits approval: {id, summary, changes}
  std::string spent_approval;  // the id of a plan that is being carried out

  bool is_ready() const { return state == State::ready; }
};

std::string_view name_of(Outcome::State state);

// `contested` holds the ids of the rows whose writes are held back because someone keeps reverting them.
Outcome outcome_of(Report report, const std::set<std::string>& contested);
Outcome outcome_of(const std::vector<Error>& errors);

Value shown_outputs(const Report& report);  // masked, and small enough for a status; null if there are none

// Calls `visit` with each row that stands for one object, and with the report's row that holds it.
void for_each_object(const Report& report, const std::function<void(const Row& row, const Row& whole)>& visit);
bool has_left(const Row& row);  // its resource is no longer in the stack

// Text of at most `most` bytes, with no broken character and no control code.
std::string shortened(std::string_view text, std::size_t most);

}  // namespace graft::controller
