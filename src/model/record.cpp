#include "model/record.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "model/backend.h"

namespace graft {
namespace {

void overlay_entries(const std::vector<OwnedEntry>& given, std::vector<OwnedEntry>& own) {
  for (const OwnedEntry& entry : given) {
    const auto at = std::ranges::lower_bound(own, entry.path, {}, &OwnedEntry::path);
    if (at != own.end() && at->path == entry.path) {
      at->displaced = entry.displaced;
    } else {
      own.insert(at, entry);
    }
  }
}

}  // namespace

std::string store_key(const Place& place, const std::string& alias) { return place.id + "\n" + alias; }

// What has no place, such as a random value, is nobody else's. A Kubernetes object's address is known before its uid.
std::vector<std::string> store_keys_of(const Record& record) {
  std::vector<std::string> keys;
  if (record.place.id.empty()) return keys;
  if (record.kind == ResourceKind::kubernetes) return {store_key(record.place, record.address)};
  if (record.type.empty()) return keys;
  if (!record.uid.empty()) keys.push_back(store_key(record.place, alias_of(record.type, record.uid)));
  for (const std::string& alias : record.aliases) keys.push_back(store_key(record.place, alias));
  for (const Claim& claim : record.claims) {
    if (!claim.alias.empty()) keys.push_back(store_key(record.place, claim.alias));
  }
  return keys;
}

void accept_gift(const Record& gift, Record& heir) {
  if (gift.uid != heir.uid) return;
  if (heir.origin == Origin::adopted && gift.origin != Origin::adopted) {
    heir.origin = gift.origin;
    heir.created_at = gift.created_at;
  }
  overlay_entries(gift.entries, heir.entries);
  overlay_entries(gift.fields, heir.fields);
  for (const std::string& name : gift.predecessors) {
    if (std::ranges::count(heir.predecessors, name) == 0) heir.predecessors.push_back(name);
  }
}

std::string salted_digest(std::string_view salt, const Value& value) {
  constexpr std::size_t digits = 24;
  std::string text(salt);
  append_json(text, value);
  return sha256_hex(text).substr(0, digits);
}

}  // namespace graft
