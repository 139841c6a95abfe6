#pragma once

#include <mutex>
#include <string>
#include <unordered_set>

#include "engine/job.h"
#include "engine/record_book.h"

namespace graft::engine {

// The uids that one teardown deletes. Contents are decided before their Namespace, whose guard asks here.
class Deletions {
 public:
  void add(const std::string& uid);
  bool contains(const std::string& uid) const;

 private:
  mutable std::mutex mutex_;
  std::unordered_set<std::string> uids_;
};

// Deletes, releases or abandons the object of a record whose resource has left the stack.
class TeardownJob final : public Job {
 public:
  TeardownJob(Run& run, const RecordBook::Shared& record, std::string row_id, Deletions& deletions);

  // Ends the job at once, and returns true, if the record alone says that the object is left as it is.
  bool abandon_unseen();

 private:
  void prepare_subject() override;
  void decide() override;
  void on_written(Write write, Written written) override;
  bool also_deletes(const std::string& uid) const override { return deletions_.contains(uid); }
  const std::string& reported_as() const override { return reported_as_; }

  void hand_over(const std::vector<RecordBook::Occupant>& heirs);
  void await_removal();
  void drop_record();

  Deletions& deletions_;
  std::string reported_as_;
  bool removing_ = false;
};

}  // namespace graft::engine
