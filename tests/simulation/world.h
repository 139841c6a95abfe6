#pragma once

#include <functional>

#include "engine/engine.h"
#include "manual_time.h"
#include "memory_store.h"
#include "simulation/estate.h"

namespace graft::simulation {

// A stack in short: {ID: {type, name, tags, lifecycle, and any other fields}}. The type is `named` and the name is the
// id unless they are given. `dependsOn`, `readyWhen` and `includeWhen` are the resource's own. A module is
// {ID: {parts: {ADDRESS: {type, name, ...}}, lifecycle}}.
Stack stack_of(const Value& declaration);

// What one command came to.
struct Outcome {
  Report plan;
  Report report;  // the plan's, if nothing was applied
  Estate::Trace trace;

  std::string errors() const;  // as "ID: message", a line each
};

// An estate, one store of ledgers and a clock, all in memory. The engine and the ledger's format are the real ones.
class World {
 public:
  explicit World(bool uses_threads = false);

  // A null declaration stands for `destroy`. `meanwhile` runs between the plan and its apply.
  Outcome plan(const Value& declaration, const Fault& fault = {});
  Outcome apply(const Value& declaration, const Fault& fault = {}, const std::function<void()>& meanwhile = {});
  Outcome undo(const Fault& fault = {});

  std::unique_ptr<Ledger> open_ledger() const;
  std::vector<std::shared_ptr<const Record>> records() const;  // those that are durable
  void lose_ledger();                                          // every stack's
  MemoryFiles& files() { return *files_; }
  void let_time_pass(Duration pause) { time_.sleep_for(pause); }
  Estate& estate() { return estate_; }

  engine::Selection selection;  // for the runs to come
  StackName stack{"story"};  // which the calls above are about. In a namespace other than `trusted` it is a tenant's.
  Duration pause_between_runs = std::chrono::minutes(1);

 private:
  struct Command {
    Value declaration;
    bool applies = true;
    bool undoes = false;
  };

  Outcome run(const Command& command, const Fault& fault, const std::function<void()>& meanwhile);

  ManualTime time_;
  Estate estate_{time_};
  std::shared_ptr<MemoryFiles> files_;
  Drivers drivers_;
  bool uses_threads_;
};

}  // namespace graft::simulation
