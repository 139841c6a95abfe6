#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "cel/convert.h"
#include "cel/fault.h"
#include "cel/syntax.h"
#include "cel/template.h"

namespace graft::cel {

// Walks the tree of one expression. Throws Fault, or Failure past a limit.
class Evaluator {
 public:
  explicit Evaluator(const Scope& scope) : scope_(scope) {}

  Datum evaluate(const Node& node);
  Budget& budget() { return budget_; }

 private:
  class Bindings;
  class Verdict;

  Datum look_up(const std::string& name) const;
  Datum call(const Node& node);
  Datum condition(const Node& node);
  Datum choose(const Node& node);
  Datum logic(const Node& node);
  Datum build_collection(const Node& node);
  Datum bind(const Node& node, Datum value);
  Datum with_optional(const Node& node);

  // macros.cpp
  Datum loop(const Node& node);
  Datum quantify(const Node& node, const Datum& range);
  Datum collect(const Node& node, const Datum& range);

  const Scope& scope_;
  Budget budget_;
  std::vector<std::pair<std::string_view, Datum>> variables_;
};

// A macro's variables, for as long as this lives.
class Evaluator::Bindings {
 public:
  Bindings(Evaluator& evaluator, const Node& macro, Datum first, Datum second = {});
  Bindings(const Bindings&) = delete;
  Bindings& operator=(const Bindings&) = delete;
  ~Bindings() { evaluator_.variables_.resize(outer_count_); }

 private:
  Evaluator& evaluator_;
  std::size_t outer_count_;
};

// Combines conditions whatever their order: the deciding value wins over an unknown one, and that over a fault.
class Evaluator::Verdict {
 public:
  Verdict(Evaluator& evaluator, bool deciding) : evaluator_(evaluator), deciding_(deciding) {}

  bool decided_by(const Node& condition);
  Datum result() const;

 private:
  Evaluator& evaluator_;
  bool deciding_;
  bool decided_ = false;
  Marks marks_;
  std::optional<Fault> fault_;
};

}  // namespace graft::cel
