#include "engine/move.h"

#include <map>

#include "engine/engine.h"
#include "ownership/claims.h"

namespace graft::engine {
namespace {

Record moved(const Record& record, const Record* held, const StackName& from) {
  Record heir = held != nullptr ? *held : record;
  Record gift = ownership::gift_of_entries(record, heir, {}, false);
  ownership::add_succession(from, record, true, gift);
  accept_gift(gift, heir);
  if (held == nullptr) heir.made_in = 0;  // that number is of the other stack's history
  return heir;
}

}  // namespace

void move_records(const std::vector<std::shared_ptr<const Record>>& records, const StackLedger& from,
                  const StackLedger& to) {
  std::map<std::string, std::shared_ptr<const Record>> held;
  for (const auto& record : to.ledger.records()) held.emplace(record->slot, record);
  std::vector<Record> heirs;
  Diagnostics faults;
  for (const auto& record : records) {
    const Record* other = held[record->slot].get();
    if (record->has_pending_create()) {
      faults.error({}, fmt::format("the create of {} is unfinished", record->id), "apply the stack first");
    } else if (other != nullptr && (other->uid != record->uid || other->place.id != record->place.id ||
                                    other->address != record->address)) {
      faults.error(
          {}, fmt::format("stack {} has a record under {} already, of {}", to.name.str(), record->slot, other->label),
          "declare the object there under another id and apply, then drop it here: that moves it too");
    }
    heirs.push_back(moved(*record, other, from.name));
  }
  faults.throw_if_any();
  for (Record& heir : heirs) to.ledger.put(std::make_shared<const Record>(std::move(heir)));
  const bool moves_all = records.size() == from.ledger.records().size();
  if (moves_all && to.ledger.outputs().is_null()) to.ledger.set_outputs(from.ledger.outputs());
  to.ledger.finish();
  for (const auto& record : records) from.ledger.erase(record->slot);
  if (moves_all) {
    from.ledger.set_outputs({});
    erase_history(from.ledger);
  }
  from.ledger.finish();
}

}  // namespace graft::engine
