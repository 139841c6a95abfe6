#include <algorithm>
#include <charconv>
#include <cmath>

#include "cel/convert.h"
#include "cel/library/library.h"
#include "core/encoding.h"
#include "core/text.h"

namespace graft::cel {
namespace {

std::string display(const Datum& datum) {
  if (datum.is(Type::null)) return "null";
  if (!datum.is_collection()) return text_of(datum);
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < datum.size(); ++index) {
    const std::string key = datum.is(Type::map) ? display(datum.key_at(index)) + ": " : "";
    parts.push_back(key + display(datum.at(index)));
  }
  if (datum.is(Type::list)) return fmt::format("[{}]", join(parts, ", "));
  std::sort(parts.begin(), parts.end());
  return fmt::format("{{{}}}", join(parts, ", "));
}

std::string format_clause(char verb, int precision, const Datum& datum) {
  const bool is_text = datum.is(Type::string) || datum.is(Type::bytes);
  const bool takes_real = datum.is_number() && (verb == 'd' || verb == 'f' || verb == 'e');
  if (verb == 's' || (takes_real && !std::isfinite(datum.real()))) return display(datum);
  if (takes_real && verb == 'f') return fmt::format("{:.{}f}", datum.real(), precision);
  if (takes_real && verb == 'e') return fmt::format("{:.{}e}", datum.real(), precision);
  if (takes_real) return datum.is_whole() ? fmt::format("{}", datum.number()) : fmt::format("{}", datum.real());
  if (verb == 'b' && (datum.is_whole() || datum.is(Type::boolean))) return fmt::format("{:b}", datum.number());
  if (verb == 'o' && datum.is_whole()) return fmt::format("{:o}", datum.number());
  if ((verb == 'x' || verb == 'X') && (datum.is_whole() || is_text)) {
    std::string digits = is_text ? hex_encode(datum.text()) : fmt::format("{:x}", datum.number());
    for (char& digit : digits) digit = verb == 'X' && digit >= 'a' ? static_cast<char>(digit - 'a' + 'A') : digit;
    return digits;
  }
  fault(fmt::format("format() has no such clause for {}", name_of(datum.type())),
        "the clauses are %s, %d, %f, %e, %b, %o, %x and %X");
}

int take_precision(std::string_view& clause) {
  constexpr int most = 100;
  int precision = 6;
  if (!clause.starts_with('.')) return precision;
  const auto [end, error] = std::from_chars(clause.begin() + 1, clause.end(), precision);
  if (error != std::errc() || precision < 0 || precision > most) fault("format() needs a precision from 0 to 100");
  clause = {end, clause.end()};
  return precision;
}

Datum format_text(Call call) {
  std::string_view rest = call[0].text();
  std::string text;
  std::size_t used = 0;
  for (std::size_t mark = rest.find('%'); mark != std::string_view::npos; mark = rest.find('%')) {
    text += rest.substr(0, mark);
    rest.remove_prefix(mark + 1);
    const int precision = take_precision(rest);
    if (rest.empty()) fault("the format ends inside a clause");
    if (rest[0] != '%' && used == call[1].size()) fault("format() has more clauses than arguments");
    const std::string part = rest[0] == '%' ? "%" : format_clause(rest[0], precision, call[1].at(used++));
    call.budget.spend_on_bytes(part.size());
    text += part;
    rest.remove_prefix(1);
  }
  return Datum(text.append(rest));
}

}  // namespace

std::string billionths_text(Wide billionths) {
  const Wide size = billionths < 0 ? -billionths : billionths;
  std::string text = fmt::format("{}{}.{:09}", billionths < 0 ? "-" : "", size / billion, size % billion);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

Library formatting() { return {{"<string>.format(list)", format_text}}; }

}  // namespace graft::cel
