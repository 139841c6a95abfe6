#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/clock.h"
#include "model/report.h"

namespace graft::controller {

// What the runs of one declaration have met, and so what the next run must hold back. It does no I/O, and lives in
// memory only: a restart costs one more try.
class History {
 public:
  // By row id, the errors that stand in for what is not due to be tried again.
  struct Holds {
    std::map<std::string, Error> reads;  // of single objects, which may be parts of a row
    std::map<std::string, Error> writes;
  };

  // What a run did beside what its report says, by the ids of single objects.
  struct Calls {
    std::set<std::string> written;  // a write was sent
    std::set<std::string> refused;  // the tenant may not have it, so no call was made
  };

  Holds holds_at(Clock::time_point now) const;
  // Takes in a run that was given `holds`.
  void note(const Report& report, const Holds& holds, const Calls& calls, Clock::time_point now);
  void note(const Error& error, Clock::time_point now);  // of a reconcile that came to no run

  // The rows that the last run held back because they are reverted again and again.
  const std::set<std::string>& contested() const { return contested_; }
  // When what failed or waits is worth another run.
  std::optional<Clock::time_point> next_try() const { return next_try_; }

 private:
  struct Hold {
    Error error;
    bool of_reads = false;
    bool is_fight = false;
    int failures = 0;
    Clock::time_point until;
    std::string row;  // of the report
  };

  // Writes of one value to one field, with no lasting peace between them.
  struct Repairs {
    std::string value;  // its digest
    int count = 0;
    Clock::time_point last;
  };

  void note_failure(const Row& row, const Row& whole, bool was_written, Clock::time_point now);
  void note_repair(const Row& row, const Row& whole, Clock::time_point now);
  void note_end(std::optional<ErrorKind> unsettled, Clock::time_point now);
  void try_by(Clock::time_point time);

  std::map<std::string, Hold> holds_;                              // by object
  std::map<std::string, std::map<std::string, Repairs>> repairs_;  // by object and path
  std::set<std::string> contested_;
  std::optional<ErrorKind> unsettled_;  // why the last run has to be repeated
  int unsettled_runs_ = 0;              // in a row, for that reason
  std::optional<Clock::time_point> next_try_;
};

}  // namespace graft::controller
