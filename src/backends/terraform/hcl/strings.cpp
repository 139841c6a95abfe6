#include <fmt/core.h>

#include <charconv>

#include "backends/terraform/hcl/syntax.h"
#include "core/text.h"
#include "core/utf8.h"

namespace graft::terraform::hcl {
namespace {

// The characters that have a short escape, and the letter of each.
constexpr std::string_view escaped_characters = "\n\r\t\"\\";
constexpr std::string_view escape_letters = "nrt\"\\";

std::string without_templates(std::string_view text) {
  return replace_all(replace_all(text, "${", "$${"), "%{", "%%{");
}

// Reads what follows a backslash.
bool take_escape(std::string_view& rest, std::string& text) {
  if (rest.empty()) return false;
  const char letter = rest.front();
  rest.remove_prefix(1);
  if (const std::size_t index = escape_letters.find(letter); index != std::string_view::npos) {
    text += escaped_characters[index];
    return true;
  }
  const std::size_t digits = letter == 'u' ? 4 : 8;
  std::uint32_t code = 0;
  if ((letter != 'u' && letter != 'U') || rest.size() < digits ||
      std::from_chars(rest.data(), rest.data() + digits, code, 16).ptr != rest.data() + digits) {
    return false;
  }
  append_utf8(text, code);
  rest.remove_prefix(digits);
  return true;
}

}  // namespace

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char character : without_templates(text)) {
    const auto byte = static_cast<unsigned char>(character);
    if (const std::size_t index = escaped_characters.find(character); index != std::string_view::npos) {
      quoted += {'\\', escape_letters[index]};
    } else if (byte < 0x20 || byte == 0x7f) {
      quoted += fmt::format("\\u{:04x}", byte);
    } else {
      quoted += character;
    }
  }
  return quoted + '"';
}

std::optional<std::string> unquote(std::string_view expression) {
  if (expression.size() < 2 || !expression.starts_with('"') || !expression.ends_with('"')) return std::nullopt;
  std::string_view rest = expression.substr(1, expression.size() - 2);
  std::string text;
  while (!rest.empty()) {
    if (rest.starts_with("$${") || rest.starts_with("%%{")) {
      text += rest.substr(1, 2);
      rest.remove_prefix(3);
      continue;
    }
    if (rest.starts_with("${") || rest.starts_with("%{") || rest.starts_with('"')) return std::nullopt;
    const char character = rest.front();
    rest.remove_prefix(1);
    if (character != '\\') {
      text += character;
    } else if (!take_escape(rest, text)) {
      return std::nullopt;
    }
  }
  return text;
}

Value escape_templates(const Value& value) {
  if (value.is_string()) return without_templates(value.str());
  Value escaped = value;
  if (value.is_list()) {
    for (Value& item : escaped.edit_items()) item = escape_templates(item);
  } else if (value.is_map()) {
    Value::Members members;
    for (const Member& member : value.members()) {
      members.push_back({without_templates(member.key), escape_templates(member.value)});
    }
    escaped = Value::map(std::move(members));
  }
  return escaped;
}

}  // namespace graft::terraform::hcl
