#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "clients/plugin/field.h"

namespace graft::provider {

using Partners = std::vector<std::optional<std::size_t>>;
using Fits = std::function<bool(const Value& wanted, const Value& live)>;

// For each wanted block, the live one that is the same item: the one with its key, or one that it `fits` as it is.
// A position counts only where there is one block on each side, and no key tells them apart.
Partners pair_items(const plugin::Field& list, const Value::Items& wanted, const Value::Items& live, const Fits& fits);

}  // namespace graft::provider
