#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/hash_table.h"
#include "core/mutex.h"
#include "engine/job.h"
#include "engine/record_book.h"

namespace graft::engine {

// What the jobs of one teardown know of one another.
class Fates {
 public:
  // By a uid or another id. Contents are decided before their Namespace, whose guard asks here.
  void add_deletion(const std::string& name);
  bool deletes(const std::string& name) const;

  std::map<std::string, std::string> needed;  // see needed_by_abandoned; it is set before any job decides

 private:
  mutable Mutex mutex_;
  HashSet<std::string> deleted_ ABSL_GUARDED_BY(mutex_);
};

// Deletes, releases or abandons the object of a record whose resource has left the stack.
class TeardownJob : public Job {
 public:
  TeardownJob(Run& run, const RecordBook::Shared& record, std::string row_id, Fates& fates);

  // What the ledger alone says of the object, or of each part.
  virtual std::vector<ownership::Leaver> leavers_on_record() const;
  // Only looks, and then has the leavers as they live.
  void survey(std::function<void()> on_done);
  const std::vector<ownership::Leaver>& leavers() const { return leavers_; }
  // `is_stale`: a write since the survey may have changed the object. Calls `on_done` later, or at once.
  virtual void tear_down(std::function<void()> on_done, bool is_stale);

 protected:
  void decide() override;
  void on_written(Write write, Written written) override;
  void on_foreseen(Write /*write*/) override { drop_record(); }
  virtual std::string why_it_stays() const { return {}; }  // in the stack, with its record

  // Previews a release that also sets those fields back, as far as they can be. Returns the live values that are left.
  std::vector<Value> preview_with_reverts(Write& write, const std::vector<OwnedEntry>& fields,
                                          const policy::WhyLeft& why_left);

 private:
  enum class Phase { unseen, surveying, surveyed, removing };

  void prepare_subject() override;
  bool also_deletes(const std::string& name) const override { return fates_.deletes(name); }

  policy::Decision decide_object() const;
  void take_survey();
  void decide_parts();
  void await_removal();
  void drop_record();

  Fates& fates_;
  Phase phase_ = Phase::unseen;
  std::vector<ownership::Leaver> leavers_;
};

}  // namespace graft::engine
