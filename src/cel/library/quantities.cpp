#include <re2/re2.h>

#include "cel/library/library.h"

namespace graft::cel {
namespace {

Wide scaled(Wide number, int factor, int times) {
  for (; times > 0; --times) {
    if (__builtin_mul_overflow(number, factor, &number)) fault("the quantity is out of range");
  }
  return number;
}

Datum parse_quantity(Call call) {
  static const RE2 grammar(R"(([+-]?)(\d{0,24})(?:\.(\d{0,12}))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,2}))?)");
  std::string sign;
  std::string whole;
  std::string fraction;
  std::string binary;
  std::string decimal;
  std::string exponent;
  if (!RE2::FullMatch(call[0].text(), grammar, &sign, &whole, &fraction, &binary, &decimal, &exponent) ||
      (whole + fraction).empty()) {
    fault("the string is not a quantity", "write it as 500m or 2Gi");
  }
  Wide number = 0;
  for (const char digit : whole + fraction) number = number * 10 + (digit - '0');
  if (!binary.empty()) number = scaled(number, 1024, static_cast<int>(std::string_view(" KMGTPE").find(binary)));
  const auto prefix = static_cast<int>(std::string_view("num kMGTPE").find(decimal.empty() ? " " : decimal));
  int power = 3 * prefix + (exponent.empty() ? 0 : std::stoi(exponent)) - static_cast<int>(fraction.size());
  // Kubernetes rounds what is finer than a billionth up.
  for (; power < 0; ++power) number = number / 10 + (number % 10 != 0 ? 1 : 0);
  number = scaled(number, 10, power);
  return Datum::whole(sign == "-" ? -number : number, Type::quantity);
}

Wide billionths_in(const Datum& amount) { return amount.number() * (amount.is(Type::quantity) ? 1 : billion); }

template <int Sign>
Datum add_quantity(Call call) {
  return Datum::whole(call[0].number() + Sign * billionths_in(call[1]), Type::quantity);
}

Datum sign_of_difference(Wide difference) { return Datum::whole((difference > 0 ? 1 : 0) - (difference < 0 ? 1 : 0)); }
Datum sign_of_quantity(Call call) { return sign_of_difference(call[0].number()); }

Datum quantity_as_integer(Call call) {
  if (call[0].number() % billion != 0) fault("the quantity is not a whole number");
  return Datum::whole(call[0].number() / billion);
}

}  // namespace

Library quantities() {
  return {
      {"quantity(string)", parse_quantity},
      {"isQuantity(string)", succeeds<parse_quantity>},
      {"sign(quantity)", sign_of_quantity},
      {"<quantity>.sign()", sign_of_quantity},
      {"<quantity>.isInteger()", succeeds<quantity_as_integer>},
      {"<quantity>.asInteger()", quantity_as_integer},
      {"<quantity>.asApproximateFloat()", [](Call call) { return Datum(call[0].real() / billion); }},
      {"<quantity>.add(quantity)", add_quantity<1>},
      {"<quantity>.add(int)", add_quantity<1>},
      {"<quantity>.sub(quantity)", add_quantity<-1>},
      {"<quantity>.sub(int)", add_quantity<-1>},
      {"<quantity>.isLessThan(quantity)", [](Call call) { return Datum(call[0].number() < call[1].number()); }},
      {"<quantity>.isGreaterThan(quantity)", [](Call call) { return Datum(call[0].number() > call[1].number()); }},
      {"<quantity>.compareTo(quantity)",
       [](Call call) { return sign_of_difference(call[0].number() - call[1].number()); }},
  };
}

}  // namespace graft::cel
