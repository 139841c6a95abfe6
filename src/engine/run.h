#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "engine/bound.h"
#include "engine/claims.h"
#include "engine/connection.h"
#include "engine/engine.h"
#include "engine/loop.h"
#include "engine/record_book.h"
#include "engine/siblings.h"

namespace graft::engine {

// What the jobs of one plan, apply or destroy share.
class Run {
 public:
  Run(StackName name, const Drivers& all_drivers, Ledger& its_ledger, const Options& its_options);

  bool is_halted() const;
  Error halt_error(std::string_view doing) const;  // `doing` reads as in "while waiting for ..."

  Connection& connection_for(const Subject& subject);  // on the loop's thread
  void drive_until(const std::function<bool()>& is_done);
  void join_workers();  // before the jobs that they serve are destroyed

  void announce(Progress::Step step, const Row& row);
  void warn(Error warning);
  void finish(Report& report);  // commits the ledger, and adds the places and warnings

  const StackName stack;
  const Drivers& drivers;
  Ledger& ledger;
  const Options& options;
  const Bound bound;
  RecordBook records;
  Claims claims;
  Siblings siblings;
  Loop loop;

 private:
  std::mutex mutex_;
  std::vector<Error> warnings_;
  std::vector<std::string> places_;
  std::map<std::string, std::unique_ptr<Connection>> connections_;
};

}  // namespace graft::engine
