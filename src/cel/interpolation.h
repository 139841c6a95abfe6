#pragma once

#include <optional>
#include <vector>

#include "cel/parser.h"
#include "cel/template.h"

namespace graft::cel {

// What a string with expressions stands for: one whole expression's value, else text. Nothing if the field is to be
// left out. Throws Failure.
std::optional<Value> interpolate(const std::vector<Node>& pieces, const Scope& scope);

// Keys name things in plans, errors and the ledger, and cannot carry a mark.
[[noreturn]] void refuse_secret_key(Position position);

}  // namespace graft::cel
