#include "engine/step.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/secrets.h"
#include "ownership/claims.h"
#include "policy/entries.h"

namespace graft::engine {
namespace {

constexpr std::string_view key_mark = "key ";

// With no key, two stacks still mean one object if they declare the same.
std::string key_of_declaration(const Subject& subject) {
  if (!subject.address_is_whole) return subject.address + " " + subject.label;
  if (!subject.address.empty()) return subject.address;
  return subject.type + " " + sha256_hex(to_json(masked(subject.body))).substr(0, 16);
}

}  // namespace

Record next_record(const Seen& seen, const Lineage& lineage) {
  const Subject& subject = seen.subject;
  const Record* old = subject.record.get();
  const bool continues = policy::is_recorded_object(old, seen.observed);
  Record record = continues ? *old : Record{.salt = old != nullptr ? old->salt : random_hex(16)};
  if (old != nullptr && (old->has_pending_create() || subject.parts != nullptr)) record.memo = old->memo;
  if (continues) policy::claim_entries(seen.observed.unrecorded, record);
  record.slot = subject.slot;
  record.id = subject.id;
  record.parents = lineage.parents;
  record.row = lineage.row;
  record.depends_on = lineage.depends_on;
  record.kind = subject.kind;
  record.type = subject.type;
  record.target = subject.target;
  record.place = seen.place;
  if (!subject.address.empty()) record.address = subject.address;
  record.uid = seen.observed.uid;
  record.label = seen.observed.label.empty() ? subject.label : seen.observed.label;
  record.origin = policy::standing_of(subject, seen.observed).origin;
  record.lifecycle = subject.lifecycle;
  record.holds_data = subject.holds_data;
  record.is_superseded = false;
  record.intent.reset();
  return record;
}

bool is_key_alias(const std::string& alias) { return alias.starts_with(key_mark); }

// An object that tells who wrote it needs no claims on its fields, and its address is a key that cannot be made twice.
void note_declaration(const Seen& seen, const Traits& traits, const std::vector<OwnedEntry>& owned, Record& record) {
  const Subject& subject = seen.subject;
  const bool needs_claims = !traits.writes_atomically && !traits.has_parts;
  record.claims =
      ownership::claims_of(subject, needs_claims ? subject.own_fields : Value(), seen.observed, owned, record.salt);
  record.aliases = seen.observed.aliases;
  std::ranges::sort(record.aliases);
  if (needs_claims) record.aliases.push_back(std::string(key_mark) + key_of_declaration(subject));
}

void refuse_overlap(const Subject& subject, bool is_part, const ownership::Holders& others, const std::string& label,
                    ErrorKind kind) {
  if (subject.lifecycle.only_watches()) return;
  for (const auto& other : others) {
    const auto counted = is_part || other->is_part ? ownership::Overlap::unequal : ownership::Overlap::any;
    const std::optional<std::string> path = ownership::first_overlap(subject.own_fields, other->fields, counted);
    if (!path) continue;
    throw Failure(
        Error{kind,
              kind == ErrorKind::input
                  ? fmt::format("{} and {} both declare {} of {}", other->id, subject.id, *path, label)
                  : fmt::format("{} and {} both lead to {}, and declare {}", other->id, subject.id, label, *path),
              "two resources may name one object only if their fields do not overlap", subject.position});
  }
}

}  // namespace graft::engine
