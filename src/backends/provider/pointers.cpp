#include "backends/provider/pointers.h"

#include <algorithm>

#include "backends/provider/meaning.h"
#include "backends/provider/states.h"

namespace graft::provider {
namespace {

bool may_be_id(const std::string& text) { return !text.empty() && text.find_first_of(" {\n") == std::string::npos; }

bool is_plain_list(const Value& value) {
  return value.is_list() && std::ranges::all_of(value.items(), &Value::is_string);
}

// In a list of ids, only those that go are given up, for those that they displaced.
Value turned_back(const Value& live, const Value& before, const Names& going) {
  if (!is_plain_list(live)) return before;
  Value::Items items = live.items();
  std::erase_if(items, [&](const Value& item) { return is_among(item.str(), going); });
  for (const Value& item : before.items()) {
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
  return Value::list(std::move(items));
}

}  // namespace

void remember_turns(const UpdatePlan& plan, BackendState& memo) {
  for (const Difference& change : plan.changes) {
    if (change.unreadable || change.wanted.contains_sensitive() || change.live.contains_sensitive()) continue;
    const std::string path = change.path.str();
    const Names old = strings_in(change.live);
    Names to = read_names(memo.turned[path]["to"]);
    for (const std::string& text : strings_in(change.wanted)) {
      if (may_be_id(text) && !is_among(text, old) && !is_among(text, to)) to.push_back(text);
    }
    if (to.empty()) continue;
    if (!memo.turned.contains(path)) {
      const Value before = change.schema == nullptr ? change.live : mirror_of(*change.schema, change.live);
      memo.turned.set(path, Value::map({{"before", before}, {"ended", plan.ended[path]}}));
    }
    memo.turned.edit(path).set("to", Value::strings(to));
  }
}

std::vector<Difference> turns_to_undo(const Change& change, const Object& object, const BackendState& memo) {
  std::vector<Difference> differences;
  if (!change.also_deletes) return differences;
  const auto live_at = [&](const Path& path) {
    const Value* live = path.find_in(object.state());
    return live == nullptr ? Value() : *live;
  };
  for (const auto& [name, turn] : memo.turned.members()) {
    const Path path = Path::parse(name);
    const Names live = strings_in(live_at(path));
    Names going = read_names(turn["to"]);
    std::erase_if(going, [&](const std::string& id) { return !is_among(id, live) || !change.also_deletes(id); });
    if (going.empty()) continue;
    const Value wanted = turned_back(live_at(path), turn["before"], going);
    differences.push_back({path, name, live_at(path), is_blank(wanted) && !wanted.is_list() ? Value() : wanted});
    for (const Member& ended : turn["ended"].members()) {
      differences.push_back({Path::parse(ended.key), ended.key, live_at(Path::parse(ended.key)), ended.value});
    }
  }
  return differences;
}

}  // namespace graft::provider
