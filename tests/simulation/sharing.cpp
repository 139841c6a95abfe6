#include "simulation/sharing.h"

#include <algorithm>
#include <array>
#include <random>

#include "core/json_writer.h"
#include "engine/move.h"
#include "simulation/world.h"

namespace graft::simulation {
namespace {

constexpr std::array stack_names{"a", "b", "c"};
constexpr std::array entry_keys{"k", "l"};
constexpr std::array entry_values{"1", "1", "1", "2"};  // mostly the same, or every apply would be a conflict

struct Shared {
  const char* name;
  const char* type;
  bool is_planted;
};
constexpr std::array<Shared, 6> shared_objects{{{"u", "document", false},
                                                {"v", "named", true},
                                                {"w", "cluster", true},
                                                {"x", "named", false},
                                                {"y", "cluster", false},
                                                {"z", "assigned", false}}};

// By the object's name: {type, tags, inModule}.
using Wishes = Value;

Value declaration_for(const Wishes& wishes) {
  Value declaration = Value::map({{"anchor", Value::map({{"type", "cluster"}})}});
  for (const auto& [name, wish] : wishes.members()) {
    const Value body = Value::map({{"type", wish["type"]}, {"name", name}, {"tags", wish["tags"]}});
    if (!wish["inModule"].is_true()) {
      declaration.set(name, body);
      continue;
    }
    declaration.edit("m" + name).edit("parts").set("p", body);
  }
  return declaration;
}

Wishes common_to(const Wishes& left, const Wishes& right) {
  Wishes common = left;
  std::erase_if(common.edit_members(), [&](const Member& wish) { return !right.contains(wish.key); });
  for (Member& wish : common.edit_members()) {
    std::erase_if(wish.value.edit("tags").edit_members(),
                  [&](const Member& tag) { return right[wish.key]["tags"][tag.key] != tag.value; });
  }
  return common;
}

class Troupe {
 public:
  Troupe(bool uses_threads, bool tells_story) : world_(uses_threads), tells_story_(tells_story) {
    world_.pause_between_runs = std::chrono::seconds(1);
    world_.estate().plant({.type = "cluster", .name = "anchor"});
    for (const Shared& each : shared_objects) {
      if (each.is_planted)
        world_.estate().plant({.type = each.type, .name = each.name, .tags = Value::map({{"k", "original"}})});
    }
    for (const Object& object : world_.estate().objects()) foreign_.set(object.name, object.tags);
  }

  void take(std::uint32_t step) {
    dice_.seed(step);
    const std::string stack = one_of(stack_names);
    const int roll = below(100);
    if (roll < 60) {
      edit(stack);
      apply(stack, roll < 20 ? some_fault() : Fault());
    } else if (roll < 70) {
      destroy(stack, roll < 65 ? some_fault() : Fault());
    } else if (roll < 80) {
      overlap(stack);
    } else if (roll < 90) {
      apply_and_undo(stack);
    } else if (roll < 95) {
      rename(stack);
    } else {
      add_foreign_entry();
    }
    check_holds();
  }

  void finish() {
    for (const std::string stack : stack_names) {
      if (!result.breach.empty()) return;
      destroy(stack, {});
      require(world_.records().empty(), "promise 1: destroy left records");
      check_holds();
    }
    require(to_json(snapshot()) == to_json(foreign_), "promise 2: the estate ends as " + to_json(snapshot()));
  }

  Replay result;

 private:
  int below(std::size_t count) { return static_cast<int>((dice_() >> 8) % count); }
  template <typename Choices>
  typename Choices::value_type one_of(const Choices& choices) {
    return choices[below(choices.size())];
  }
  void tell(const std::string& line) {
    if (tells_story_) result.story += line + "\n";
  }
  void require(bool condition, const std::string& breach) {
    if (!condition && result.breach.empty()) result.breach = breach;
  }

  Value snapshot() {
    Value all = Value::map();
    for (const Object& object : world_.estate().objects()) {
      require(!all.contains(object.name), "promise 5: there are two of " + object.name);
      all.set(object.name, object.tags);
    }
    return all;
  }

  void check_holds() {
    const Value live = snapshot();
    for (const auto& [stack, wishes] : held_.members()) {
      for (const auto& [name, wish] : wishes.members()) {
        require(live.contains(name), fmt::format("promise 3: {} is deleted, which {} holds", name, stack));
        for (const auto& [key, value] : wish["tags"].members()) {
          require(live[name][key] == value,
                  fmt::format("promise 2: {} of {} is lost, which {} holds", key, name, stack));
        }
      }
    }
    for (const auto& [name, tags] : foreign_.members()) {
      require(live.contains(name), "promise 3: " + name + " is deleted, which graft did not make");
      require(live[name]["theirs"] == tags["theirs"], "promise 2: another tool's entry is lost");
    }
  }

  Fault some_fault() {
    using enum Fault::Kind;
    constexpr std::array kinds{kill_before, kill_after, kill_before, kill_after, lost_reply, denied_write};
    const Fault::Kind kind = one_of(kinds);
    return {kind, below(kind == kill_before || kind == kill_after ? 5 : 2)};
  }

  void edit(const std::string& stack) {
    const Shared object = one_of(shared_objects);
    Wishes& wishes = wanted_.edit(stack);
    if (wishes.contains(object.name) && below(3) == 0) {
      wishes.erase(object.name);
      return;
    }
    Value& wish = wishes.edit(object.name);
    const Type& type = type_named(object.type);
    if (wish.is_null()) wish.set("inModule", !type.is_in_cluster && !type.is_document && below(3) == 0);
    wish.set("type", object.type);
    wish.set("tags", Value::map());
    for (const char* key : entry_keys) {
      if (below(2) == 0) wish.edit("tags").set(key, one_of(entry_values));
    }
  }

  Outcome run(const std::string& stack, const Wishes* wishes, const Fault& fault,
              const std::function<void()>& meanwhile = {}) {
    const Value declaration = wishes != nullptr ? declaration_for(*wishes) : Value();
    tell(fmt::format("{}: {}{}", stack, wishes != nullptr ? "apply " + to_json(*wishes) : "destroy",
                     fault.kind == Fault::Kind::none ? "" : " with " + fault.str()));
    held_.set(stack, common_to(held_[stack], wishes != nullptr ? *wishes : Wishes()));
    world_.stack = {stack};
    Outcome outcome = world_.apply(declaration, fault, meanwhile);
    world_.stack = {stack};
    const bool has_ended = !outcome.report.failed() && !outcome.trace.fault_struck;
    if (has_ended && wishes != nullptr && !meanwhile) held_.set(stack, *wishes);
    is_settled_[stack] = has_ended;
    // A run comes long after one that was killed.
    if (outcome.trace.fault_struck) world_.let_time_pass(std::chrono::minutes(1));
    return outcome;
  }

  Outcome apply(const std::string& stack, const Fault& fault) {
    const Wishes wishes = wanted_[stack];
    return run(stack, &wishes, fault);
  }

  void destroy(const std::string& stack, const Fault& fault) {
    wanted_.erase(stack);
    run(stack, nullptr, fault);
  }

  // Another stack runs between this one's plan and its apply.
  void overlap(const std::string& stack) {
    const std::string other = one_of(stack_names);
    if (other == stack) return;
    wanted_.erase(stack);
    run(stack, nullptr, {}, [&] {
      tell("meanwhile:");
      if (below(2) == 0) return destroy(other, {});
      edit(other);
      apply(other, {});
    });
  }

  void apply_and_undo(const std::string& stack) {
    // A stack whose run did not end may declare what this one adds, and then it stays.
    if (!std::ranges::all_of(is_settled_, [](const auto& each) { return each.second; })) return;
    const Value before = snapshot();
    const Wishes earlier = wanted_[stack];
    const Wishes held = held_[stack];
    edit(stack);
    const Outcome outcome = apply(stack, {});
    const auto deletes = [](const Effect& effect) { return !effect.after; };
    const auto is_dropped_part = [&](const Member& wish) {
      return wish.value["inModule"].is_true() && !wanted_[stack].contains(wish.key);
    };
    if (outcome.report.failed() || outcome.trace.effects.empty() ||
        std::ranges::any_of(outcome.trace.effects, deletes) ||
        std::ranges::any_of(earlier.members(), is_dropped_part)) {
      return;
    }
    tell(stack + ": undo");
    require(!world_.undo().report.failed(), "undo: it failed");
    require(snapshot() == before, "undo: the estate is not as it was, but " + to_json(snapshot()));
    held_.set(stack, common_to(held, wanted_[stack]));
    wanted_.set(stack, earlier);
  }

  void rename(const std::string& stack) {
    const std::string heir = one_of(stack_names);
    world_.stack = {heir};
    const std::unique_ptr<Ledger> to = world_.open_ledger();
    if (heir == stack || !to->is_new() || !is_settled_[stack]) return;
    tell(fmt::format("{}: move to {}", stack, heir));
    world_.stack = {stack};
    const std::unique_ptr<Ledger> from = world_.open_ledger();
    if (!Diagnostics().attempt({}, [&] { engine::move_records(from->records(), {{stack}, *from}, {{heir}, *to}); }))
      return;
    for (Value* by_stack : {&wanted_, &held_}) {
      by_stack->set(heir, (*by_stack)[stack]);
      by_stack->erase(stack);
    }
    world_.estate().end_run();
  }

  void add_foreign_entry() {
    const Object object = one_of(world_.estate().objects());
    if (!foreign_.contains(object.name) && !type_named(object.type).is_document) return;
    tell("someone adds an entry to " + object.name);
    world_.estate().change(object.uid, [](Object& live) { live.tags.set("theirs", "kept"); });
    foreign_.edit(object.name).set("theirs", "kept");
  }

  World world_;
  bool tells_story_;
  std::mt19937 dice_;
  Value wanted_;   // by stack
  Value held_;     // by stack: what it is sure to hold, having declared it in every run since one that ended well
  Value foreign_;  // the objects that were there, with the tags that they are to end with
  std::map<std::string, bool> is_settled_{{"a", true}, {"b", true}, {"c", true}};
};

}  // namespace

Replay replay_sharing(const History& history, bool uses_threads, bool tells_story) {
  Troupe troupe(uses_threads, tells_story);
  for (const std::uint32_t step : history) {
    if (troupe.result.breach.empty()) troupe.take(step);
  }
  troupe.finish();
  return troupe.result;
}

}  // namespace graft::simulation
