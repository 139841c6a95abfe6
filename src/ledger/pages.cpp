#include "ledger/pages.h"

#include "core/error.h"
#include "ledger/codec.h"
#include "ledger/upgrade.h"

namespace graft::ledger {
namespace {

constexpr int read_attempts = 5;

void apply_updates(const std::vector<Update>& updates, Records& records) {
  for (const Update& update : updates) {
    if (update.record) {
      records[update.slot] = update.record;
    } else {
      records.erase(update.slot);
    }
  }
}

// Nothing if a segment is missing.
std::optional<Stored> read_pages(Store& store, const std::string& head_bytes) {
  const std::string what = "the ledger in " + store.location();
  const Page head = decode(head_bytes, what);
  Stored stored{.exists = true, .outputs = head.outputs};
  for (const std::string& name : head.segments) {
    const std::optional<std::string> bytes = store.read_segment(name);
    if (!bytes) return std::nullopt;
    const Page page = decode(*bytes, fmt::format("segment {} of {}", name, what));
    apply_updates(page.updates, stored.records);
    Segment& segment = stored.segments.emplace_back(Segment{name, {}});
    for (const Update& update : page.updates) segment.slots.push_back(update.slot);
  }
  apply_updates(head.updates, stored.records);
  for (const Update& update : head.updates) stored.in_head.insert(update.slot);
  if (head.format == format_version) return stored;
  // Every record is written anew by the first commit, so a ledger never holds pages of two formats.
  std::vector<Update> upgraded;
  for (const auto& [slot, record] : stored.records) upgrade_from_format_1(*record, upgraded);
  apply_updates(upgraded, stored.records);
  for (const Update& update : upgraded) stored.in_head.insert(update.slot);
  stored.is_outdated = true;
  return stored;
}

}  // namespace

// A reader holds no lock, so a writer may merge segments away under it; then the head has changed too.
Stored read_stored(Store& store) {
  std::optional<std::string> head = store.read_head();
  for (int attempt = 0; head && attempt < read_attempts; ++attempt) {
    if (std::optional<Stored> stored = read_pages(store, *head)) return std::move(*stored);
    std::optional<std::string> again = store.read_head();
    if (again == head) break;
    head = std::move(again);
  }
  if (!head) return {};
  fail(ErrorKind::terminal, fmt::format("the ledger in {} is damaged: a segment is missing", store.location()));
}

}  // namespace graft::ledger
