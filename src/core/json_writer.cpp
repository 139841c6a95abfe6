#include "core/json_writer.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/text.h"

namespace graft {
namespace {

constexpr int compact = -1;

constexpr std::array<bool, 256> stands_for_itself = [] {
  std::array<bool, 256> table{};
  for (std::size_t code = ' '; code <= '~'; ++code) table[code] = code != '"' && code != '\\';
  return table;
}();

void break_line(std::string& out, int depth) {
  if (depth != compact) out.append("\n").append(static_cast<std::size_t>(depth) * 2, ' ');
}

// An integer too long for 64 bits is held as a real, with its digits as the spelling.
bool is_long_integer(std::string_view spelling) {
  if (spelling.starts_with('-')) spelling.remove_prefix(1);
  return spelling.size() > 18 && spelling[0] != '0' && spelling.find_first_not_of("0123456789") == std::string::npos;
}

void append_real(std::string& out, const Value& value) {
  if (is_long_integer(value.spelling())) {
    out += value.spelling();
  } else {
    out += std::isfinite(value.as_double()) ? fmt::format("{}", value.as_double()) : "null";
  }
}

void append_at_depth(std::string& out, const Value& value, int depth) {
  const int inner = depth == compact ? compact : depth + 1;
  const char* separator = "";
  switch (value.kind()) {
    case Value::Kind::null:
    case Value::Kind::unknown: out += "null"; return;
    case Value::Kind::boolean: out += value.is_true() ? "true" : "false"; return;
    case Value::Kind::integer: out += std::to_string(value.as_int()); return;
    case Value::Kind::real: append_real(out, value); return;
    case Value::Kind::string: append_json_string(out, value.str()); return;
    case Value::Kind::list:
      out += '[';
      for (const Value& item : value.items()) {
        out += separator;
        separator = ",";
        break_line(out, inner);
        append_at_depth(out, item, inner);
      }
      break;
    case Value::Kind::map:
      out += '{';
      for (const Member& member : value.members()) {
        out += separator;
        separator = ",";
        break_line(out, inner);
        append_json_string(out, member.key);
        out += depth == compact ? ":" : ": ";
        append_at_depth(out, member.value, inner);
      }
      break;
  }
  if (value.size() != 0) break_line(out, depth);
  out += value.is_list() ? ']' : '}';
}

void append_escaped(std::string& out, unsigned char code) {
  switch (code) {
    case '"': out += "\\\""; break;
    case '\\': out += "\\\\"; break;
    case '\n': out += "\\n"; break;
    case '\r': out += "\\r"; break;
    case '\t': out += "\\t"; break;
    default: out += fmt::format("\\u{:04x}", code);
  }
}

// The API server reads an apply as YAML, to which these are line breaks, or no text at all.
std::string_view escape_for_yaml(std::string_view character) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> escapes{{{"\u2028", "\\u2028"},
                                                                                  {"\u2029", "\\u2029"},
                                                                                  {"\ufeff", "\\ufeff"},
                                                                                  {"\ufffe", "\\ufffe"},
                                                                                  {"\uffff", "\\uffff"}}};
  for (const auto& [raw, escaped] : escapes) {
    if (character == raw) return escaped;
  }
  return character;
}

}  // namespace

// C1 controls are escaped too: terminals obey them, and the API server's YAML reader refuses them.
void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    std::size_t plain = 0;
    while (plain < text.size() && stands_for_itself[static_cast<unsigned char>(text[plain])]) ++plain;
    out.append(text.substr(0, plain));
    text.remove_prefix(plain);
    if (text.empty()) break;
    const std::size_t length = utf8_length(text);
    if (length == 0) {
      out += "\\ufffd";
    } else if (length == 1 || is_c1_control(text)) {
      append_escaped(out, static_cast<unsigned char>(text[length - 1]));
    } else {
      out.append(escape_for_yaml(text.substr(0, length)));
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  out += '"';
}

void append_json(std::string& out, const Value& value) { append_at_depth(out, value, compact); }

std::string to_json(const Value& value) {
  std::string out;
  append_json(out, value);
  return out;
}

std::string to_pretty_json(const Value& value) {
  std::string out;
  append_at_depth(out, value, 0);
  return out;
}

}  // namespace graft
