#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/clock.h"
#include "model/backend.h"
#include "model/ledger.h"
#include "policy/decide.h"
#include "policy/entries.h"

namespace graft::engine {

class Connection;
class Run;

// What `step` threw, if anything. A foreign exception becomes a terminal error.
std::optional<Failure> failure_of(const std::function<void()>& step);

// A row has one error, so the later ones of a failure become further lines of the first.
Error merged_error(const Failure& failure);

// One object's way from an observation to a result: observe, decide, journal, write, and again if need be.
// It moves between threads, and is on one at a time: each step ends by handing it on, and then touches it no more.
class Job {
 public:
  Job(Run& run, Subject subject);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  // On the loop's thread, where `on_done` is called too.
  void start(std::function<void()> on_done);
  Row& row() { return row_; }

  // For the connection. Where one returns false, the job has moved on by itself.
  const Subject& subject() const { return subject_; }
  bool prepare();
  bool admit();
  void set_observation(Observation observed) { observed_ = std::move(observed); }
  void on_observed();
  void on_failure(const Failure& failure);

 protected:
  // A write that policy has allowed.
  struct Write {
    Operation operation = Operation::update;
    Preview preview;
    policy::EntryPlan entries;
    Record record;  // as it is to be afterwards, but for what the write itself tells
  };

  virtual void prepare_subject() {}
  virtual bool take_turn() { return true; }  // false if it will ask to be observed later
  virtual void leave_turn() {}
  virtual void decide() = 0;  // the observation is present or absent
  virtual void on_written(Write write, Written written) = 0;
  virtual bool excuses(const Error& /*error*/) { return false; }  // true if it has ended the job well in spite of it
  virtual bool also_deletes(const std::string& /*uid*/) const { return false; }
  virtual const std::string& reported_as() const { return row_.id; }

  Change change_for(Operation operation, const std::vector<EntryEdit>& edits, const std::string& salt) const;
  void describe(const policy::Decision& decision, const Write& write);
  void send(Write write);
  void store(Record record);
  void forget_record();

  void observe_again(Duration pause = Duration::zero());
  void wait_for(const std::string& what);
  void finish();
  void give_up(Error error);
  std::string scrubbed(std::string_view text) const;

  Run& run_;
  Subject subject_;
  Observation observed_;
  Row row_;
  Connection* connection_ = nullptr;
  bool has_written_ = false;  // a write was sent, so the row keeps telling of it

 private:
  Ledger::Ticket journal(const Write& write);
  void withdraw_intent();
  void carry_out(Write write, std::optional<Ledger::Ticket> ticket);
  void settle_refused_create();

  std::function<void()> on_done_;
  bool prepared_ = false;
  int failed_reads_ = 0;
  int failed_writes_ = 0;
  int polls_ = 0;
  std::shared_ptr<const Record> before_intent_;
  std::optional<Error> refused_create_;
};

}  // namespace graft::engine
