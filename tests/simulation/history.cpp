#include "simulation/history.h"

#include <algorithm>
#include <array>
#include <random>

#include "core/json_writer.h"
#include "core/text.h"
#include "input/yaml.h"
#include "simulation/promises.h"
#include "simulation/sharing.h"

namespace graft::simulation {
namespace {

// Few of each, so that they meet often.
constexpr std::array resource_ids{"a", "b", "c", "d", "e"};
constexpr std::array module_ids{"m", "n"};
constexpr std::array part_addresses{"p", "q", "r"};
constexpr std::array object_names{"x", "y", "z"};
constexpr std::array likely_types{"named",    "named",    "named", "cluster", "cluster",
                                  "assigned", "assigned", "data",  "marked",  "put"};
constexpr std::array tag_keys{"k", "l"};
constexpr std::array plain_values{"1", "2"};
constexpr std::array lifecycles{"{}",
                                "{}",
                                "{role: owner}",
                                "{role: donor}",
                                "{role: adopter}",
                                "{role: watcher}",
                                "{role: contributor}",
                                "{adopt: false}",
                                "{create: once}",
                                "{update: never}",
                                "{delete: release}",
                                "{replace: whenNeeded}"};

class Player {
 public:
  Player(bool uses_threads, bool tells_story) : world_(uses_threads), tells_story_(tells_story) {}

  void take(std::uint32_t step) {
    using Move = void (Player::*)();
    struct Choice {
      int weight;
      Move move;
    };
    static constexpr std::array<Choice, 14> choices{{{14, &Player::declare},
                                                     {10, &Player::edit},
                                                     {4, &Player::set_lifecycle},
                                                     {7, &Player::move},
                                                     {4, &Player::move_tag},
                                                     {3, &Player::rename_module},
                                                     {3, &Player::change_key},
                                                     {2, &Player::refer},
                                                     {5, &Player::undeclare},
                                                     {6, &Player::plant},
                                                     {7, &Player::meddle},
                                                     {18, &Player::apply},
                                                     {14, &Player::apply_with_fault},
                                                     {3, &Player::destroy}}};
    dice_.seed(step);
    int roll = below(100);
    for (const Choice& choice : choices) {
      if ((roll -= choice.weight) < 0) return (this->*choice.move)();
    }
  }

  void finish() {
    if (result.breach.empty()) apply();
    if (result.breach.empty()) run({}, {});
  }

  Replay result;

 private:
  // Where a resource or a part is declared.
  struct Spot {
    std::string id;
    std::string address;
  };

  int below(std::size_t count) { return static_cast<int>((dice_() >> 8) % count); }
  template <typename Choices>
  auto one_of(const Choices& choices) {
    return choices[below(choices.size())];
  }
  void tell(const std::string& line) {
    if (tells_story_) result.story += line + "\n";
  }

  std::vector<Spot> spots() const {
    std::vector<Spot> all;
    for (const Member& resource : declaration_.members()) {
      if (!resource.value.contains("parts")) all.push_back({resource.key});
      for (const Member& part : resource.value["parts"].members()) all.push_back({resource.key, part.key});
    }
    return all;
  }

  Value& at(const Spot& spot) {
    promises_.note_change();
    Value& resource = declaration_.edit(spot.id);
    return spot.address.empty() ? resource : resource.edit("parts").edit(spot.address);
  }

  std::optional<Spot> some_spot() {
    const std::vector<Spot> all = spots();
    return all.empty() ? std::nullopt : std::optional(one_of(all));
  }

  std::optional<Spot> free_spot(const Value& declared) {
    const bool as_part = below(5) < 2 && declared["type"] != "cluster";
    const Spot spot = as_part ? Spot{one_of(module_ids), one_of(part_addresses)} : Spot{one_of(resource_ids)};
    const bool is_taken =
        as_part ? declaration_[spot.id]["parts"].contains(spot.address) : declaration_.contains(spot.id);
    return is_taken ? std::nullopt : std::optional(spot);
  }

  void drop(const Spot& spot) {
    promises_.note_change();
    if (!spot.address.empty()) {
      declaration_.edit(spot.id).edit("parts").erase(spot.address);
      if (declaration_[spot.id]["parts"].size() != 0) return;
    }
    declaration_.erase(spot.id);
    for (const Spot& other : spots()) {
      if (at(other)["needs"] == reference_to(spot.id)) at(other).erase("needs");
    }
  }

  static std::string reference_to(const std::string& id) { return "${" + id + ".id}"; }

  // Only resources whose name is unique may share an object, and then one tag tells them apart.
  bool is_declared(const Value& type, const Value& name) {
    return std::ranges::any_of(spots(),
                               [&](const Spot& spot) { return at(spot)["type"] == type && at(spot)["name"] == name; });
  }

  void declare() {
    Value declared = Value::map({{"type", one_of(likely_types)}, {"name", one_of(object_names)}});
    if (below(2) == 0) declared.edit("tags").set(one_of(tag_keys), one_of(plain_values));
    if (below(2) == 0) declared.set("size", one_of(plain_values));
    const std::optional<Spot> spot = free_spot(declared);
    if (spot && !is_declared(declared["type"], declared["name"])) at(*spot) = declared;
  }

  void edit() {
    const std::optional<Spot> spot = some_spot();
    if (!spot) return;
    switch (below(7)) {
      case 0: return at(*spot).set("zone", one_of(plain_values));
      case 1: return at(*spot).set("size", one_of(plain_values));
      case 2: at(*spot).erase(below(2) == 0 ? "size" : "zone"); return;
      case 3:
      case 4: at(*spot).erase("tags"); return;
      default: return at(*spot).edit("tags").set(one_of(tag_keys), one_of(plain_values));
    }
  }

  void set_lifecycle() {
    if (const std::optional<Spot> spot = some_spot())
      at({spot->id}).set("lifecycle", input::parse_yaml(one_of(lifecycles)));
  }

  // To another id, into a module, out of one, or between two.
  void move() {
    const std::optional<Spot> from = some_spot();
    if (!from) return;
    Value declared = at(*from);
    const std::optional<Spot> to = free_spot(declared);
    if (!to) return;
    declared.erase("needs");
    if (!to->address.empty()) declared.erase("lifecycle");
    at(*to) = declared;
    drop(*from);
  }

  // To a second resource that names the same object.
  void move_tag() {
    const std::optional<Spot> from = some_spot();
    if (!from) return;
    const Value giver = at(*from);
    const Spot to{one_of(resource_ids)};
    const bool can_be_shared = giver["type"] == "named" || giver["type"] == "cluster";
    if (!can_be_shared || giver["tags"].size() == 0 || to.id == from->id) return;
    if (!declaration_.contains(to.id)) at(to) = Value::map({{"type", giver["type"]}, {"name", giver["name"]}});
    if (at(to)["type"] != giver["type"] || at(to)["name"] != giver["name"]) return;
    const Member tag = one_of(giver["tags"].members());
    at(to).edit("tags").set(tag.key, tag.value);
    at(*from).edit("tags").erase(tag.key);
  }

  void rename_module() {
    const std::size_t from = below(2);
    if (!declaration_.contains(module_ids.at(from)) || declaration_.contains(module_ids.at(1 - from))) return;
    const Value module = declaration_[module_ids.at(from)];
    at({module_ids.at(1 - from)}) = module;
    declaration_.erase(module_ids.at(from));
  }

  void change_key() {
    const std::optional<Spot> spot = some_spot();
    const Value name = one_of(object_names);
    if (spot && !is_declared(Value(at(*spot)["type"]), name)) at(*spot).set("name", name);
  }

  // Only to an earlier id, so that there is no cycle.
  void refer() {
    const std::optional<Spot> from = some_spot();
    const std::optional<Spot> to = some_spot();
    if (from && to && to->address.empty() && to->id < from->id) at(*from).set("needs", reference_to(to->id));
  }

  void undeclare() {
    if (const std::optional<Spot> spot = some_spot()) drop(*spot);
  }

  void plant() {
    Object object{.type = one_of(likely_types), .name = one_of(object_names)};
    if (const std::optional<Spot> spot = some_spot(); spot && below(3) != 0) {
      object.type = at(*spot)["type"].str();
      object.name = at(*spot)["name"].str();
    }
    object.tags.set("theirs", "kept");
    if (below(2) == 0) object.tags.set(one_of(tag_keys), "foreign");
    const auto is_namesake = [&](const Object& other) {
      return other.type == object.type && other.name == object.name;
    };
    if (std::ranges::any_of(world_.estate().objects(), is_namesake)) return;
    promises_.note_change();
    world_.estate().plant(object);
    tell(fmt::format("someone makes {} {} with the tags {}", object.type, object.name, to_json(object.tags)));
  }

  void meddle() {
    const std::vector<Object> objects = world_.estate().objects();
    if (objects.empty()) return;
    const Object object = one_of(objects);
    const bool keeps_tags = !type_named(object.type).create_overwrites;
    const auto set_tag = [&](const char* key, const char* value) {
      world_.estate().change(object.uid, [&](Object& live) { live.tags.set(key, value); });
      tell(fmt::format("someone tags {} {} with {}={}", object.type, object.name, key, value));
    };
    promises_.note_change();
    switch (below(12)) {
      case 0: return set_tag("graft.dev/delete", "abandon");
      case 1: return set_tag(keeps_tags ? "graft.dev/update" : "other", "never");
      case 2:
        world_.lose_ledger();
        promises_.note_lost_ledger();
        return tell("the ledger is lost");
      case 3:
      case 4:
        world_.estate().change(object.uid, [](Object& live) { live.fields.set("size", "foreign"); });
        return tell(fmt::format("someone resizes {} {}", object.type, object.name));
      case 5:
      case 6:
      case 7:
        world_.estate().erase(object.uid);
        return tell(fmt::format("someone deletes {} {}", object.type, object.name));
      default: return set_tag(one_of(tag_keys), "foreign");
    }
  }

  Fault some_fault() {
    using enum Fault::Kind;
    constexpr std::array kinds{kill_before,  kill_before, kill_after,     kill_after, lost_request, lost_reply,
                               denied_write, half_create, lagging_create, lost_race,  denied_read};
    const Fault::Kind kind = one_of(kinds);
    if (kind == denied_read) return {kind, 0, one_of(object_names)};
    return {kind, below(kind == kill_before || kind == kill_after ? 6 : 2)};
  }

  void run(const Value& declaration, const Fault& fault) {
    if (tells_story_) {
      tell((declaration.is_null() ? "destroy" : "apply " + to_json(declaration)) +
           (fault.kind == Fault::Kind::none ? "" : " with " + fault.str()));
    }
    result.breach = promises_.judge_run(declaration, fault);
  }

  void apply() {
    if (declaration_.size() != 0) run(declaration_, {});
  }
  void apply_with_fault() {
    if (declaration_.size() != 0) run(declaration_, some_fault());
  }
  void destroy() {
    promises_.note_change();
    run({}, below(2) == 0 ? some_fault() : Fault());
    promises_.note_change();
  }

  World world_;
  Promises promises_{world_};
  bool tells_story_;
  std::mt19937 dice_;
  Value declaration_ = Value::map();
};

}  // namespace

History random_history(std::uint64_t seed) {
  std::mt19937_64 dice(seed);
  History history(10 + dice() % 21);
  for (std::uint32_t& step : history) step = static_cast<std::uint32_t>(dice());
  return history;
}

Replay replay(Cast cast, const History& history, bool uses_threads, bool tells_story) {
  if (cast == Cast::several_stacks) return replay_sharing(history, uses_threads, tells_story);
  Player player(uses_threads, tells_story);
  for (const std::uint32_t step : history) {
    if (player.result.breach.empty()) player.take(step);
  }
  player.finish();
  return player.result;
}

History shrink(Cast cast, History history) {
  const auto promise_broken_by = [cast](const History& steps) {
    const std::string breach = replay(cast, steps).breach;
    return breach.substr(0, breach.find(':'));
  };
  const std::string promise = promise_broken_by(history);
  for (std::size_t size = 0; !promise.empty() && std::exchange(size, history.size()) != history.size();) {
    for (std::size_t index = history.size(); index-- > 0;) {
      History shorter = history;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(index));
      if (promise_broken_by(shorter) == promise) history = std::move(shorter);
    }
  }
  return history;
}

std::string simulate(Cast cast, std::uint64_t seed, bool uses_threads) {
  const History history = random_history(seed);
  const std::string breach = replay(cast, history, uses_threads).breach;
  if (breach.empty()) return {};
  const Replay shrunk = replay(cast, shrink(cast, history), false, true);
  return fmt::format("seed {} breaks {}\n{}", seed,
                     shrunk.breach.empty() ? breach + ", with threads only" : shrunk.breach, shrunk.story);
}

}  // namespace graft::simulation
