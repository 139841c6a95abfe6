#include "backends/terraform/hcl/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "backends/terraform/hcl/scanner.h"
#include "backends/terraform/hcl/syntax.h"
#include "core/error.h"
#include "core/text.h"
#include "input/unicode.h"

namespace graft::terraform::hcl {
namespace {

constexpr const char* literals_hint = "a .tfvars file holds only literal values; put text in double quotes";

// Removes the indentation that all lines with text share.
void remove_margin(std::vector<std::string>& lines) {
  std::size_t margin = std::string::npos;
  for (const std::string& line : lines) margin = std::min(margin, line.find_first_not_of(" \t"));
  for (std::string& line : lines) {
    if (!trim(line).empty()) line.erase(0, margin);
  }
}

class VariableReader {
 public:
  VariableReader(std::string_view text, const std::string& file)
      : text_(text), scanner_(text, file), position_{register_file(file), 1, 1} {}

  Value read() {
    try {
      return members(false);
    } catch (const Scanner::Fault& fault) {
      fail_at(here(), fault.problem());
    }
  }

 private:
  Position here() {
    position_ = input::position_after(text_.substr(placed_to_, scanner_.offset() - placed_to_), position_);
    placed_to_ = scanner_.offset();
    return position_;
  }

  // An item ends with its line, a comma, or the bracket around it.
  void end_item(std::string_view closing) {
    const int line = scanner_.line();
    scanner_.skip_blank();
    if (scanner_.take(",") || scanner_.at_end() || scanner_.sees(closing)) return scanner_.skip_blank();
    if (closing == "]") fail_at(here(), "expected , or ]", literals_hint);
    if (scanner_.line() == line) fail_at(here(), "expected the end of the value", literals_hint);
  }

  Value members(bool in_braces) {
    const Position start = here();
    std::map<std::string, Value> found;
    for (scanner_.skip_blank(); !(in_braces ? scanner_.take("}") : scanner_.at_end()); end_item("}")) {
      if (scanner_.at_end()) fail_at(start, "this { is not closed");
      const Position position = here();
      const bool is_quoted = scanner_.sees("\"");
      const std::string name = is_quoted ? quoted_text() : std::string(scanner_.identifier());
      if (name.empty() && !is_quoted) fail_at(position, "expected a name");
      scanner_.skip_blank();
      if (!scanner_.take("=") && !(in_braces && scanner_.take(":"))) {
        fail_at(here(), fmt::format("expected = after {}", name), "a .tfvars file has lines such as team = \"net\"");
      }
      if (const auto [first, fresh] = found.emplace(name, placed(value(), position)); !fresh) {
        fail_at(position, fmt::format("\"{}\" is set twice", name),
                "it is first set at " + first->second.position().str());
      }
    }
    Value::Members all;
    for (auto& [name, value] : found) all.push_back({name, std::move(value)});
    return Value::map(std::move(all));
  }

  Value items() {
    const Position start = here();
    Value list = Value::list();
    for (scanner_.skip_blank(); !scanner_.take("]"); end_item("]")) {
      if (scanner_.at_end()) fail_at(start, "this [ is not closed");
      list.push_back(value());
    }
    return list;
  }

  std::string quoted_text() {
    const Position position = here();
    std::optional<std::string> text = unquote(scanner_.quoted());
    if (!text)
      fail_at(position, "this string has a template or an unknown escape", R"(write $${ for ${, and \\ for \)");
    return std::move(*text);
  }

  Value heredoc() {
    const Position position = here();
    std::vector<std::string> lines = split(scanner_.heredoc(), '\n');
    const bool is_indented = lines.front().starts_with("<<-");
    lines.pop_back();
    lines.erase(lines.begin());
    if (is_indented) remove_margin(lines);
    std::string text;
    for (const std::string& line : lines) text += line + "\n";
    const std::string bare = replace_all(replace_all(text, "$${", ""), "%%{", "");
    if (bare.find("${") != std::string::npos || bare.find("%{") != std::string::npos) {
      fail_at(position, "this heredoc has a template", "write $${ for ${");
    }
    return replace_all(replace_all(text, "$${", "${"), "%%{", "%{");
  }

  // Numbers are decimal, whatever they begin with.
  Value word() {
    const Position position = here();
    std::string text(scanner_.identifier());
    if (text == "true" || text == "false") return text == "true";
    if (text == "null") return {};
    while (scanner_.sees(".") || scanner_.sees("+")) {
      text += scanner_.take_character();
      text += scanner_.identifier();
    }
    const auto is_whole = [&](auto& number) {
      const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
      return read.ec == std::errc() && read.ptr == text.data() + text.size();
    };
    std::int64_t integer = 0;
    double real = 0;
    Value number;
    if (is_whole(integer)) {
      number = integer;
    } else if (is_whole(real) && std::isfinite(real)) {
      number = real;
    } else {
      fail_at(position, "expected a string, a number, true, false, null, a list or a map", literals_hint);
    }
    number.set_spelling(text);
    return number;
  }

  Value value() {
    scanner_.descend();
    const int line = scanner_.line();
    const Position after_sign = here();
    scanner_.skip_blank();
    const Position position = here();
    if (scanner_.line() != line) fail_at(after_sign, "expected a value on this line");
    Value read;
    if (scanner_.sees("\"")) {
      read = quoted_text();
    } else if (scanner_.sees("<<")) {
      read = heredoc();
    } else if (scanner_.take("[")) {
      read = items();
    } else if (scanner_.take("{")) {
      read = members(true);
    } else {
      read = word();
    }
    scanner_.ascend();
    return placed(std::move(read), position);
  }

  std::string_view text_;
  Scanner scanner_;
  Position position_;
  std::size_t placed_to_ = 0;
};

}  // namespace

bool begins_with_assignment(std::string_view text) {
  Scanner scanner(text, "");
  bool begins = false;
  Diagnostics().attempt({}, [&] {
    scanner.skip_blank();
    if (scanner.identifier().empty()) return;
    scanner.skip_blank();
    begins = scanner.sees("=");
  });
  return begins;
}

Value parse_variables(std::string_view text, const std::string& file) { return VariableReader(text, file).read(); }

}  // namespace graft::terraform::hcl
