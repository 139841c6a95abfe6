#include <cmath>
#include <functional>

#include "cel/library/library.h"

namespace graft::cel {
namespace {

template <bool Greatest>
Datum extreme_number(Call call) {
  const bool of_list = call.size() == 1 && call[0].is(Type::list);
  Datum found =
      extreme_of(of_list ? call[0].items() : Datum::Items(call.arguments.begin(), call.arguments.end()), Greatest);
  if (!found.is_number()) fault(fmt::format("expected numbers, found {}", name_of(found.type())));
  return found;
}

Datum absolute_value(Call call) {
  if (call[0].is(Type::real)) return Datum(std::abs(call[0].real()));
  return Datum::whole(call[0].number() < 0 ? -call[0].number() : call[0].number(), call[0].type());
}

Datum sign_of_number(Call call) {
  const double real = call[0].real();
  const int sign = (real > 0 ? 1 : 0) - (real < 0 ? 1 : 0);
  if (call[0].is_whole()) return Datum::whole(sign, call[0].type());
  return std::isnan(real) ? call[0] : Datum(static_cast<double>(sign));
}

std::uint64_t bits_of(const Datum& whole) { return static_cast<std::uint64_t>(whole.number()); }

Datum from_bits(std::uint64_t bits, Type type) {
  return Datum::whole(type == Type::integer ? Wide{static_cast<std::int64_t>(bits)} : Wide{bits}, type);
}

template <typename Combine>
Datum combine_bits(Call call) {
  if (call[0].type() != call[1].type()) fault("the bits of an int and a uint cannot be combined");
  return from_bits(Combine()(bits_of(call[0]), bits_of(call[1])), call[0].type());
}

template <bool Left>
Datum shift_bits(Call call) {
  const Wide places = call[1].number();
  if (places < 0) fault("a shift cannot be negative");
  if (places >= 64) return from_bits(0, call[0].type());
  return from_bits(Left ? bits_of(call[0]) << places : bits_of(call[0]) >> places, call[0].type());
}

}  // namespace

Library math() {
  return {
      {"math.least(any...)", extreme_number<false>},
      {"math.greatest(any...)", extreme_number<true>},
      {"math.abs(number)", absolute_value},
      {"math.sign(number)", sign_of_number},
      {"math.ceil(number)", [](Call call) { return Datum(std::ceil(call[0].real())); }},
      {"math.floor(number)", [](Call call) { return Datum(std::floor(call[0].real())); }},
      {"math.round(number)", [](Call call) { return Datum(std::round(call[0].real())); }},
      {"math.trunc(number)", [](Call call) { return Datum(std::trunc(call[0].real())); }},
      {"math.sqrt(number)", [](Call call) { return Datum(std::sqrt(call[0].real())); }},
      {"math.isNaN(double)", [](Call call) { return Datum(std::isnan(call[0].real())); }},
      {"math.isInf(double)", [](Call call) { return Datum(std::isinf(call[0].real())); }},
      {"math.isFinite(double)", [](Call call) { return Datum(std::isfinite(call[0].real())); }},
      {"math.bitAnd(whole, whole)", combine_bits<std::bit_and<>>},
      {"math.bitOr(whole, whole)", combine_bits<std::bit_or<>>},
      {"math.bitXor(whole, whole)", combine_bits<std::bit_xor<>>},
      {"math.bitNot(whole)", [](Call call) { return from_bits(~bits_of(call[0]), call[0].type()); }},
      {"math.bitShiftLeft(whole, int)", shift_bits<true>},
      {"math.bitShiftRight(whole, int)", shift_bits<false>},
  };
}

}  // namespace graft::cel
