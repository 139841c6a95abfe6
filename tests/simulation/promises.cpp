#include "simulation/promises.h"

#include <algorithm>
#include <array>

namespace graft::simulation {
namespace {

constexpr std::array promise_names{"one declaration fits every estate",
                                   "undeclared means untouched",
                                   "it deletes only what it can prove that it created",
                                   "when nothing differs, nothing is written",
                                   "a crash or a lost reply needs no repair",
                                   "cannot see is not absent"};

// The refusals that a random declaration can earn.
constexpr std::array fair_refusals{"cannot be changed in place",
                                   "adopt: false",
                                   "create: never",
                                   "both declare",
                                   "both lead to",
                                   "its key now leads to",
                                   "its key leads to the object of",
                                   "several objects are called",
                                   "has failed",
                                   "is adopted, and the module would delete it",
                                   "still names it",
                                   "not tried"};

bool has_break_glass(const Object& object) { return lifecycle_keys_in(object.tags).size() != 0; }
bool is_expression(const Value& value) { return value.str().starts_with("${"); }

}  // namespace

void Promises::require(bool condition, int promise, const std::string& breach) {
  if (condition || !verdict_.empty()) return;
  verdict_ = fmt::format("promise {} ({}): {}", promise, promise_names.at(promise - 1), breach);
}

// By its name, or by the id that has named it before.
std::vector<const Promises::Wish*> Promises::wishes_for(const Object& object) {
  std::vector<const Wish*> found;
  const Biography& biography = biographies_[object.uid];
  for (const Wish& wish : wishes_) {
    const bool follows = type_named(object.type).can_be_renamed() && biography.ids.contains(wish.id);
    if (wish.declared["type"] == object.type && (wish.declared["name"] == object.name || follows))
      found.push_back(&wish);
  }
  return found;
}

void Promises::learn_wishes(const Object& object) {
  Biography& biography = biographies_[object.uid];
  for (const Wish& wish : wishes_) {
    if (wish.declared["type"] == object.type && wish.declared["name"] == object.name) {
      biography.ids.insert(wish.id);
      if (!wish.address.empty()) biography.addresses.insert(wish.address);
    }
  }
  for (const Wish& wish : wishes_) {
    if (!biography.ids.contains(wish.id)) continue;
    biography.may_be_deleted |= wish.lifecycle.on_delete == Teardown::remove;
    biography.may_be_replaced |= wish.lifecycle.replace != Replace::never;
    biography.is_plain &= wish.lifecycle == Lifecycle();
  }
  const Type& type = type_named(object.type);
  biography.is_plain &= !has_break_glass(object) && !type.holds_data && !type.create_overwrites && !object.has_failed;
  if (object.manager.empty() && open_creates_.contains(object.type + "/" + object.name)) {
    biography.is_grafts = true;
    biography.is_plain = false;
  }
  // What an object needs may be abandoned with it.
  if (object.fields["needs"].is_string()) biographies_[object.fields["needs"].str()].is_plain = false;
}

void Promises::learn_declaration(const Value& declaration) {
  wishes_.clear();
  for (const Member& resource : declaration.members()) {
    Diagnostics ignored;
    const Lifecycle lifecycle = read_lifecycle(resource.value["lifecycle"], ignored);
    if (!resource.value.contains("parts")) wishes_.push_back({resource.key, "", resource.value, lifecycle});
    for (const Member& part : resource.value["parts"].members())
      wishes_.push_back({resource.key, part.key, part.value, lifecycle});
    // A module's lifecycle holds for the parts that it drops, too.
    wishes_.push_back({resource.key, "", Value::map(), lifecycle});
  }
  for (const Object& object : world_.estate().objects()) learn_wishes(object);
}

// An object that has the name of a create whose outcome is unknown counts as graft's.
void Promises::learn_open_creates(const Fault& fault, const Outcome& outcome) {
  const bool was_cut = outcome.trace.fault_struck && fault.kind != Fault::Kind::lost_race;
  if (!was_cut && open_creates_.empty()) return;
  if (std::ranges::none_of(world_.records(), [](const auto& record) { return record->has_pending_create(); })) {
    return open_creates_.clear();
  }
  for (const Wish& wish : wishes_) {
    const bool goes_by_name = wish.declared["type"] == "named" || wish.declared["type"] == "data";
    const auto is_it = [&](const Object& object) {
      return wish.declared["type"] == object.type && wish.declared["name"] == object.name;
    };
    if (was_cut && goes_by_name && std::ranges::none_of(world_.estate().objects(), is_it)) {
      open_creates_.insert(wish.declared["type"].str() + "/" + wish.declared["name"].str());
    }
  }
}

bool Promises::is_module(const std::string& id) const {
  return std::ranges::any_of(wishes_, [&](const Wish& wish) { return wish.id == id && !wish.address.empty(); });
}

// A known limit: a module lets go of a part even if the resource that takes it over fails, and then it counts as
// adopted.
void Promises::learn_failed_heirs(const Outcome& outcome) {
  for (const Row& row : outcome.report.rows) {
    for (auto& [uid, biography] : biographies_) {
      if (row.error && !biography.addresses.empty() && biography.ids.size() > 1 && biography.ids.contains(row.id))
        biography.is_plain = false;
    }
  }
}

void Promises::note_lost_ledger() {
  biographies_.clear();
  open_creates_.clear();
  for (const Object& object : world_.estate().objects())
    biographies_[object.uid].is_plain = type_named(object.type).can_be_looked_for;
  note_change();
}

void Promises::judge_create(const Effect& effect, std::vector<Object>& estate) {
  const Object& made = effect.after.value();
  const Type& type = type_named(made.type);
  const auto allows_it = [&](const Wish* wish) { return wish->lifecycle.create != Create::never; };
  require(std::ranges::any_of(wishes_for(made), allows_it), 2, "nothing asks for " + effect.str());
  for (const Object& other : estate) {
    const Biography& older = biographies_[other.uid];
    const bool could_be_known = type.can_be_looked_for || (older.is_grafts && older.is_plain &&
                                                           older.ids == std::set{effect.by} && !is_module(effect.by));
    require(other.type != made.type || other.name != made.name || !could_be_known, 5, made.name + " was made twice");
    require(!other.has_failed || made.fields["needs"] != other.uid, 5, made.name + " was built on a failed object");
  }
  Biography& biography = biographies_[made.uid];
  biography.is_grafts = !type.create_overwrites;
  for (const Member& tag : made.tags.members()) biography.tags[tag.key] = {tag.value, {}};
  learn_wishes(made);
  estate.push_back(made);
}

void Promises::judge_tag(const Object& before, const Object& after, const std::string& key) {
  const Value& value = after.tags[key];
  std::map<std::string, WrittenTag>& written = biographies_[before.uid].tags;
  const std::vector<const Wish*> wishes = wishes_for(before);
  const auto own = written.find(key);
  if (!value.is_null() &&
      std::ranges::any_of(wishes, [&](const Wish* wish) { return wish->declared["tags"][key] == value; })) {
    // What graft displaced first is what it gives back, unless it has forgotten the tag meanwhile.
    const bool is_ambiguous = own != written.end() && own->second.value != before.tags[key];
    if (is_ambiguous) biographies_[before.uid].is_plain = false;
    written[key] = {value, own == written.end() ? before.tags[key] : own->second.displaced};
    return;
  }
  const std::string what = fmt::format("the tag {} of {}", key, before.name);
  const bool is_plain = biographies_[before.uid].is_plain;
  require(own != written.end(), 2, what + " was changed, which graft never wrote");
  if (own == written.end()) return;
  require(own->second.value == before.tags[key] || !is_plain, 2, what + " was taken back after someone had changed it");
  // Of two holders that leave an object of graft's together, one may give back the other's value before it goes.
  const bool is_passed_on = biographies_[before.uid].is_grafts && biographies_[before.uid].ids.size() > 1;
  if (is_passed_on && own->second.displaced != value) biographies_[before.uid].is_plain = false;
  require(own->second.displaced == value || !is_plain || is_passed_on, 2,
          what + " did not get back the value that it had");
  const auto still_declares = [&](const Wish* wish) {
    return wish->declared["name"] == before.name && wish->lifecycle == Lifecycle() &&
           wish->declared["tags"][key] == before.tags[key];
  };
  require(!type_named(before.type).can_be_looked_for || type_named(before.type).can_be_renamed() ||
              std::ranges::none_of(wishes, still_declares),
          2, what + " was taken back while it is declared");
  if (biographies_[before.uid].is_plain) written.erase(own);
}

void Promises::judge_update(const Effect& effect) {
  const Object& before = effect.before.value();
  const Object& after = effect.after.value();
  if (type_named(before.type).create_overwrites) {  // the plan warns of it
    learn_wishes(after);
    for (const Member& tag : after.tags.members()) biographies_[before.uid].tags[tag.key] = {tag.value, {}};
    return;
  }
  // Two holders that leave together may both give the same entry back.
  require(before != after || biographies_[before.uid].ids.size() > 1, 4,
          "an update of " + before.name + " changed nothing");
  require(lifecycle_keys_in(before.tags)["update"] != "never", 2, before.name + " was written in spite of break glass");
  const std::vector<const Wish*> wishes = wishes_for(before);
  const auto is_declared = [&](const std::string& key, const Value& value) {
    return std::ranges::any_of(wishes, [&](const Wish* wish) {
      return wish->lifecycle.update && (wish->declared[key] == value || is_expression(wish->declared[key]));
    });
  };
  require(before.name == after.name || is_declared("name", after.name), 2, before.name + " was renamed");
  for (const Member& field : after.fields.members()) {
    require(before.fields[field.key] == field.value || is_declared(field.key, field.value), 2,
            fmt::format("{} of {} was changed, and is not declared so", field.key, before.name));
  }
  std::set<std::string> keys;
  for (const Object* side : {&before, &after}) {
    for (const Member& tag : side->tags.members()) keys.insert(tag.key);
  }
  for (const std::string& key : keys) {
    if (before.tags[key] != after.tags[key]) judge_tag(before, after, key);
  }
  learn_wishes(after);
}

void Promises::judge_delete(const Object& object) {
  const Biography& biography = biographies_[object.uid];
  const Type& type = type_named(object.type);
  require(!lifecycle_keys_in(object.tags).contains("delete"), 3, object.name + " was deleted in spite of break glass");
  const auto names_it = [&](const Wish* wish) {
    const auto is_its_older_object = [&](const Object& other) {
      return other.type == object.type && other.name != object.name && biographies_[other.uid].ids.contains(wish->id);
    };
    const bool is_bound_elsewhere =
        biography.may_be_replaced && std::ranges::any_of(world_.estate().objects(), is_its_older_object);
    return wish->declared["name"] == object.name && !is_bound_elsewhere;
  };
  const auto is_replacer = [](const Wish* wish) { return wish->lifecycle.replace != Replace::never; };
  const std::vector<const Wish*> wishes = wishes_for(object);
  const bool is_taken_from_others = std::ranges::any_of(wishes, names_it) && std::ranges::none_of(wishes, is_replacer);
  if ((biography.may_be_replaced && !is_taken_from_others) ||
      (object.has_failed && biography.is_grafts && !type.holds_data))
    return;
  require(biography.may_be_deleted || biography.may_be_replaced || biography.is_grafts, 3,
          object.name + " was deleted, with no proof that it is graft's");
  require(biography.may_be_deleted || biography.may_be_replaced || !type.holds_data, 3,
          object.name + " was deleted with its data");
  require(!type.can_be_looked_for || type.can_be_renamed() || std::ranges::none_of(wishes, names_it), 3,
          object.name + " was deleted while it is declared");
}

void Promises::judge_effects(const Outcome& outcome, std::vector<Object> estate) {
  for (const Effect& effect : outcome.trace.effects) {
    if (!effect.before) {
      judge_create(effect, estate);
      continue;
    }
    learn_wishes(*effect.before);
    std::erase_if(estate, [&](const Object& object) { return object.uid == effect.before->uid; });
    if (effect.after) {
      judge_update(effect);
      estate.push_back(*effect.after);
    } else {
      judge_delete(*effect.before);
    }
  }
}

void Promises::judge_denial(const Fault& fault, const Outcome& outcome) {
  for (const Effect& effect : outcome.trace.effects) {
    const Object& object = effect.before ? *effect.before : effect.after.value();
    const bool needs_no_look = !effect.before && !type_named(object.type).can_be_looked_for;
    require(object.name != fault.name || needs_no_look || type_named(object.type).create_overwrites, 6,
            effect.str() + ", which could not be read");
  }
}

// A plan does not see what one holder of a shared object will do for the next, nor what a blind create will return.
bool Promises::has_blind_plan() {
  const auto is_shared = [&](const Wish& wish) {
    return wish.declared.contains("name") && std::ranges::any_of(wishes_, [&](const Wish& other) {
             return &other != &wish && other.declared["type"] == wish.declared["type"] &&
                    other.declared["name"] == wish.declared["name"];
           });
  };
  return std::ranges::any_of(wishes_, is_shared) || std::ranges::any_of(world_.estate().objects(), &Object::has_failed);
}

void Promises::judge_errors(const Fault& fault, const Outcome& outcome) {
  using Kind = Fault::Kind;
  const bool heals =
      fault.kind == Kind::lost_request || fault.kind == Kind::lost_reply || fault.kind == Kind::lagging_create;
  const bool is_undisturbed = !outcome.trace.fault_struck;
  const bool is_promised =
      !outcome.plan.failed() && !has_blind_plan() &&
      std::ranges::none_of(outcome.plan.rows, [](const Row& row) { return row.deferred || !row.waiting_for.empty(); });
  if (is_undisturbed || heals) {
    require(!outcome.report.failed() || !is_promised, is_undisturbed ? 1 : 5,
            "a clean plan failed:\n" + outcome.errors());
    require(!outcome.report.failed() || !was_converging_, 5, "the run after a fault failed:\n" + outcome.errors());
    for (const Row& row : outcome.report.rows) {
      const auto is_it = [&](const char* words) { return row.error->message.find(words) != std::string::npos; };
      require(!row.error || row.blocked || std::ranges::any_of(fair_refusals, is_it) ||
                  (has_blind_plan() && is_it("did not name changing")),
              1, outcome.errors());
    }
  }
  const bool leaves_no_mark =
      fault.kind == Kind::kill_before || fault.kind == Kind::kill_after || heals || is_undisturbed;
  was_converging_ = leaves_no_mark && (is_promised || was_converging_);
}

void Promises::judge_result() {
  const std::vector<Object> estate = world_.estate().objects();
  for (const Wish& wish : wishes_) {
    if (!wish.declared.contains("name") || wish.lifecycle.create == Create::once || !wish.lifecycle.update) continue;
    const auto fulfils = [&](const Object& object) {
      if (wish.declared["type"] != object.type) return false;
      if (lifecycle_keys_in(object.tags).contains("update")) return true;
      const auto is_met = [](const Value& live) {
        return [&live](const Member& each) { return live[each.key] == each.value; };
      };
      const auto field_is_met = [&](const char* key) {
        return !wish.declared.contains(key) || wish.declared[key] == object.fields[key];
      };
      return wish.declared["name"] == object.name && field_is_met("size") && field_is_met("zone") &&
             std::ranges::all_of(wish.declared["tags"].members(), is_met(object.tags));
    };
    const bool may_be_overwritten = type_named(wish.declared["type"].str()).create_overwrites;
    require(may_be_overwritten || std::ranges::any_of(estate, fulfils), 1,
            fmt::format("{} {} is not as declared", wish.id, wish.address));
  }
}

// Between a part and anything else, graft refuses a key that is about to move.
bool Promises::meets_known_limit() {
  for (const Wish& part : wishes_) {
    for (const Wish& other : wishes_) {
      if (part.address.empty() || &part == &other || part.declared["type"] != other.declared["type"]) continue;
      if (part.declared["name"] == other.declared["name"] && part.id == other.id) return true;
      const auto is_contested = [&](const Object& object) {
        const std::set<std::string>& ids = biographies_[object.uid].ids;
        const bool is_wanted = part.declared["name"] == object.name || other.declared["name"] == object.name;
        return part.declared["type"] == object.type && type_named(object.type).can_be_renamed() && is_wanted &&
               ids.contains(part.id) && ids.contains(other.id) &&
               (part.id != other.id || biographies_[object.uid].addresses.size() > 1);
      };
      if (std::ranges::any_of(world_.estate().objects(), is_contested)) return true;
    }
  }
  return false;
}

// A known limit: a part inherits every tag of graft's that its object has, and lets go of the dropped ones a run later.
bool Promises::has_tag_left_to_a_part() {
  return std::ranges::any_of(world_.estate().objects(), [&](const Object& object) {
    const std::vector<const Wish*> wishes = wishes_for(object);
    const Biography& biography = biographies_[object.uid];
    const auto is_left = [&](const auto& written) {
      const auto is_part_without_it = [&](const Wish* wish) {
        return !wish->address.empty() && !any_declares({wish}, written.first);
      };
      return object.tags[written.first] == written.second.value && std::ranges::any_of(wishes, is_part_without_it);
    };
    return biography.ids.size() > 1 && std::ranges::any_of(biography.tags, is_left);
  });
}

bool Promises::any_declares(const std::vector<const Wish*>& wishes, const std::string& tag) {
  return std::ranges::any_of(wishes, [&](const Wish* wish) { return wish->declared["tags"].contains(tag); });
}

// What graft made or wrote under the default rules does not outlast its declaration.
void Promises::judge_leftovers() {
  for (const Object& object : world_.estate().objects()) {
    Biography& biography = biographies_[object.uid];
    const std::vector<const Wish*> wishes = wishes_for(object);
    const bool is_certain = biography.is_plain && !object.manager.empty() && biography.is_grafts &&
                            !open_creates_.contains(object.type + "/" + object.name);
    require(!is_certain || !wishes.empty(), 5, object.name + " was left behind");
    for (const auto& written : biography.tags) {
      const bool is_there =
          object.tags[written.first] == written.second.value && written.second.value != written.second.displaced;
      require(!biography.is_plain || !is_there || any_declares(wishes, written.first), 2,
              fmt::format("the tag {} of {} was not given back", written.first, object.name));
    }
    // A tag that someone has changed is theirs from the moment that graft lets go of it.
    std::erase_if(biography.tags,
                  [&](const auto& written) { return biography.is_plain && !any_declares(wishes, written.first); });
  }
}

std::string Promises::judge_run(const Value& declaration, const Fault& fault, bool is_second_run) {
  learn_declaration(declaration);
  if (meets_known_limit()) return {};
  std::vector<Object> before = world_.estate().objects();
  const Outcome outcome = world_.apply(declaration, fault);
  judge_effects(outcome, std::move(before));
  if (fault.kind == Fault::Kind::denied_read) judge_denial(fault, outcome);
  judge_errors(fault, outcome);
  learn_open_creates(fault, outcome);
  learn_failed_heirs(outcome);
  if (outcome.report.failed() || !verdict_.empty()) return verdict_;

  judge_result();
  if (!is_second_run && has_tag_left_to_a_part()) return judge_run(declaration, {}, true);
  judge_leftovers();
  require(!declaration.is_null() || world_.records().empty(), 1, "destroy left records");
  const auto creates_once = [](const Wish& wish) { return wish.lifecycle.create == Create::once; };
  if (has_blind_plan() && std::ranges::any_of(wishes_, creates_once)) return verdict_;  // it adopts what another made
  const Outcome again = world_.apply(declaration);
  require(!again.report.failed(), 1, "a second run failed:\n" + again.errors());
  for (const Effect& effect : again.trace.effects) {
    require(effect.before && type_named(effect.before->type).create_overwrites, 4, "a second run did " + effect.str());
  }
  require(again.trace.commits == 0 || !again.trace.effects.empty(), 4, "a second run wrote the ledger");
  return verdict_;
}

}  // namespace graft::simulation
