#include "cel/compare.h"

#include <fmt/core.h>

#include "cel/fault.h"

namespace graft::cel {
namespace {

bool equal_parts(const Datum& left, const Datum& right) {
  if (left.size() != right.size()) return false;
  for (std::size_t index = 0; index < left.size(); ++index) {
    if (left.is(Type::map) && !equal(left.key_at(index), right.key_at(index))) return false;
    if (!equal(left.at(index), right.at(index))) return false;
  }
  return true;
}

}  // namespace

bool equal(const Datum& left, const Datum& right) {
  if (const auto ordering = order(left, right)) return std::is_eq(*ordering);
  return left.type() == right.type() && left.text() == right.text() && equal_parts(left, right);
}

std::optional<std::partial_ordering> order(const Datum& left, const Datum& right) {
  if (left.is_whole() && right.is_whole()) return left.number() <=> right.number();
  if (left.is_number() && right.is_number()) return left.real() <=> right.real();
  if (left.type() != right.type()) return std::nullopt;
  switch (left.type()) {
    case Type::boolean:
    case Type::timestamp:
    case Type::duration:
    case Type::quantity: return left.number() <=> right.number();
    case Type::string:
    case Type::bytes: return left.text() <=> right.text();
    default: return std::nullopt;
  }
}

std::partial_ordering required_order(const Datum& left, const Datum& right) {
  if (const auto ordering = order(left, right)) return *ordering;
  fault(fmt::format("{} and {} have no order", name_of(left.type()), name_of(right.type())));
}

}  // namespace graft::cel
