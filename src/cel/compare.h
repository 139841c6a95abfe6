#pragma once

#include <compare>
#include <optional>

#include "cel/datum.h"

namespace graft::cel {

// Values of different types are unequal, but numbers compare by value.
bool equal(const Datum& left, const Datum& right);

std::optional<std::partial_ordering> order(const Datum& left, const Datum& right);  // nothing if the types have none
std::partial_ordering required_order(const Datum& left, const Datum& right);        // a fault instead

}  // namespace graft::cel
