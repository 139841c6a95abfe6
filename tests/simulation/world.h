#pragma once

#include <functional>

#include "engine/engine.h"
#include "manual_time.h"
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

// An estate, one stack's ledger and a clock, all in memory. The engine and the ledger's format are the real ones.
class World {
 public:
  explicit World(bool uses_threads = false);

  // A null declaration stands for `destroy`. `meanwhile` runs between the plan and its apply.
  Outcome plan(const Value& declaration, const Fault& fault = {});
  Outcome apply(const Value& declaration, const Fault& fault = {}, const std::function<void()>& meanwhile = {});

  std::vector<std::shared_ptr<const Record>> records() const;  // those that are durable
  void lose_ledger();
  Estate& estate() { return estate_; }

  engine::Selection selection;  // for the runs to come

 private:
  class LedgerStore;

  Outcome run(const Value& declaration, const Fault& fault, bool applies, const std::function<void()>& meanwhile);

  ManualTime time_;
  Estate estate_{time_};
  std::shared_ptr<LedgerStore> store_;
  Drivers drivers_;
  bool uses_threads_;
};

}  // namespace graft::simulation
