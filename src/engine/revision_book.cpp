#include "engine/revision_book.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <functional>
#include <set>

#include "core/json_writer.h"

// The slots are ~NUMBER for a revision, and for the last one ~NUMBER/was/SLOT and ~NUMBER/did/SLOT.
namespace graft::engine {
namespace {

using Stored = std::vector<std::shared_ptr<const Record>>;

constexpr std::size_t most_revisions = 20;
constexpr std::size_t most_row_bytes = 64 << 10;  // of one revision; every run reads them all
constexpr std::size_t number_digits = 9;

std::string revision_slot(std::int64_t number) { return fmt::format("{}{:0{}}", history_mark, number, number_digits); }
std::int64_t number_in(const Record& record) { return std::stoll(record.slot.substr(1, number_digits)); }
bool is_revision(const Record& record) { return record.slot.size() == number_digits + 1; }
bool is_open(const Record& revision) { return revision.memo["open"].is_true(); }

Stored revisions_among(Stored history) {
  std::erase_if(history, [](const auto& record) { return !is_revision(*record); });
  return history;
}

std::map<std::string, Reversal> reversals_among(const Stored& history, std::int64_t number) {
  const std::string was = revision_slot(number) + "/was/";
  const std::string did = revision_slot(number) + "/did/";
  std::map<std::string, Reversal> reversals;
  for (const auto& stored : history) {
    if (stored->slot.starts_with(did)) {
      Reversal& reversal = reversals[stored->slot.substr(did.size())];
      reversal.entries = stored->entries;
      reversal.fields = stored->fields;
    } else if (stored->slot.starts_with(was)) {
      Record record = *stored;
      record.slot.erase(0, was.size());
      reversals[record.slot].was = std::make_shared<const Record>(record);
    }
  }
  std::erase_if(reversals, [](const auto& each) { return !each.second.was; });
  return reversals;
}

// A killed run left no report, but its notes tell what it had begun.
std::vector<Row> begun_rows(const Ledger& ledger, std::int64_t number) {
  std::vector<Row> rows;
  const auto add = [&](const Record& record, Action action) -> Row& {
    return rows.emplace_back(Row{
        .id = record.id, .action = action, .label = record.label, .reason = "a run was interrupted", .writes = true});
  };
  for (const auto& record : ledger.records()) {
    if (record->made_in == number && !record->uid.empty()) add(*record, Action::create);
  }
  for (const auto& [slot, reversal] : reversals_among(ledger.history(), number)) {
    Row& row = add(*reversal.was, reversal.was->intent ? Action::release : Action::update);
    for (const auto* list : {&reversal.entries, &reversal.fields}) {
      for (const OwnedEntry& each : *list)
        row.changes.push_back({each.path, each.displaced.value_or(Value()), Value::unknown()});
    }
  }
  return rows;
}

// Secrets are masked. What does not fit is only counted, and deletes come first.
void describe_rows(std::vector<std::reference_wrapper<const Row>> rows, Value& revision) {
  const auto is_loss = [](const Row& row) { return row.action == Action::remove || row.action == Action::replace; };
  std::stable_partition(rows.begin(), rows.end(), is_loss);
  Value shown = Value::list();
  Value lost = Value::list();
  std::size_t bytes = 0;
  for (const Row& row : rows) {
    if (bytes > most_row_bytes) break;
    Value value = to_value(Report{.rows = {row}})["resources"].items().front();
    if (to_json(value).size() > most_row_bytes / 2) {
      value.set("changes", Value::list());
      value.edit("notes").push_back("its changes are too large to keep");
    }
    bytes += to_json(value).size();
    shown.push_back(std::move(value));
    if (is_loss(row) && !row.error)
      lost.push_back(
          Value::map({{"id", row.id}, {"object", row.label}, {"uid", row.uid}, {"action", name_of(row.action)}}));
    for (const FieldChange& change : is_loss(row) ? std::vector<FieldChange>() : row.changes) {
      if (change.destructive)
        lost.push_back(Value::map({{"id", row.id + "/" + change.path}, {"uid", change.before}, {"action", "delete"}}));
    }
  }
  if (shown.size() < rows.size()) revision.set("omitted", rows.size() - shown.size());
  revision.set("resources", std::move(shown));
  revision.set("lost", std::move(lost));
}

Record closed(const Ledger& ledger, Record revision, const std::vector<Row>& reported) {
  std::vector<std::reference_wrapper<const Row>> rows;
  std::set<std::string_view> told;
  for (const Row& row : reported) {
    if (!row.writes || (row.error && row.error->kind == ErrorKind::denied)) continue;
    rows.emplace_back(row);
    told.insert(row.id);
  }
  const bool was_interrupted = revision.memo["resumed"].is_true() || reported.empty();
  const std::vector<Row> begun = was_interrupted ? begun_rows(ledger, number_in(revision)) : std::vector<Row>();
  for (const Row& row : begun) {
    if (!told.contains(row.id) && !told.contains(row.id.substr(0, row.id.find('/')))) rows.emplace_back(row);
  }
  revision.memo.erase("open");
  revision.memo.erase("resumed");
  describe_rows(std::move(rows), revision.memo);
  return revision;
}

}  // namespace

std::int64_t RevisionBook::open() {
  const Lock lock(mutex_);
  if (number_ != 0) return number_;
  const Stored history = ledger_.history();
  const Stored revisions = revisions_among(history);
  const Record* newest = revisions.empty() ? nullptr : revisions.back().get();
  Record revision;
  if (newest != nullptr && is_open(*newest) && newest->memo.contains("undoes") == undoes_) {
    revision = *newest;
    revision.memo.set("resumed", true);
  } else {
    if (newest != nullptr && is_open(*newest))
      ledger_.put(std::make_shared<const Record>(closed(ledger_, *newest, {})));
    const std::int64_t before = newest == nullptr ? 0 : number_in(*newest);
    revision.id = revision.slot = revision_slot(before + 1);
    revision.memo = Value::map({{"open", true},
                                {"outputs", ledger_.outputs()},
                                {"time", fmt::format("{:%FT%TZ}", fmt::gmtime(options_.time->unix_seconds()))},
                                {"who", options_.who}});
    if (undoes_) revision.memo.set("undoes", before);
  }
  number_ = number_in(revision);
  reversals_ = reversals_among(history, number_);
  ledger_.put(std::make_shared<const Record>(std::move(revision)));
  return number_;
}

void RevisionBook::note(const Record& was, const policy::Rewrite& rewrite) {
  const std::string prefix = revision_slot(open());
  const Lock lock(mutex_);
  if (was.made_in == number_) return;
  Reversal& reversal = reversals_[was.slot];
  if (!reversal.was) {
    Record stored = was;
    stored.slot = prefix + "/was/" + was.slot;
    reversal.was = std::make_shared<const Record>(std::move(stored));
    ledger_.put(reversal.was);
  }
  policy::displace_entries(rewrite, reversal.entries);
  policy::displace_fields(rewrite, reversal.fields);
  const std::string slot = prefix + "/did/" + was.slot;
  ledger_.put(std::make_shared<const Record>(
      Record{.slot = slot, .id = slot, .entries = reversal.entries, .fields = reversal.fields}));
}

// A run whose writes were all refused leaves no revision, so that the one before can still be undone.
void RevisionBook::close(const Report& report) {
  const Stored history = ledger_.history();
  const Stored revisions = revisions_among(history);
  if (revisions.empty() || !is_open(*revisions.back())) return;
  Record newest = *revisions.back();
  const Lock lock(mutex_);
  if (number_ == 0) newest.memo.set("resumed", true);
  newest = closed(ledger_, std::move(newest), report.rows);
  const std::int64_t number = number_in(newest);
  const bool has_written = newest.memo["resources"].size() != 0;
  // An undo that has not ended is taken up again by the next.
  const bool goes_on = undoes_ && report.failed() && newest.memo.contains("undoes");
  if (goes_on) newest.memo.set("open", true);
  ledger_.put(std::make_shared<const Record>(std::move(newest)));
  for (const auto& record : history) {
    const std::int64_t age = number - number_in(*record);
    const bool is_outdated =
        is_revision(*record) ? age >= static_cast<std::int64_t>(most_revisions) : age > (goes_on ? 1 : 0);
    if (has_written ? is_outdated : age == 0) ledger_.erase(record->slot);
  }
}

std::optional<Undoable> RevisionBook::last() const {
  const Stored history = ledger_.history();
  Stored revisions = revisions_among(history);
  if (!revisions.empty() && is_open(*revisions.back()) && revisions.back()->memo.contains("undoes"))
    revisions.pop_back();
  if (revisions.empty()) return std::nullopt;
  const Record& revision = *revisions.back();
  return Undoable{number_in(revision), reversals_among(history, number_in(revision)), revision.memo["lost"],
                  revision.memo["outputs"]};
}

Value revisions_in(const Ledger& ledger) {
  Value all = Value::list();
  for (const auto& revision : revisions_among(ledger.history())) {
    Value shown = revision->memo.contains("resources") ? revision->memo : closed(ledger, *revision, {}).memo;
    for (const char* key : {"open", "resumed", "outputs", "lost"}) shown.erase(key);
    shown.set("revision", number_in(*revision));
    if (is_open(*revision)) shown.set("unfinished", true);
    all.push_back(std::move(shown));
  }
  return all;
}

void erase_history(Ledger& ledger) {
  for (const auto& record : ledger.history()) ledger.erase(record->slot);
}

}  // namespace graft::engine
