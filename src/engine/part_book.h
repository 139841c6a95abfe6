#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/record_book.h"
#include "engine/revision_book.h"
#include "engine/step.h"
#include "model/part.h"
#include "ownership/needs.h"

namespace graft::engine {

class Run;

// What the parts of one resource come to, for its row and its write.
struct PartsReview {
  std::vector<FieldChange> changes;
  std::vector<FieldChange> unwritten;  // differences that the lifecycle lets graft only report
  std::vector<std::string> notes;
  std::vector<Error> refusals;
  std::vector<Departure> departures;
  std::vector<Row> rows;
  bool creates = false;
};

// Takes each part of one resource through the steps of any other, and keeps their records.
class PartBook final : public PartRules {
 public:
  PartBook(Run& run, const Subject& parent, Lineage lineage);  // `parent` is its job's, and must outlive it

  void reload();
  Leeway leeway_of(const Part& part) const override;
  std::shared_ptr<const Record> record_at(const std::string& address) const override;
  void check_place(const std::string& address, const Place& place) const override;
  void begin(const std::vector<Part>& parts) override;

  // `needed` says why some have to stay; without it, that is worked out among these parts.
  PartsReview review(const std::vector<Part>& parts, const std::map<std::string, std::string>* needed = nullptr);
  const std::vector<Row>& rows() const { return rows_; }  // of the last review
  std::vector<ownership::Leaver> leavers(const std::vector<Part>& parts) const;
  void store();                                 // the records of the last review, as they are before any write
  void settle(const std::vector<Part>& parts);  // after the write, with those that remain

  // From here on only the parts that the revision created leave. The others stay, and are set back.
  void undo(const Undoable& revision, policy::WhyLeft why_left);
  void settle_undo();

 private:
  struct PartStep {
    Subject subject;
    Record record;
    policy::Decision decision;
    policy::EntryFacts facts;
    policy::EntryPlan entries;
    bool waits = false;  // it leaves, once no resource is in doubt
    bool stays = false;  // in an undo
    policy::Reverts reverts;
    std::optional<policy::Rewrite> rewrite;
  };

  Subject subject_of(const Part& part) const;
  PartStep first_step(const Part& part) const;
  PartStep decide_declared(const Part& part, const std::string& asker) const;
  PartStep decide_leaving(const Part& part, const std::string& asker) const;
  std::map<std::string, PartStep> decide(const std::vector<Part>& parts,
                                         const std::map<std::string, std::string>* needed, PartsReview& review) const;
  void describe_declared(const Part& part, const PartStep& step, PartsReview& review) const;
  void describe_leaving(const Part& part, const PartStep& step, PartsReview& review) const;
  bool stays_in_undo(const Subject& subject) const;
  PartStep decide_staying(const Part& part, PartStep step) const;
  policy::Reverts plan_reverts(const Seen& seen, const std::vector<OwnedEntry>& fields) const;
  void journal_step(const Part& part, PartStep& step, Record& during);
  void note_rewrite(PartStep& step, Record& record);
  Ledger::Ticket put(Record record);

  Run& run_;
  const Subject& parent_;
  Lineage lineage_;
  std::map<std::string, RecordBook::Shared> records_;  // by address
  std::map<std::string, PartStep> steps_;
  std::vector<FieldChange> approved_;
  std::vector<Row> rows_;
  std::set<std::string> replaced_;  // by address
  const Undoable* undone_ = nullptr;
  policy::WhyLeft why_left_;
};

}  // namespace graft::engine
