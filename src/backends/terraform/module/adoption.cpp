#include "backends/terraform/module/adoption.h"

#include <algorithm>

#include "backends/terraform/module/tags.h"
#include "core/workers.h"

namespace graft::terraform {
namespace {

bool is_settled_by_apply(const PlannedChange& change) {
  return change.verb != PlannedChange::Verb::none && exists_only_in_state(change.type) && !generates_value(change.type);
}

Value lookup_key(Value planned) {
  planned = without_markers(std::move(planned));
  planned.erase("tags_all");
  return planned;
}

}  // namespace

Sought Adoption::outcome_of(const std::string& address) const {
  const auto found = sought_.find(address);
  return found == sought_.end() ? Sought() : found->second.second;
}

bool Adoption::doubt_imports() {
  const std::size_t before = doubted_.size();
  for (auto& [address, part] : module_.memo.parts) {
    if (!part.import_id.empty() && doubted_.emplace(address, part.import_id).second) part.import_id.clear();
  }
  return doubted_.size() != before;
}

std::set<std::string> Adoption::yet_to_be_sought(const Plan& plan) const {
  std::set<std::string> addresses;
  for (const PlannedChange& change : plan.changes) {
    const Sought sought = outcome_of(change.address);
    const bool awaits = sought.awaits != Sought::Awaits::nothing && !sought.absent.is_shown();
    if (change.verb == PlannedChange::Verb::create && awaits) addresses.insert(change.address);
  }
  return addresses;
}

Sought Adoption::seek(const PlannedChange& change, const Value& fields) const {
  PartMemo part = module_.memo.parts.at(change.address);
  if (const auto doubted = doubted_.find(change.address); doubted != doubted_.end()) part.import_id = doubted->second;
  const Value* given = module_.memo.inputs["imports"].find(change.address);
  try {
    Sought sought = module_.objects.look_for(change.address, part, fields, given != nullptr ? given->str() : "");
    sought.can_be_looked_for = sought.can_be_looked_for || given != nullptr;
    return sought;
  } catch (const Failure& failure) {
    const Error& cause = failure.error();
    const bool is_about_find = cause.hint.find("find") != std::string::npos;
    fail(cause.kind == ErrorKind::input ? ErrorKind::terminal : cause.kind,
         fmt::format("{}: {}", change.address, cause.message),
         is_about_find ? "under the module's `imports`, give this address the id of the right object" : cause.hint);
  }
}

// The other part that is that object.
const PlannedChange* Adoption::holder_of(const PlannedChange& change, const Match& match, const Plan& plan) const {
  const PartMemos& parts = module_.memo.parts;
  const std::string uid = uid_of(change.type, match.attributes);
  const auto found = std::ranges::find_if(plan.changes, [&](const PlannedChange& other) {
    if (other.address == change.address || other.type != change.type || other.deposed) return false;
    const PartMemo& part = parts.at(other.address);
    return part.uid == uid && module_.objects.place_of(part) == module_.objects.place_of(parts.at(change.address));
  });
  return found == plan.changes.end() ? nullptr : &*found;
}

// A part must not be given the key of another object, unless that is a part which gives it up.
void Adoption::follow_keys(const Plan& plan) {
  std::vector<std::pair<const PlannedChange*, Match>> rivals;
  rekeyed_.clear();
  for (const PlannedChange& change : plan.changes) {
    if (change.verb != PlannedChange::Verb::update && change.verb != PlannedChange::Verb::replace) continue;
    const PartMemo& part = module_.memo.parts.at(change.address);
    const Value fields = module_.fields_of(change);
    const std::optional<Sought> sought = module_.objects.look_for_new_key(part, change.before, fields);
    if (sought && change.verb == PlannedChange::Verb::update) rekeyed_.insert(change.address);
    if (sought && sought->match) rivals.emplace_back(&change, *sought->match);
    if (change.verb != PlannedChange::Verb::replace) continue;
    sought_[change.address] = {
        {}, {.absent = sought ? sought->absent : module_.objects.absence_once_replaced(part, fields)}};
  }
  for (const auto& [change, rival] : rivals) {
    const PlannedChange* holder = holder_of(*change, rival, plan);
    if (holder != nullptr && rekeyed_.contains(holder->address)) continue;
    fail(ErrorKind::terminal,
         fmt::format("{}: its key now leads to {}, another object than the recorded {}", change->address,
                     id_of(rival.attributes), id_of(change->before)),
         "choose a key that is free");
  }
}

bool Adoption::import_existing(const Plan& plan) {
  follow_keys(plan);
  std::vector<std::pair<const PlannedChange*, Value>> wanted;
  for (const PlannedChange& change : plan.changes) {
    if (change.verb != PlannedChange::Verb::create || module_.block_of(change.address) == nullptr) continue;
    const auto earlier = sought_.find(change.address);
    const bool is_settled = earlier != sought_.end() && !earlier->second.second.match &&
                            earlier->second.second.awaits == Sought::Awaits::nothing &&
                            earlier->second.first == lookup_key(change.after);
    if (!is_settled) wanted.emplace_back(&change, module_.fields_of(change));
  }
  std::vector<Sought> results(wanted.size());
  parallel_for(wanted.size(), lookups_at_once,
               [&](std::size_t index) { results[index] = seek(*wanted[index].first, wanted[index].second); });

  // A data source or terraform_data may yet give the id of a parent that exists.
  const bool parents_are_new = !plan.reads_later && std::ranges::none_of(plan.changes, is_settled_by_apply);
  bool found = false;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const PlannedChange& change = *wanted[index].first;
    Sought& sought = results[index];
    if (sought.match && !take(change, *sought.match, plan)) sought = {.absent = Absent::shown_by("by its key")};
    if (sought.awaits == Sought::Awaits::parent && parents_are_new) {
      sought.absent = Absent::shown_by("by a key that has yet to be made");
    } else if (sought.awaits != Sought::Awaits::nothing) {
      sought.absent = Absent::not_looked_for("its key is known only during apply, and graft looks then");
    }
    found = found || sought.match;
    sought_[change.address] = {lookup_key(change.after), std::move(sought)};
  }
  return found;
}

// Returns false if the object is another part, which is about to leave this key.
bool Adoption::take(const PlannedChange& change, const Match& match, const Plan& plan) {
  PartMemos& parts = module_.memo.parts;
  const PlannedChange* holder = match.attributes.is_null() ? nullptr : holder_of(change, match, plan);
  if (holder != nullptr && rekeyed_.contains(holder->address)) return false;
  if (holder != nullptr && holder->verb != PlannedChange::Verb::remove) {
    fail(ErrorKind::terminal,
         fmt::format("{} and {} both lead to {}", holder->address, change.address, id_of(match.attributes)),
         "give each its own key, or name the right objects under `imports`");
  }
  // tofu skips the import of an address that is in the state, even if the object there has gone.
  module_.forget({change.address});
  if (!match.attributes.is_null()) {
    // An address that changed with no `moved` block would import the object at one address and delete it at the other.
    const std::string uid = uid_of(change.type, match.attributes);
    const auto former = std::ranges::find_if(parts, [&](const auto& entry) {
      if (holder != nullptr) return entry.first == holder->address;
      return entry.first != change.address && entry.second.type == change.type && entry.second.uid == uid &&
             module_.objects.place_of(entry.second) == module_.objects.place_of(parts.at(change.address));
    });
    if (former != parts.end()) {
      module_.forget({former->first});
      parts[change.address] = std::exchange(former->second, {.type = change.type, .provider = change.provider});
    }
    PartMemo& part = module_.recognise(change.address, change.type, match.attributes);
    part.provider = change.provider;
    if (part.pending)
      part.evidence = module_.objects.evidence_of(part, match.attributes, module_.fields_of(change), false);
    // Knowing the tags now saves a plan.
    if (is_taggable(match.attributes)) {
      const Leeway leeway =
          module_.subject.parts->leeway_of(module_.part_at(change.address, match.attributes, change.after));
      part.tags_beneath = tags_beneath(match.attributes, leeway.releases, module_.objects.default_tags(part));
    }
  }
  parts.at(change.address).import_id = match.import_id;
  return true;
}

void Adoption::add_strays(Plan& plan) {
  std::set<std::string> planned;
  for (const PlannedChange& change : plan.changes) planned.insert(change.address);
  PartMemos& parts = module_.memo.parts;
  for (auto entry = parts.begin(); entry != parts.end();) {
    const std::string& address = entry->first;
    PartMemo& part = entry->second;
    if (planned.contains(address) || !module_.attributes_in_state(address).is_null()) {
      ++entry;
      continue;
    }
    if (const auto doubted = doubted_.find(address); doubted != doubted_.end()) part.import_id = doubted->second;
    const bool may_exist = !part.import_id.empty() || part.pending;
    const std::optional<Match> match = may_exist ? module_.objects.find_recorded(part) : std::nullopt;
    if (!match) {
      entry = parts.erase(entry);
      continue;
    }
    module_.recognise(address, part.type, match->attributes).import_id = match->import_id;
    plan.changes.push_back(
        {.address = address, .type = part.type, .verb = PlannedChange::Verb::remove, .before = match->attributes});
    ++entry;
  }
}

}  // namespace graft::terraform
