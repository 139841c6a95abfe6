#include <charconv>
#include <cmath>

#include "cel/convert.h"
#include "cel/library/library.h"

namespace graft::cel {
namespace {

template <typename Number>
Number parsed_number(std::string_view text, Type type) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) fault(fmt::format("the string is not a valid {}", name_of(type)));
  return number;
}

template <Type Target>
Datum whole_from_number(Call call) {
  if (call[0].is_whole()) return Datum::whole(call[0].number(), Target);
  const double real = call[0].real();
  const bool in_range = Target == Type::integer ? std::abs(real) < 0x1p63 : real >= 0 && real < 0x1p64;
  if (!in_range) fault(fmt::format("the number is out of the range of {}", name_of(Target)));
  return Datum::whole(static_cast<Wide>(real), Target);
}

Datum boolean_from_text(Call call) {
  const std::string& text = call[0].text();
  if (text == "1" || text == "t" || text == "T" || text == "true" || text == "True" || text == "TRUE") {
    return Datum(true);
  }
  if (text == "0" || text == "f" || text == "F" || text == "false" || text == "False" || text == "FALSE") {
    return Datum(false);
  }
  fault("the string is not a valid bool");
}

Datum unchanged(Call call) { return call[0]; }
Datum as_bytes(Call call) { return Datum(call[0].text(), Type::bytes); }

bool is_zero_value(const Datum& datum) {
  if (datum.is(Type::real)) return datum.real() == 0;
  return !datum.is(Type::optional) && datum.number() == 0 && datum.size() == 0 && datum.text().empty();
}

Datum optional_unless_zero(Call call) {
  if (!is_zero_value(call[0])) return Datum::optional(call[0]);
  return call[0].open() ? Datum::marker(Type::unknown) : Datum::optional(std::nullopt);
}

Datum content_of_optional(Call call) {
  if (call[0].size() == 0) fault("the optional is empty", "use orValue()");
  return call[0].at(0);
}

Datum present_contents(Call call) {
  Datum::Items contents;
  for (const Datum& item : call[0].items()) {
    if (!item.is(Type::optional)) fault(fmt::format("expected a list of optionals, found {}", name_of(item.type())));
    if (item.size() != 0) contents.push_back(item.at(0));
  }
  return Datum::list(std::move(contents));
}

}  // namespace

Library conversions() {
  return {
      {"int(number)", whole_from_number<Type::integer>},
      {"int(string)",
       [](Call call) { return Datum::whole(parsed_number<std::int64_t>(call[0].text(), Type::integer)); }},
      {"uint(number)", whole_from_number<Type::unsigned_integer>},
      {"uint(string)",
       [](Call call) {
         constexpr Type type = Type::unsigned_integer;
         return Datum::whole(parsed_number<std::uint64_t>(call[0].text(), type), type);
       }},
      {"double(number)", [](Call call) { return Datum(call[0].real()); }},
      {"double(string)", [](Call call) { return Datum(parsed_number<double>(call[0].text(), Type::real)); }},
      {"string(any)", [](Call call) { return Datum(text_of(call[0])); }},
      {"bytes(string)", as_bytes},
      {"bytes(bytes)", unchanged},
      {"bool(bool)", unchanged},
      {"bool(string)", boolean_from_text},
      {"timestamp(timestamp)", unchanged},
      {"duration(duration)", unchanged},
      {"dyn(any)", unchanged, Reads::outside_only},
      {"type(any)", [](Call call) { return type_of(call[0]); }, Reads::outside_only},
  };
}

Library optionals() {
  return {
      {"optional.of(any)", [](Call call) { return Datum::optional(call[0]); }, Reads::outside_only},
      {"optional.ofNonZeroValue(any)", optional_unless_zero, Reads::outside_only},
      {"optional.none()", [](Call) { return Datum::optional(std::nullopt); }},
      {"optional.unwrap(list)", present_contents},
      {"<list>.unwrapOpt()", present_contents},
      {"<optional>.hasValue()", [](Call call) { return Datum(call[0].size() != 0); }, Reads::outside_only},
      {"<optional>.value()", content_of_optional, Reads::outside_only},
      {"omit()", [](Call) { return Datum::marker(Type::omitted); }},
  };
}

}  // namespace graft::cel
