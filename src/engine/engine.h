#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/clock.h"
#include "core/error.h"
#include "model/backend.h"
#include "model/ledger.h"
#include "model/report.h"
#include "model/stack.h"

namespace graft::engine {

// A resource began or ended something that takes time. Calls come from any thread, one at a time.
struct Progress {
  enum class Step { writing, waiting, done };
  Step step = Step::done;
  const Row& row;
};

struct Options {
  bool write = false;  // false plans: nothing is written, not even the ledger
  // A plan that turns out to be settled stores its records, which spares a second look at everything.
  bool record_if_settled = false;
  // What was approved. If set, nothing is written that it does not name.
  const Report* bound = nullptr;
  std::set<std::string> handed_over;  // from the last plan

  std::optional<std::size_t> parallel;                    // writes at once, for each target; unset, by its kind
  Clock::time_point deadline = Clock::time_point::max();  // after it no write starts, and every wait is an error
  const std::atomic<bool>* stop = nullptr;                // the same, on request
  bool wait_until_ready = false;                          // for every resource, not only those with readyWhen
  // False leaves a resource that must be waited for with Row::waiting_for set, to be taken up by the caller's next run.
  bool waits = true;

  // `replace: always` re-creates once for each revision; with none, on each run.
  std::string revision;
  // By row id: fail with this error in place of writing, because the caller is backing off or a plan said so.
  std::map<std::string, Error> held_back;
  // Asked before an object is looked at. If it gives an error, that object fails alone, and no call is made for it.
  std::function<std::optional<Error>(const Subject&)> refusal;
  std::function<void(const Progress&)> on_progress;
};

// Finds the faults that need no cluster and no cloud.
void validate(const Stack& stack, const Drivers& drivers, Diagnostics& diagnostics);

// What each top-level resource comes after, by id. Throws the faults that validate finds.
std::map<std::string, std::vector<std::string>> dependencies(const Stack& stack, const Drivers& drivers);

// Makes the estate match the stack, then prunes. Throws the faults that validate finds; all others are in the report.
// An input error that shows only when planning stops no other resource, so plan first and see has_input_error.
Report reconcile(const Stack& stack, const Drivers& drivers, Ledger& ledger, const Options& options);

// Tears down all that the ledger holds.
Report destroy(const StackName& stack, const Drivers& drivers, Ledger& ledger, const Options& options);

bool has_input_error(const Report& report);

// Stands for what a plan would write, and for the live values that it would overwrite.
std::string plan_id(const Report& plan, const std::string& salt);

}  // namespace graft::engine
