#include "backends/provider/pairing.h"

#include <algorithm>
#include <numeric>

#include "backends/provider/meaning.h"

namespace graft::provider {
namespace {

// The field that names this item: `id`, or in a list called `origin`, `origin_id`. Empty if it has none.
std::string key_field_of(const Field& list, const Value& item) {
  if (!item.is_map()) return {};
  const auto is_key = [&](const std::string& name) {
    const Field* field = list.element().part(name);
    return field != nullptr && field->settable() && item[name].is_scalar() && !is_blank(item[name]);
  };
  const std::string noun = list.name.substr(list.name.rfind('_') + 1);
  for (const std::string& name : Names{"id", "name", "sid", noun + "_id", noun + "_name", "key", "path_pattern"}) {
    if (is_key(name)) return name;
  }
  return {};
}

std::size_t count_values(const Value& value) {
  if (!value.is_list() && !value.is_map()) return value.is_null() ? 0 : 1;
  std::size_t count = 0;
  if (value.is_list()) {
    for (const Value& item : value.items()) count += count_values(item);
  } else {
    for (const Member& member : value.members()) count += count_values(member.value);
  }
  return count;
}

class Pairing {
 public:
  Pairing(const Value::Items& wanted, const Value::Items& live)
      : wanted_(wanted), live_(live), partners_(wanted.size()), is_taken_(live.size()) {}

  void by_fit(std::size_t item, const Fits& fits) {
    for (std::size_t offset = 0; offset < live_.size() && !partners_[item]; ++offset) {
      const std::size_t candidate = (item + offset) % live_.size();
      if (!is_taken_[candidate] && fits(wanted_[item], live_[candidate])) join(item, candidate);
    }
  }

  // Only if no other item that is left, on either side, has that value too.
  void by_field(std::size_t item, const std::string& field) {
    const Value& value = wanted_[item][field];
    if (partners_[item] || !value.is_scalar()) return;
    for (std::size_t other = 0; other < wanted_.size(); ++other) {
      if (other != item && !partners_[other] && wanted_[other][field] == value) return;
    }
    std::vector<std::size_t> candidates;
    for (std::size_t index = 0; index < live_.size(); ++index) {
      if (!is_taken_[index] && live_[index][field] == value) candidates.push_back(index);
    }
    if (candidates.size() == 1) join(item, candidates.front());
  }

  Partners take() { return std::move(partners_); }

 private:
  void join(std::size_t item, std::size_t partner) {
    partners_[item] = partner;
    is_taken_[partner] = true;
  }

  const Value::Items& wanted_;
  const Value::Items& live_;
  Partners partners_;
  std::vector<bool> is_taken_;
};

}  // namespace

Partners pair_items(const Field& list, const Value::Items& wanted, const Value::Items& live, const Fits& fits) {
  const bool is_ordered = list.kind == Field::Kind::list;
  if (wanted.size() == 1 && live.size() == 1) {
    // The newer SDK does not say which lists hold one block at most.
    const std::string key = key_field_of(list, wanted[0]);
    if (list.single || (is_ordered && (key.empty() || is_blank(live[0][key])))) return {0};
  }
  // An item that says little fits many, so it chooses last.
  std::vector<std::size_t> keyed(wanted.size());
  std::iota(keyed.begin(), keyed.end(), 0);
  std::ranges::stable_sort(keyed, std::greater(), [&](std::size_t item) { return count_values(wanted[item]); });
  std::vector<std::size_t> keyless = keyed;
  const auto has_key = [&](std::size_t item) { return !key_field_of(list, wanted[item]).empty(); };
  std::erase_if(keyless, has_key);
  std::erase_if(keyed, std::not_fn(has_key));

  Pairing pairing(wanted, live);
  for (const std::size_t item : keyed) pairing.by_fit(item, fits);
  for (const std::size_t item : keyed) pairing.by_field(item, key_field_of(list, wanted[item]));
  for (const std::size_t item : keyless) pairing.by_fit(item, fits);
  for (const std::size_t item : keyless) {
    if (is_ordered) pairing.by_field(item, "type");  // the steps of a listener's action
  }
  return pairing.take();
}

}  // namespace graft::provider
