#include "cel/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cel/convert.h"
#include "core/text.h"

namespace graft::cel {
namespace {

std::string subject_of(const Node& selection, std::string_view otherwise) {
  const std::string path = path_of(selection.children[0]);
  return path.empty() ? std::string(otherwise) : path;
}

std::string hint_for_key(const Datum& map, const std::string& wanted, Budget& budget) {
  constexpr std::size_t most_compared = 1000;
  std::vector<std::string> keys;
  for (std::size_t index = 0; index < std::min(map.size(), most_compared); ++index) {
    if (map.key_at(index).sensitive()) return {};
    keys.push_back(text_of(map.key_at(index)));
    budget.spend_on_bytes(keys.back().size() * (wanted.size() + 1));
  }
  if (std::string nearest = suggest(wanted, keys); !nearest.empty()) return nearest;
  return keys.empty() ? "" : fmt::format("it has {}", join_some(keys, 8));
}

[[noreturn]] void fault_on_missing(const Node& node, const Datum& operand, const Datum& key, Budget& budget) {
  if (operand.is(Type::list)) {
    const bool may_show = !key.sensitive() && !operand.sensitive();
    fault(fmt::format("{}{} in {}", no_such_item, may_show ? " " + text_of(key) : "", subject_of(node, "the list")),
          may_show ? fmt::format("its size is {}", operand.size()) : "");
  }
  const std::string subject = subject_of(node, operand.is(Type::map) ? "the map" : "the value");
  if (key.sensitive() || (!key.is(Type::string) && !key.is_number())) {
    fault(fmt::format("{} in {}", no_such_key, subject));
  }
  fault(fmt::format("{} \"{}\" in {}", no_such_key, text_of(key), subject),
        operand.is(Type::map) ? hint_for_key(operand, text_of(key), budget) : "it is null");
}

std::optional<Datum> find_part(const Node& node, const Datum& operand, const Datum& key) {
  if (operand.is(Type::map)) return operand.find(key);
  if (operand.is(Type::null)) return std::nullopt;
  const bool is_index = key.is_number() && key.real() == std::trunc(key.real());
  if (!operand.is(Type::list) || !is_index) {
    fault(fmt::format("{} is of type {}, which has no {}", subject_of(node, "the value"), name_of(operand.type()),
                      key.is(Type::string) ? "fields" : fmt::format("index of type {}", name_of(key.type()))));
  }
  if (key.real() < 0 || key.real() >= static_cast<double>(operand.size())) return std::nullopt;
  return operand.at(static_cast<std::size_t>(key.real()));
}

}  // namespace

Datum select(const Node& node, const Datum& operand, const Datum& key, Budget& budget) {
  budget.spend_on_bytes(key.text().size());
  // Once a chain is optional, it stays so.
  const bool in_optional = operand.is(Type::optional);
  const bool from_nothing = in_optional && operand.size() == 0;
  const Datum container = in_optional && !from_nothing ? operand.at(0) : operand;
  Marks marks;
  marks.add(container);
  marks.add(key);
  std::optional<Datum> part = marks.unknown || from_nothing ? std::nullopt : find_part(node, container, key);

  if (marks.unknown || (!part && container.open())) return Datum::marker(Type::unknown).sensitive_if(marks.sensitive);
  const bool is_optional = node.optional_select || (in_optional && !container.is(Type::null));
  // An unknown member may turn out not to be there, so its presence is unknown too.
  if (part && part->is(Type::unknown)) return part->sensitive_if(marks.sensitive);
  if (node.operation == Operation::has) return Datum(part.has_value()).sensitive_if(marks.sensitive);
  if (is_optional) return Datum::optional(std::move(part)).sensitive_if(marks.sensitive);
  if (!part) fault_on_missing(node, container, key, budget);
  return part->sensitive_if(marks.sensitive);
}

}  // namespace graft::cel
