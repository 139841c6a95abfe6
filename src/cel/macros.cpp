#include "cel/evaluator.h"
#include "cel/library/library.h"

namespace graft::cel {
namespace {

// One variable takes a list's items or a map's keys. Two take the index or key, and the value.
Datum first_variable(const Node& macro, const Datum& range, std::size_t index, Budget& budget) {
  if (range.is(Type::list)) return macro.variables.size() == 1 ? range.at(index) : Datum::whole(index);
  Datum key = range.key_at(index);
  budget.spend_on_bytes(key.text().size());
  return key;
}

Datum::Entries entries_of(const Datum::Items& maps, Budget& budget) {
  Datum::Entries entries;
  for (const Datum& map : maps) {
    if (!map.is(Type::map)) fault(fmt::format("transformMapEntry() needs maps, found {}", name_of(map.type())));
    budget.spend(map.size());
    for (std::size_t index = 0; index < map.size(); ++index) entries.emplace_back(map.key_at(index), map.at(index));
  }
  return entries;
}

// Each step is an element of the range and what the macro's body gave for it.
Datum assemble(Operation operation, Datum::Entries steps, Budget& budget) {
  if (operation == Operation::to_map) return Datum::map(std::move(steps));
  if (operation == Operation::sort_by) return sorted_by_key(std::move(steps));
  Datum::Items kept;
  for (auto& [element, outcome] : steps) {
    if (operation == Operation::to_list || operation == Operation::to_entries) {
      kept.push_back(std::move(outcome));
    } else if (outcome.truth()) {
      kept.push_back(std::move(element));
    }
  }
  if (operation == Operation::exists_one) return Datum(kept.size() == 1);
  return operation == Operation::to_entries ? Datum::map(entries_of(kept, budget)) : Datum::list(std::move(kept));
}

}  // namespace

Datum Evaluator::loop(const Node& node) {
  const Datum range = evaluate(node.children[0]);
  if (range.is(Type::unknown) || range.open()) return Datum::marker(Type::unknown).sensitive_if(range.sensitive());
  if (!range.is_collection()) fault(fmt::format("a macro runs over a list or a map, not {}", name_of(range.type())));
  const bool quantifies = node.operation == Operation::all || node.operation == Operation::exists;
  return (quantifies ? quantify(node, range) : collect(node, range)).sensitive_if(range.sensitive());
}

Datum Evaluator::quantify(const Node& node, const Datum& range) {
  Verdict verdict(*this, node.operation == Operation::exists);
  for (std::size_t index = 0; index < range.size(); ++index) {
    const Bindings bindings(*this, node, first_variable(node, range, index, budget_), range.at(index));
    if (verdict.decided_by(node.children[1])) break;
  }
  return verdict.result();
}

Datum Evaluator::collect(const Node& node, const Datum& range) {
  const Operation operation = node.operation;
  const bool tests = operation == Operation::filter || operation == Operation::exists_one;
  const bool body_gives_shape = operation != Operation::to_list && operation != Operation::to_map;
  Marks shape;
  Datum::Entries steps;
  for (std::size_t index = 0; index < range.size(); ++index) {
    Datum element = first_variable(node, range, index, budget_);
    const Bindings bindings(*this, node, element, range.at(index));
    if (node.children.size() == 3) {
      const Datum wanted = condition(node.children[1]);
      shape.add(wanted);
      if (!wanted.truth()) continue;
    }
    Datum outcome = tests ? condition(node.children.back()) : evaluate(node.children.back());
    if (body_gives_shape) {
      shape.add(outcome);
      shape.unknown |= outcome.open();
      budget_.spend_on_bytes(outcome.text().size());
    }
    if (operation == Operation::to_map && range.is(Type::map)) element = range.own_key_at(index);
    steps.emplace_back(std::move(element), std::move(outcome));
  }
  const Datum result = shape.unknown ? Datum::marker(Type::unknown) : assemble(operation, std::move(steps), budget_);
  return result.sensitive_if(shape.sensitive);
}

}  // namespace graft::cel
