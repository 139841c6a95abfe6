#include "cel/evaluator.h"

#include <algorithm>

#include "cel/selection.h"

namespace graft::cel {
namespace {

const Datum& required_optional(const Datum& datum) {
  if (!datum.is(Type::optional) && !datum.is(Type::unknown)) {
    fault(fmt::format("expected an optional, found {}", name_of(datum.type())), "select it with .?, as in a.?b");
  }
  return datum;
}

}  // namespace

Evaluator::Bindings::Bindings(Evaluator& evaluator, const Node& macro, Datum first, Datum second)
    : evaluator_(evaluator), outer_count_(evaluator.variables_.size()) {
  evaluator.variables_.emplace_back(macro.variables[0], std::move(first));
  if (macro.variables.size() > 1) evaluator.variables_.emplace_back(macro.variables[1], std::move(second));
}

bool Evaluator::Verdict::decided_by(const Node& condition) {
  try {
    const Datum outcome = evaluator_.condition(condition);
    marks_.add(outcome);
    decided_ = outcome.is(Type::boolean) && outcome.truth() == deciding_;
  } catch (const Fault& caught) {
    constexpr std::size_t cost_of_unwinding = 50;
    evaluator_.budget_.spend(cost_of_unwinding * static_cast<std::size_t>(condition.height));
    if (!fault_) fault_ = caught;
  }
  return decided_;
}

Datum Evaluator::Verdict::result() const {
  if (!decided_ && marks_.unknown) return Datum::marker(Type::unknown).sensitive_if(marks_.sensitive);
  if (!decided_ && fault_) fault(fault_->message, fault_->hint);
  return Datum(decided_ == deciding_).sensitive_if(marks_.sensitive);
}

Datum Evaluator::evaluate(const Node& node) {
  budget_.spend(1);
  switch (node.operation) {
    case Operation::literal: return node.value;
    case Operation::name: return look_up(node.name);
    case Operation::select:
    case Operation::has: {
      const Datum operand = evaluate(node.children[0]);
      return select(node, operand, evaluate(node.children[1]), budget_);
    }
    case Operation::call: return call(node);
    case Operation::both:
    case Operation::either: return logic(node);
    case Operation::choose: return choose(node);
    case Operation::list:
    case Operation::map: return build_collection(node);
    case Operation::bind: return bind(node, evaluate(node.children[0]));
    case Operation::or_else:
    case Operation::or_value:
    case Operation::optional_map:
    case Operation::optional_flat_map: return with_optional(node);
    default: return loop(node);
  }
}

Datum Evaluator::look_up(const std::string& name) const {
  const auto bound = std::find_if(variables_.rbegin(), variables_.rend(),
                                  [&](const auto& variable) { return variable.first == name; });
  if (bound != variables_.rend()) return bound->second;
  if (const Value* value = scope_(name)) return Datum::view(*value);
  if (auto type = type_constant(name)) return std::move(*type);
  fault(fmt::format("\"{}\" has no value here", name));
}

Datum Evaluator::call(const Node& node) {
  Datum::Items arguments;
  arguments.reserve(node.children.size());
  for (const Node& child : node.children) arguments.push_back(evaluate(child));
  return call_function(*node.function, {arguments, budget_});
}

Datum Evaluator::condition(const Node& node) {
  Datum outcome = evaluate(node);
  if (!outcome.is(Type::boolean) && !outcome.is(Type::unknown)) {
    fault(fmt::format("expected true or false, found {}", name_of(outcome.type())));
  }
  return outcome;
}

Datum Evaluator::choose(const Node& node) {
  Datum test = condition(node.children[0]);
  if (test.is(Type::unknown)) return test;
  return evaluate(node.children[test.truth() ? 1 : 2]).sensitive_if(test.sensitive());
}

Datum Evaluator::logic(const Node& node) {
  Verdict verdict(*this, node.operation == Operation::either);
  if (!verdict.decided_by(node.children[0])) verdict.decided_by(node.children[1]);
  return verdict.result();
}

// An unknown or sensitive item stays one item. Keys and optional items decide the shape, so they mark the whole.
Datum Evaluator::build_collection(const Node& node) {
  const bool is_map = node.operation == Operation::map;
  Datum::Items items;
  Datum::Entries entries;
  Marks shape;
  for (auto child = node.children.begin(); child != node.children.end(); ++child) {
    Datum key = is_map ? evaluate(*child++) : Datum();
    shape.add_deeply(key, budget_);
    Datum item = evaluate(*child);
    if (child->optional_item) {
      shape.add(required_optional(item));
      if (item.size() == 0) continue;
      item = item.at(0);
    }
    if (is_map) {
      entries.emplace_back(std::move(key), std::move(item));
    } else {
      items.push_back(std::move(item));
    }
  }
  if (shape.unknown) return Datum::marker(Type::unknown).sensitive_if(shape.sensitive);
  return (is_map ? Datum::map(std::move(entries)) : Datum::list(std::move(items))).sensitive_if(shape.sensitive);
}

Datum Evaluator::bind(const Node& node, Datum value) {
  const Bindings bindings(*this, node, std::move(value));
  return evaluate(node.children.back());
}

Datum Evaluator::with_optional(const Node& node) {
  Datum optional = required_optional(evaluate(node.children[0]));
  if (optional.is(Type::unknown)) return optional;
  const bool is_fallback = node.operation == Operation::or_else || node.operation == Operation::or_value;
  Datum result = optional;
  if (optional.size() == 0) {
    if (is_fallback) result = evaluate(node.children[1]);
  } else if (node.operation == Operation::or_value) {
    result = optional.at(0);
  } else if (node.operation == Operation::optional_map) {
    result = Datum::optional(bind(node, optional.at(0)));
  } else if (node.operation == Operation::optional_flat_map) {
    result = bind(node, optional.at(0));
  }
  if (node.operation != Operation::or_value) required_optional(result);
  return result.sensitive_if(optional.sensitive());
}

}  // namespace graft::cel
