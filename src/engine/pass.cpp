#include "engine/pass.h"

#include "engine/job.h"

namespace graft::engine {

void Planning::carry_out(Job& job, Write write) const { job.foresee(std::move(write)); }

void Applying::carry_out(Job& job, Write write) const { job.send(std::move(write)); }

void Applying::tolerate_unknown(Position position, const std::string& reason) const {
  fail_at(position, "it needs a value that is still unknown" + (reason.empty() ? "" : ": " + reason));
}

Ledger::Ticket DraftLedger::put(std::shared_ptr<const Record> record) {
  const Lock lock(mutex_);
  std::shared_ptr<const Record>& held = changes_.by_slot[record->slot];
  held = std::move(record);
  return 0;
}

Ledger::Ticket DraftLedger::erase(const std::string& slot) {
  const Lock lock(mutex_);
  changes_.by_slot[slot] = nullptr;
  return 0;
}

Ledger::Ticket DraftLedger::bequeath(const StackName& heir, Record gift) {
  const Lock lock(mutex_);
  changes_.gifts.emplace_back(heir, std::move(gift));
  return 0;
}

void DraftLedger::expect(std::vector<std::string> keys) {
  const Lock lock(mutex_);
  for (std::string& key : keys) expected_.push_back(std::move(key));
}

std::vector<std::string> DraftLedger::take_expected() {
  const Lock lock(mutex_);
  return std::move(expected_);
}

RecordChanges DraftLedger::take_changes() {
  const Lock lock(mutex_);
  return std::move(changes_);
}

}  // namespace graft::engine
