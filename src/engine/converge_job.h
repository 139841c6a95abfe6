#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/job.h"

namespace graft::engine {

// Where a resource stands in its stack's graph; the ledger keeps it for teardown.
struct Lineage {
  std::vector<std::string> parents;
  std::string row;
  std::vector<std::string> depends_on;
};

// Makes one object match its declaration.
class ConvergeJob final : public Job {
 public:
  using Readiness = std::function<std::string(const Value& value)>;  // what is unmet; empty when ready

  ConvergeJob(Run& run, Subject subject, Lineage lineage, Readiness readiness);

  // What expressions read, once the job is done. While planning, what it will be after apply.
  const Value& value() const { return value_; }
  // Makes the next start() only read the object again.
  void only_refresh() { phase_ = Phase::readying; }

 private:
  enum class Phase {
    converging,
    removing,  // the first half of a replacement is under way
    readying,  // it matches, and is only watched until it is ready
  };

  void prepare_subject() override;
  bool take_turn() override;
  void leave_turn() override;
  void decide() override;
  void on_written(Write write, Written written) override;
  bool excuses(const Error& error) override;
  const std::string& reported_as() const override { return lineage_.row.empty() ? row_.id : lineage_.row; }

  void read_state();
  void decide_absent();
  void decide_present();
  void await_removal();
  void await_readiness();
  void defer(std::string reason);
  void conclude(const policy::Decision& decision, Write write);
  Preview preview_update(const Write& write, bool may_write);
  Record next_record() const;
  void occupy(const Record& record);

  Lineage lineage_;
  Readiness readiness_;
  Value value_;
  Phase phase_ = Phase::converging;
  std::string turn_key_;
  bool claimed_ = false;
  bool has_turn_ = false;
  bool replaced_ = false;
};

}  // namespace graft::engine
