#include <algorithm>
#include <array>

#include "cel/compare.h"
#include "cel/convert.h"
#include "cel/library/library.h"

namespace graft::cel {
namespace {

Datum::Items paid_items(Call call) {
  call.budget.spend(call[0].size());
  return call[0].items();
}

std::ptrdiff_t checked_index(const Datum& index, std::size_t end) {
  if (index.number() < 0 || index.number() >= end) fault("the index is outside the list");
  return index.integer();
}

bool holds(const Datum::Items& items, const Datum& wanted, Budget& budget) {
  return std::any_of(items.begin(), items.end(), [&](const Datum& item) {
    budget.spend(1);
    if (item.is_collection()) Marks().add_deeply(item, budget);
    budget.spend_on_bytes(item.text().size());
    return equal(item, wanted);
  });
}

Datum size_of_collection(Call call) {
  return call[0].open() ? Datum::marker(Type::unknown) : Datum::whole(call[0].size());
}

Datum slice_list(Call call) {
  const auto start = checked_index(call[1], call[0].size() + 1);
  const auto end = checked_index(call[2], call[0].size() + 1);
  if (start > end) fault("the slice ends before it starts");
  const Datum::Items items = paid_items(call);
  return Datum::list({items.begin() + start, items.begin() + end});
}

void flatten_into(Datum::Items& flat, const Datum& list, Wide levels) {
  for (Datum& item : list.items()) {
    if (levels > 0 && item.is(Type::list)) {
      flatten_into(flat, item, levels - 1);
    } else {
      flat.push_back(std::move(item));
    }
  }
}

Datum flatten_list(Call call) {
  const Wide levels = call.size() > 1 ? call[1].number() : 1;
  if (levels < 0) fault("flatten() needs a depth of 0 or more");
  Datum::Items flat;
  flatten_into(flat, call[0], levels);
  return Datum::list(std::move(flat));
}

Datum distinct_items(Call call) {
  Datum::Items kept;
  for (Datum& item : call[0].items()) {
    if (!holds(kept, item, call.budget)) kept.push_back(std::move(item));
  }
  return Datum::list(std::move(kept));
}

Datum range_list(Call call) {
  if (call[0].number() < 0) fault("lists.range() needs a size of 0 or more");
  call.budget.spend(static_cast<std::size_t>(call[0].number()));
  Datum::Items items;
  for (Wide number = 0; number < call[0].number(); ++number) items.push_back(Datum::whole(number));
  return Datum::list(std::move(items));
}

Datum reverse_list(Call call) {
  const Datum::Items items = paid_items(call);
  return Datum::list({items.rbegin(), items.rend()});
}

Datum sort_list(Call call) {
  Datum::Entries entries;
  for (const Datum& item : call[0].items()) entries.emplace_back(item, item);
  return sorted_by_key(std::move(entries));
}

// NaN has no place in an order, and a sort that met it could run out of bounds.
bool sorts_before(const Datum& left, const Datum& right) {
  const std::partial_ordering ordering = required_order(left, right);
  if (ordering == std::partial_ordering::unordered) fault("NaN has no order");
  return std::is_lt(ordering);
}

Datum is_sorted_list(Call call) {
  const Datum::Items items = call[0].items();
  return Datum(std::is_sorted(items.begin(), items.end(), sorts_before));
}

Datum sum_list(Call call) {
  if (call[0].size() == 0) return Datum::whole(0);
  Datum sum = call[0].at(0);
  if (!sum.is_number() && !sum.is(Type::duration)) fault("sum() needs numbers or durations");
  const Function& plus = *find_function("+", false);
  for (std::size_t index = 1; index < call[0].size(); ++index) {
    sum = call_function(plus, {std::array{sum, call[0].at(index)}, call.budget});
  }
  return sum;
}

template <bool Last>
Datum index_in_list(Call call) {
  const std::size_t size = call[0].size();
  for (std::size_t step = 0; step < size; ++step) {
    const std::size_t index = Last ? size - 1 - step : step;
    if (equal(call[0].at(index), call[1])) return Datum::whole(index);
  }
  return Datum::whole(-1);
}

template <bool Last>
Datum end_of_list(Call call) {
  if (call[0].size() == 0) return Datum::optional(std::nullopt);
  return Datum::optional(call[0].at(Last ? call[0].size() - 1 : 0));
}

Datum set_item(Call call) {
  Datum::Items items = paid_items(call);
  *(items.begin() + checked_index(call[1], items.size())) = call[2];
  return Datum::list(std::move(items));
}

Datum insert_item(Call call) {
  Datum::Items items = paid_items(call);
  items.insert(items.begin() + checked_index(call[1], items.size() + 1), call[2]);
  return Datum::list(std::move(items));
}

Datum remove_item(Call call) {
  Datum::Items items = paid_items(call);
  items.erase(items.begin() + checked_index(call[1], items.size()));
  return Datum::list(std::move(items));
}

// How many items of `part` are in `whole`.
std::size_t count_shared(const Datum& whole, const Datum& part, Budget& budget) {
  const Datum::Items all = whole.items();
  std::size_t count = 0;
  for (const Datum& item : part.items()) count += holds(all, item, budget) ? 1 : 0;
  return count;
}

bool includes(const Datum& whole, const Datum& part, Budget& budget) {
  return count_shared(whole, part, budget) == part.size();
}

Datum merge_maps(Call call) {
  if (call[0].open() || call[1].open()) return Datum::marker(Type::unknown);
  Datum::Entries entries;
  for (const Datum& map : call.arguments) {
    call.budget.spend(map.size());
    for (std::size_t index = 0; index < map.size(); ++index) {
      Datum key = map.own_key_at(index);
      call.budget.spend_on_bytes(key.text().size());
      if (&map == &call[1] || !call[1].find(key)) entries.emplace_back(std::move(key), map.at(index));
    }
  }
  return Datum::map(std::move(entries));
}

}  // namespace

Datum sorted_by_key(Datum::Entries items_and_keys) {
  std::stable_sort(items_and_keys.begin(), items_and_keys.end(),
                   [](const auto& left, const auto& right) { return sorts_before(left.second, right.second); });
  Datum::Items items;
  for (auto& [item, key] : items_and_keys) items.push_back(std::move(item));
  return Datum::list(std::move(items));
}

Datum extreme_of(const Datum::Items& items, bool greatest) {
  if (items.empty()) fault("an empty list has no least or greatest item");
  return greatest ? *std::max_element(items.begin(), items.end(), sorts_before)
                  : *std::min_element(items.begin(), items.end(), sorts_before);
}

Library lists() {
  return {
      {"size(list)", size_of_collection, Reads::outside_only},
      {"size(map)", size_of_collection, Reads::outside_only},
      {"<list>.size()", size_of_collection, Reads::outside_only},
      {"<map>.size()", size_of_collection, Reads::outside_only},
      {"<map>.merge(map)", merge_maps, Reads::outside_only},
      {"<list>.slice(int, int)", slice_list, Reads::outside_only},
      {"<list>.reverse()", reverse_list, Reads::outside_only},
      {"<list>.first()", end_of_list<false>, Reads::outside_only},
      {"<list>.last()", end_of_list<true>, Reads::outside_only},
      {"<list>.flatten(int?)", flatten_list},
      {"<list>.distinct()", distinct_items},
      {"<list>.sort()", sort_list},
      {"<list>.isSorted()", is_sorted_list},
      {"<list>.sum()", sum_list},
      {"<list>.min()", [](Call call) { return extreme_of(call[0].items(), false); }},
      {"<list>.max()", [](Call call) { return extreme_of(call[0].items(), true); }},
      {"<list>.indexOf(any)", index_in_list<false>},
      {"<list>.lastIndexOf(any)", index_in_list<true>},
      {"lists.range(int)", range_list},
      {"lists.setAtIndex(list, int, any)", set_item, Reads::outside_only},
      {"lists.insertAtIndex(list, int, any)", insert_item, Reads::outside_only},
      {"lists.removeAtIndex(list, int)", remove_item, Reads::outside_only},
      {"sets.contains(list, list)", [](Call call) { return Datum(includes(call[0], call[1], call.budget)); }},
      {"sets.intersects(list, list)",
       [](Call call) { return Datum(count_shared(call[0], call[1], call.budget) != 0); }},
      {"sets.equivalent(list, list)",
       [](Call call) {
         return Datum(includes(call[0], call[1], call.budget) && includes(call[1], call[0], call.budget));
       }},
  };
}

}  // namespace graft::cel
