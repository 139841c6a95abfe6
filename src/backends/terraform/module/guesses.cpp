#include "backends/terraform/module/guesses.h"

#include <algorithm>

#include "backends/provider/meaning.h"
#include "backends/terraform/module/mentions.h"
#include "core/json_writer.h"
#include "core/text.h"

namespace graft::terraform {
namespace {

bool exists_in(const PlannedChange& change) {
  return !change.before.is_null() && !change.after.is_null() && !change.deposed && !exists_only_in_state(change.type);
}

std::ptrdiff_t count_differences(const Value& fields, const Value& attributes) {
  return std::ranges::count_if(fields.members(), [&](const Member& field) {
    return !field.value.contains_unknown() && field.value != attributes[field.key];
  });
}

// What the provider computed, and what graft laid under a null argument, only repeats the live object.
Value set_by_module(Module& module, const PlannedChange& change) {
  const hcl::Block* block = module.block_of(change.address);
  const Value& laid = module.memo.parts.at(change.address).defaults;
  Value fields = module.fields_of(change);
  std::erase_if(fields.edit_members(),
                [&](const Member& field) { return !declares(*block, field.key) || laid.contains(field.key); });
  return fields;
}

}  // namespace

void Guesses::drop_ruled_out(const std::string& address, std::vector<Match>& candidates) const {
  const auto ids = ruled_out_.find(address);
  if (ids != ruled_out_.end())
    std::erase_if(candidates, [&](const Match& each) { return ids->second.contains(each.import_id); });
}

// The likeliest candidate comes first, which only saves plans.
Guesses::Guess Guesses::guess_for(const Plan& plan, const PlannedChange& change, const Sought& sought) {
  Guess guess{change.type, sought};
  const Value fields = module_.fields_of(change);
  const auto unlikelihood = [&](const Match& each) {
    const bool is_mentioned = std::ranges::any_of(
        plan.changes, [&](const PlannedChange& other) { return mentions(other.before, change.type, each.attributes); });
    return std::tuple(!is_mentioned, count_differences(fields, each.attributes), each.import_id);
  };
  std::ranges::sort(guess.sought.candidates, {}, unlikelihood);
  return guess;
}

std::map<std::string, Match> Guesses::choose(const Plan& plan, const std::map<std::string, Sought>& doubtful) {
  if (doubtful.empty()) return {};
  if (!before_) before_ = module_.snapshot();
  for (const PlannedChange& change : plan.changes) {
    const auto sought = doubtful.find(change.address);
    if (sought != doubtful.end()) guesses_[change.address] = guess_for(plan, change, sought->second);
  }
  std::map<std::string, Match> chosen;
  for (const bool only_preferred : {true, false}) {
    for (const auto& [address, sought] : doubtful) {
      const std::string& own_address = address;
      Guess& guess = guesses_.at(address);
      for (const Match& candidate : guess.sought.candidates) {
        const auto has_it = [&](const auto& other) {
          const std::optional<Match>& match = other.second.chosen;
          return match && other.second.type == guess.type && match->import_id == candidate.import_id;
        };
        if (guess.chosen || std::ranges::any_of(guesses_, has_it)) continue;
        if (only_preferred && preferred_[address] != candidate.import_id) continue;
        guess.chosen = chosen[address] = candidate;
        guess.is_given = std::ranges::any_of(plan.changes, [&](const PlannedChange& other) {
          return other.address != own_address &&
                 mentions(set_by_module(module_, other), guess.type, candidate.attributes);
        });
        tried_[address].insert(candidate.import_id);
      }
    }
  }
  return chosen;
}

std::set<std::string> Guesses::named_in(const Value& key, const std::string& own_address) const {
  std::set<std::string> addresses;
  for (const auto& [address, change] : existing_) {
    if (address != own_address && mentions(key, change->type, change->before)) addresses.insert(address);
  }
  return addresses;
}

// By an attribute of a certain part, or by a part that only links the two, as an attachment does.
std::string Guesses::reference_to(const Guess& guess, const std::string& address, const Reasons& certain) const {
  const Value& object = guess.chosen->attributes;
  const std::set<std::string> parents = named_in(guess.sought.key, address);
  for (const auto& [other, change] : existing_) {
    if (certain.contains(other)) {
      const Value fields = set_by_module(module_, *change);
      for (const Member& field : fields.members()) {
        if (mentions(field.value, guess.type, object) && mentions(change->before[field.key], guess.type, object)) {
          return fmt::format("by the {} of {}", field.key, other);
        }
      }
    } else if (keys_.contains(other)) {
      std::set<std::string> ends = named_in(keys_.at(other), other);
      if (ends.erase(address) == 0) continue;
      for (const std::string& end : ends) {
        if (certain.contains(end) && !parents.contains(end)) return fmt::format("as {} links it to {}", other, end);
      }
    }
  }
  return {};
}

bool Guesses::agrees(const std::string& address) const {
  const PlannedChange& change = *existing_.at(address);
  const std::optional<provider::ResourceType> type = module_.objects.type_of(change.type);
  return std::ranges::none_of(module_.differences(change), [&](const Difference& each) {
    return each.is_material() && each.cause == Difference::Cause::argument && each.attribute != "tags" &&
           !each.after.contains_unknown() && !provider::is_blank(each.before) && !type->is_option(each.attribute);
  });
}

std::string Guesses::reason_for(const Guess& guess, const std::string& address, const Reasons& certain) const {
  if (!guess.chosen || guess.is_given || !existing_.contains(address)) return {};
  // With no prefix to go by, it may be an object that many share, and that the module means to replace by its own.
  if (!guess.sought.is_named_alike && !agrees(address)) return {};
  std::string reference = reference_to(guess, address, certain);
  if (!reference.empty() || !guess.sought.is_named_alike) return reference;
  const auto is_open = [&](const Match& each) { return !is_taken(each, certain); };
  const auto is_rival = [&](const auto& other) {
    return other.first != address && !certain.contains(other.first) &&
           std::ranges::count(other.second.sought.candidates, guess.chosen->import_id, &Match::import_id) != 0;
  };
  if (std::ranges::count_if(guess.sought.candidates, is_open) != 1 || std::ranges::any_of(guesses_, is_rival))
    return {};
  for (const std::string& parent : named_in(guess.sought.key, address)) {
    if (certain.contains(parent)) return "as the only match within " + parent;
  }
  return {};
}

Guesses::Reasons Guesses::find_certain() const {
  Reasons certain;
  for (bool grew = true; std::exchange(grew, false);) {
    for (const auto& entry : existing_) {
      const std::string& address = entry.first;
      if (certain.contains(address)) continue;
      const auto guess = guesses_.find(address);
      const std::string reason = guess == guesses_.end() ? "" : reason_for(guess->second, address, certain);
      const auto is_sure = [&](const std::string& other) { return certain.contains(other); };
      const bool holds =
          guess != guesses_.end()
              ? !reason.empty()
              : !keys_.contains(address) || std::ranges::all_of(named_in(keys_.at(address), address), is_sure);
      if (holds) grew = certain.emplace(address, reason).second;
    }
  }
  return certain;
}

bool Guesses::is_taken(const Match& candidate, const Reasons& certain) const {
  return std::ranges::any_of(guesses_, [&](const auto& entry) {
    return certain.contains(entry.first) && entry.second.chosen->import_id == candidate.import_id;
  });
}

// Another candidate is worth a trial if a certain part refers to it, best of all where the module has this part.
bool Guesses::prefer_another(const std::string& address, const Guess& guess, const Reasons& certain) {
  for (const bool only_in_its_place : {true, false}) {
    for (const Match& candidate : guess.sought.candidates) {
      if (tried_[address].contains(candidate.import_id) || is_taken(candidate, certain)) continue;
      for (const auto& [other, reason] : certain) {
        const PlannedChange& change = *existing_.at(other);
        for (const Member& live : change.before.members()) {
          const bool is_its_place =
              guess.chosen && mentions(change.after[live.key], guess.type, guess.chosen->attributes);
          if ((only_in_its_place && !is_its_place) || !mentions(live.value, guess.type, candidate.attributes)) continue;
          std::erase_if(preferred_, [&](const auto& entry) { return entry.second == candidate.import_id; });
          preferred_[address] = candidate.import_id;
          tried_[address].insert(candidate.import_id);
          return true;
        }
      }
    }
  }
  return false;
}

Guesses::Verdict Guesses::judge(const Plan& plan) {
  existing_.clear();
  for (const PlannedChange& change : plan.changes) {
    if (exists_in(change)) existing_[change.address] = &change;
  }
  Verdict verdict;
  const Reasons certain = find_certain();
  std::vector<std::string> open;
  for (const auto& [address, guess] : guesses_) {
    const auto is_gone = [&](const Match& each) { return is_taken(each, certain); };
    if (certain.contains(address)) {
      preferred_[address] = guess.chosen->import_id;
      verdict.reasons[address] = certain.at(address);
    } else if (prefer_another(address, guess, certain)) {
      verdict.starts_over = true;
    } else if (guess.sought.are_only_references && guess.chosen && reference_to(guess, address, certain).empty()) {
      verdict.starts_over = ruled_out_[address].insert(guess.chosen->import_id).second;
    } else if (!std::ranges::all_of(guess.sought.candidates, is_gone)) {
      open.push_back(address);
    }
  }
  if (!verdict.starts_over && !open.empty()) ask_for_imports(open, certain);
  if (verdict.starts_over) module_.restore(before_.value());
  before_.reset();
  guesses_.clear();
  keys_.clear();
  return verdict;
}

// It is all of `imports`, so that it can take the place of what is there.
void Guesses::ask_for_imports(const std::vector<std::string>& open, const Reasons& certain) const {
  std::string block;
  for (const Member& given : module_.memo.inputs["imports"].members()) {
    block += fmt::format("\n    {}: {}", to_json(given.key), to_json(given.value));
  }
  for (const std::string& address : open) {
    const Guess& guess = guesses_.at(address);
    const std::string chosen = guess.chosen ? guess.chosen->import_id : "";
    std::vector<std::string> others;
    for (const Match& each : guess.sought.candidates) {
      if (each.import_id != chosen && !is_taken(each, certain)) others.push_back(to_json(each.import_id));
    }
    block += fmt::format("\n    {}: {}", to_json(address), to_json(chosen));
    if (!others.empty()) block += "  # or " + join(others, ", ");
  }
  fail(ErrorKind::terminal,
       fmt::format("objects exist that may be {}, and nothing tells whether they are. Check these ids, and paste them "
                   "under `module`. \"\" in place of an id has that part created.\n  imports:{}\n",
                   join_some(open, 3), block));
}

}  // namespace graft::terraform
