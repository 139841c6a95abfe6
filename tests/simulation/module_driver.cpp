// A planner that yields parts. Its body is {ADDRESS: declaration with a type}, and its state {ADDRESS: trail with a
// type}.

#include <algorithm>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "model/part.h"
#include "simulation/objects.h"

namespace graft::simulation {
namespace {

const Object& object_in(const Part& part) { return std::any_cast<const Object&>(part.observed.detail); }
bool exists(const Part& part) { return part.observed.presence == Presence::present; }

Value declaration_of(const Subject& module, const std::string& address) {
  Value declared = module.body[address];
  if (declared.is_map()) declared.erase("type");
  return declared;
}

// What a module's state holds and what its body declares, laid side by side.
class ModulePlan {
 public:
  ModulePlan(Estate& estate, const Subject& module, Value stored)
      : estate_(estate), module_(module), stored_(std::move(stored)) {
    for (const Member& declared : module.body.members())
      add_declared(declared.key, type_named(declared.value["type"].str()));
    for (const Member& left : stored_.members()) {
      if (!module.body.contains(left.key)) add_leaving(left.key, type_named(left.value["type"].str()));
    }
  }

  std::vector<Part> parts;
  Value state = Value::map();  // with what was found, and without what has gone

 private:
  Part part_at(const std::string& address, const Type& type, const Value& declared) {
    module_.parts->check_place(address, place_of(estate_));
    const Value& stored = stored_[address];
    const Trail trail{stored["name"].str(), stored["uid"].str(), stored["token"].str()};
    const Found found = find_object(estate_, type, trail, declared);
    Part part{.address = address,
              .type = "memory_" + type.name,
              .place = place_of(estate_),
              .holds_data = type.holds_data,
              .observed = observation_of(type, found)};
    if (found.object) {
      part.observed.leaves_key =
          type.can_be_renamed() && declared["name"].is_string() && declared["name"] != found.object->name;
      part.token = found.is_by_trail ? trail.token : token_elsewhere(found.object.value());
      part.observed.matches_intent = !part.token.empty();
    }
    return part;
  }

  // An object keeps its trail when it moves to another address.
  std::string token_elsewhere(const Object& object) const {
    for (const auto& [address, trail] : stored_.members()) {
      const bool is_named =
          trail["type"] == object.type && trail["name"] == object.name && !type_named(object.type).has_assigned_id;
      const bool is_it =
          trail["uid"].str().empty() ? is_named || trail["token"] == object.token : trail["uid"] == object.uid;
      if (is_it) return trail["token"].str();
    }
    return {};
  }

  void add(Part part) {
    if (exists(part)) {
      const Object& object = object_in(part);
      state.set(part.address,
                Value::map({{"type", object.type}, {"name", object.name}, {"uid", object.uid}, {"token", part.token}}));
    }
    parts.push_back(std::move(part));
  }

  void add_declared(const std::string& address, const Type& type) {
    const Value declared = declaration_of(module_, address);
    Part part = part_at(address, type, declared);
    if (!part.observed.rival_uid.empty()) fail(ErrorKind::terminal, address + ": its key now leads to another object");
    part.entries = entries_in(declared["tags"]);
    part.fields = declared;
    part.fields.erase("name");
    const Leeway leeway = module_.parts->leeway_of(part);
    if (exists(part)) {
      const Object& object = object_in(part);
      part.preview = preview_of(object, differing_fields(object, declared, {}), address);
      for (const EntryEdit& edit : leeway.edits) {
        part.preview.changes.push_back(
            {address + "." + edit.path, edit.before.value_or(Value()), edit.after.value_or(Value())});
      }
      part.observed.wants_redo = object.has_failed && leeway.may_redo;
      if (object.has_failed && !leeway.may_redo) fail(ErrorKind::terminal, address + " has failed");
      part.would_write = part.observed.wants_redo || (leeway.may_update && !part.preview.changes.empty());
    } else {
      part.preview.changes = {{address, {}, declared}};
      part.would_write = leeway.may_create || module_.lifecycle.create == Create::never;  // which is refused
      part.token = estate_.new_token();
    }
    add(std::move(part));
  }

  void add_leaving(const std::string& address, const Type& type) {
    Part part = part_at(address, type, {});
    part.is_declared = false;
    part.can_wait = true;
    const auto is_it = [&](const Part& other) { return other.observed.uid == part.observed.uid; };
    if (exists(part) && std::ranges::none_of(parts, is_it)) add(std::move(part));
  }

  Estate& estate_;
  const Subject& module_;
  Value stored_;
};

Observation observation_of_module(const Subject& module, ModulePlan plan) {
  const bool is_there = (module.record && !module.record->uid.empty()) || plan.state.size() != 0;
  Observation observed{.presence = is_there ? Presence::present : Presence::absent,
                       .absent = Absent::shown_by("by its parts")};
  if (is_there) observed.uid = "module";
  observed.matches_intent = is_there && module.record && module.record->has_pending_create();
  observed.value = plan.state;
  observed.parts = std::make_shared<const std::vector<Part>>(std::move(plan.parts));
  return observed;
}

// One write of a module: it lets go, then journals, and then writes part by part.
class ModuleWrite {
 public:
  ModuleWrite(Estate& estate, const Change& change)
      : estate_(estate),
        change_(change),
        module_(change.subject),
        state_(change.observed.value),
        batch_(*change.observed.parts) {}

  Written run() {
    for (const Departure& departure : change_.departures) {
      if (departure.teardown != Teardown::remove) let_go(departure);
    }
    module_.parts->begin(batch_);
    for (const Part& part : batch_) {
      if (!part.is_declared) remove(part);
    }
    for (const Part& part : batch_) {
      if (part.would_write) converge(part);
    }
    if (module_.body.is_null()) return {{.presence = Presence::absent}, state_};
    std::vector<Part> remaining;
    for (const Part& part : *change_.observed.parts) {
      if (state_.contains(part.address) || part.is_declared) remaining.push_back(as_written(part));
    }
    Observation observed{.presence = Presence::present, .uid = "module", .value = state_};
    observed.parts = std::make_shared<const std::vector<Part>>(std::move(remaining));
    return {std::move(observed), state_};
  }

 private:
  Part as_written(Part part) {
    if (!state_.contains(part.address)) return part;
    const Value& trail = state_[part.address];
    part.observed = observation_of(type_named(trail["type"].str()), {estate_.read(trail["uid"].str())});
    return part;
  }

  void forget(const std::string& address) {
    state_.erase(address);
    change_.journal(state_);
  }

  void let_go(const Departure& departure) {
    if (!departure.edits.empty() || !departure.reverts.empty())
      estate_.update(module_.id, state_[departure.address]["uid"].str(), fields_in(departure.reverts), departure.edits);
    if (departure.teardown) forget(departure.address);
    std::erase_if(batch_, [&](const Part& part) { return part.address == departure.address; });
  }

  void remove(const Part& part) {
    estate_.remove(module_.id, part.observed.uid);
    forget(part.address);
  }

  void converge(const Part& part) {
    const Value declared = declaration_of(module_, part.address);
    if (exists(part) && !part.observed.wants_redo && part.preview.immutable.empty()) {
      estate_.update(module_.id, part.observed.uid, differing_fields(object_in(part), declared, {}),
                     module_.parts->leeway_of(part).edits);
      state_.edit(part.address).set("name", declared["name"]);
    } else if (exists(part)) {
      remove(part);
      fail(ErrorKind::transient, part.address + " has been removed, and is made next");
    } else {
      create(part, declared);
    }
  }

  void create(const Part& part, const Value& declared) {
    const Value& type = module_.body[part.address]["type"];
    state_.set(part.address, Value::map({{"type", type}, {"name", declared["name"]}, {"token", part.token}}));
    change_.journal(state_);
    Object made;
    try {
      made = estate_.create(module_.id, object_for(type_named(type.str()), declared, module_.slot, part.token));
    } catch (const Failure& failure) {
      if (failure.error().kind == ErrorKind::transient) throw;
      forget(part.address);
      if (failure.error().kind != ErrorKind::exists) throw;
      fail(ErrorKind::transient, part.address + " was created meanwhile");
    }
    state_.edit(part.address).set("uid", made.uid);
    change_.journal(state_);
    if (made.has_failed) fail(ErrorKind::transient, "the create failed halfway");
  }

  Estate& estate_;
  const Change& change_;
  const Subject& module_;
  Value state_;
  std::vector<Part> batch_;
};

class ModuleBackend final : public Backend {
 public:
  explicit ModuleBackend(Estate& estate) : estate_(estate) {}

  Place place() override { return {}; }  // each part has its own

  void prepare(Subject& subject) override {
    subject.label = "module";
    if (!subject.body.contains_unknown()) subject.address = "module " + sha256_hex(to_json(subject.body));
  }

  void observe(const Subjects& subjects, const OnObserved& on_observed) override {
    observe_singly(subjects, 1, on_observed, [this](const Subject& module) {
      return observation_of_module(module, ModulePlan(estate_, module, module.record ? module.record->memo : Value()));
    });
  }

  Preview preview(const Change& change) override { return {.memo = change.observed.value}; }
  Written write(const Change& change, const Preview&) override { return ModuleWrite(estate_, change).run(); }

 private:
  Estate& estate_;
};

class ModuleDriver final : public Driver {
 public:
  explicit ModuleDriver(Estate& estate) : estate_(estate) {}

  Traits traits() const override {
    return {.identity = Traits::Identity::record, .has_parts = true, .has_links = true};
  }
  Outline inspect(const Subject&, Diagnostics&) override { return {}; }
  std::shared_ptr<Backend> connect(const Subject&) override { return std::make_shared<ModuleBackend>(estate_); }

 private:
  Estate& estate_;
};

}  // namespace

std::shared_ptr<Driver> module_driver(Estate& estate) { return std::make_shared<ModuleDriver>(estate); }

}  // namespace graft::simulation
