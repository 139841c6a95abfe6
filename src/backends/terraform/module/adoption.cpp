#include "backends/terraform/module/adoption.h"

#include <algorithm>

#include "backends/terraform/module/tags.h"
#include "core/workers.h"

namespace graft::terraform {
namespace {

constexpr std::size_t lookups_at_once = 8;

const PlannedChange* change_at(const Plan& plan, const std::string& address) {
  const auto found = std::find_if(plan.changes.begin(), plan.changes.end(), [&](const PlannedChange& change) {
    return change.address == address && !change.deposed;
  });
  return found == plan.changes.end() ? nullptr : &*found;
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

Sought Adoption::seek(const PlannedChange& change, const hcl::Block& block, Part part) const {
  if (const auto doubted = doubted_.find(change.address); doubted != doubted_.end()) part.import_id = doubted->second;
  const Value* given = module_.memo.inputs["imports"].find(change.address);
  try {
    Sought sought = module_.estate.look_for(change, block, part, given != nullptr ? given->str() : "");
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

bool Adoption::import_existing(const Plan& plan) {
  std::vector<std::pair<const PlannedChange*, const hcl::Block*>> wanted;
  for (const PlannedChange& change : plan.changes) {
    const auto earlier = sought_.find(change.address);
    const bool is_settled =
        earlier != sought_.end() && !earlier->second.second.match && earlier->second.first == lookup_key(change.after);
    const hcl::Block* block = module_.block_of(change.address);
    if (change.verb == PlannedChange::Verb::create && !is_settled && block != nullptr)
      wanted.emplace_back(&change, block);
  }
  std::vector<Sought> results(wanted.size());
  parallel_for(wanted.size(), lookups_at_once, [&](std::size_t index) {
    const PlannedChange& change = *wanted[index].first;
    results[index] = seek(change, *wanted[index].second, module_.memo.parts.at(change.address));
  });
  bool found = false;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const PlannedChange& change = *wanted[index].first;
    sought_[change.address] = {lookup_key(change.after), results[index]};
    if (results[index].match) take(change, *results[index].match, plan);
    found = found || results[index].match;
  }
  return found;
}

// An address that changed with no `moved` block would import the object at one address and delete it at the other.
void Adoption::take_over_from_namesake(const PlannedChange& change, const Match& match, const Plan& plan) {
  Parts& parts = module_.memo.parts;
  const std::string uid = uid_of(change.type, match.attributes);
  const auto namesake = std::find_if(parts.begin(), parts.end(), [&](const auto& entry) {
    const Part& other = entry.second;
    return entry.first != change.address && other.type == change.type && other.uid == uid &&
           module_.memo.places[other.provider] == module_.memo.places[change.provider];
  });
  if (namesake == parts.end()) return;
  const PlannedChange* other = change_at(plan, namesake->first);
  if (other != nullptr && other->verb != PlannedChange::Verb::remove) {
    fail(ErrorKind::terminal,
         fmt::format("{} and {} both lead to {}", namesake->first, change.address, id_of(match.attributes)),
         "give each its own key, or name the right objects under `imports`");
  }
  module_.forget({namesake->first});
  parts[change.address] = std::move(namesake->second);
  parts.erase(namesake);
}

void Adoption::take(const PlannedChange& change, const Match& match, const Plan& plan) {
  // tofu skips the import of an address that is in the state, even if the object there has gone.
  module_.forget({change.address});
  if (!match.attributes.is_null()) {
    take_over_from_namesake(change, match, plan);
    Part& part = module_.recognise(change.address, change.type, match.attributes, change.after);
    part.provider = change.provider;
    // Knowing the tags now saves a plan.
    if (is_taggable(match.attributes)) {
      part.tags_beneath = tags_beneath(match.attributes, part, module_.subject.lifecycle,
                                       module_.estate.default_tags(part), module_.memo.salt);
    }
  }
  module_.memo.parts.at(change.address).import_id = match.import_id;
}

void Adoption::add_strays(Plan& plan) {
  std::set<std::string> planned;
  for (const PlannedChange& change : plan.changes) planned.insert(change.address);
  Parts& parts = module_.memo.parts;
  for (auto entry = parts.begin(); entry != parts.end();) {
    const std::string& address = entry->first;
    Part& part = entry->second;
    if (planned.contains(address) || !module_.attributes_in_state(address).is_null()) {
      ++entry;
      continue;
    }
    if (const auto doubted = doubted_.find(address); doubted != doubted_.end()) part.import_id = doubted->second;
    const bool may_exist = !part.import_id.empty() || part.pending;
    const std::optional<Match> match = may_exist ? module_.estate.find_recorded(part) : std::nullopt;
    if (!match) {
      entry = parts.erase(entry);
      continue;
    }
    module_.recognise(address, part.type, match->attributes, match->attributes).import_id = match->import_id;
    plan.changes.push_back(
        {.address = address, .type = part.type, .verb = PlannedChange::Verb::remove, .before = match->attributes});
    ++entry;
  }
}

}  // namespace graft::terraform
