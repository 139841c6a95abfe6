#include "ownership/claims.h"

#include <algorithm>

#include "core/path.h"

namespace graft::ownership {
namespace {

template <typename Item>
const Item* at_path(const std::vector<Item>& sorted, const std::string& path) {
  const auto found = std::ranges::lower_bound(sorted, path, {}, &Item::path);
  return found != sorted.end() && found->path == path ? &*found : nullptr;
}

bool paths_overlap(const std::string& left, const std::string& right) {
  return path_within(left, right) || path_within(right, left);
}

// Empty if the record does not declare that entry.
std::string declared_digest(const Record& record, const std::string& path) {
  if (const Claim* claim = at_path(record.claims, path)) return claim->digest;
  const OwnedEntry* owned = at_path(record.entries, path);
  if (owned == nullptr || record.lifecycle.is_initial(path)) return {};
  const std::string& digest = owned->pending.empty() ? owned->written : owned->pending;
  return digest == removed_mark ? "" : digest;
}

void claim_fields(const Subject& subject, const Value& value, const std::string& path, const std::string& salt,
                  std::vector<Claim>& claims) {
  if (value.is_map() && !value.sensitive()) {
    for (const Member& member : value.members())
      claim_fields(subject, member.value, child_path(path, member.key), salt, claims);
    return;
  }
  const auto is_entry = [&](const Member& entry) { return paths_overlap(entry.key, path); };
  if (path.empty() || value.is_null() || subject.lifecycle.is_initial(path)) return;
  if (std::ranges::none_of(subject.entries.members(), is_entry)) claims.push_back({path, salted_digest(salt, value)});
}

}  // namespace

std::vector<Claim> claims_of(const Subject& subject, const Value& fields, const Observation& observed,
                             const std::vector<OwnedEntry>& owned, const std::string& salt) {
  std::vector<Claim> claims;
  if (!subject.lifecycle.update) return claims;
  for (const auto& [path, value] : subject.entries.members()) {
    const std::string& alias = observed.entry_aliases[path].str();
    if (subject.lifecycle.is_initial(path) || (alias.empty() && at_path(owned, path) != nullptr)) continue;
    claims.push_back({path, salted_digest(salt, value), alias});
  }
  claim_fields(subject, fields, "", salt, claims);
  std::ranges::sort(claims, {}, &Claim::path);
  return claims;
}

bool declares_entry(const Record& record, const std::string& path, const Value& value) {
  const std::string digest = declared_digest(record, path);
  return !digest.empty() && digest == salted_digest(record.salt, value);
}

bool declares_field(const Record& record, const std::string& path) {
  return std::ranges::any_of(record.claims, [&](const Claim& claim) { return paths_overlap(claim.path, path); });
}

std::vector<std::string> contested_paths(const Record& record, const std::vector<EntryEdit>& edits,
                                         const std::vector<std::string>& changed, const Value& fields) {
  std::vector<std::string> paths;
  for (const EntryEdit& edit : edits) {
    if (edit.releases || !edit.after || edit.after->contains_unknown()) continue;
    if (!declared_digest(record, edit.path).empty() && !declares_entry(record, edit.path, *edit.after))
      paths.push_back(edit.path);
  }
  for (const Claim& claim : record.claims) {
    if (std::ranges::none_of(changed, [&](const std::string& path) { return paths_overlap(path, claim.path); }))
      continue;
    const Value* ours = Path::parse(claim.path).find_in(fields);
    if (ours != nullptr && !ours->contains_unknown() && salted_digest(record.salt, *ours) != claim.digest)
      paths.push_back(claim.path);
  }
  return paths;
}

Record gift_of_entries(const Record& giver, const Record& heir, const Value& live_entries, bool takes_all) {
  Record gift{.id = heir.slot, .uid = heir.uid};
  for (const OwnedEntry& entry : giver.entries) {
    const auto is_givers = [&](const Value& value) {
      const std::string digest = salted_digest(giver.salt, value);
      return digest == entry.written || digest == entry.pending;
    };
    std::string digest = declared_digest(heir, entry.path);
    if (const OwnedEntry* own = at_path(heir.entries, entry.path)) {
      // The heir has a value to restore already. The giver's is the older if the heir displaced what the giver wrote.
      if (!own->displaced || !is_givers(*own->displaced)) continue;
    } else if (const Value* live = live_entries.find(entry.path)) {
      if (!is_givers(*live)) continue;
      if (takes_all) digest = salted_digest(heir.salt, *live);
    }
    if (!digest.empty()) gift.entries.push_back({entry.path, digest, "", entry.displaced});
  }
  return gift;
}

void add_succession(const StackName& stack, const Record& giver, bool passes_origin, Record& gift) {
  if (passes_origin) {
    gift.origin = giver.origin;
    gift.created_at = giver.created_at;
  }
  gift.fields = giver.fields;
  gift.predecessors = giver.predecessors;
  gift.predecessors.push_back(stack.str() + ":" + giver.slot);
}

}  // namespace graft::ownership
