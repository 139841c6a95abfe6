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

constexpr const char* literals_hint =
    "a .tfvars file holds only literal values and arithmetic; put text in double quotes";

// Removes the indentation that all lines with text share.
void remove_margin(std::vector<std::string>& lines) {
  std::size_t margin = std::string::npos;
  for (const std::string& line : lines) margin = std::min(margin, line.find_first_not_of(" \t"));
  for (std::string& line : lines) {
    if (!trim(line).empty()) line.erase(0, margin);
  }
}

Value calculated(const Value& left, char sign, const Value& right, const Position& position) {
  const double one = left.as_double();
  const double other = right.as_double();
  double result = one + other;
  if (sign == '-') result = one - other;
  if (sign == '*') result = one * other;
  if (sign == '/') result = one / other;
  if (sign == '%') result = std::fmod(one, other);
  constexpr double largest_exact = 9e15;
  if (!std::isfinite(result) || std::abs(result) > largest_exact) {
    fail_at(position, "this cannot be worked out exactly", "write the result");
  }
  return result == std::trunc(result) ? Value(static_cast<std::int64_t>(result)) : Value(result);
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
  Value number() {
    const Position position = here();
    const std::string_view rest = text_.substr(scanner_.offset());
    double real = 0;
    const auto read = std::from_chars(rest.data(), rest.data() + rest.size(), real);
    if (read.ec != std::errc() || !std::isfinite(real)) {
      fail_at(position, "expected a string, a number, true, false, null, a list or a map", literals_hint);
    }
    const std::string text(rest.data(), read.ptr);
    scanner_.take(text);
    std::int64_t integer = 0;
    const auto whole = std::from_chars(rest.data(), read.ptr, integer);
    Value result = whole.ec == std::errc() && whole.ptr == read.ptr ? Value(integer) : Value(real);
    result.set_spelling(text);
    return result;
  }

  // One of `signs`, if it is next on this line; else 0.
  char take_operator(std::string_view signs) {
    while (scanner_.take(" ") || scanner_.take("\t")) continue;
    if (scanner_.at_end() || scanner_.sees("//") || scanner_.sees("/*")) return 0;
    const char sign = text_[scanner_.offset()];
    return signs.find(sign) == std::string_view::npos ? '\0' : scanner_.take_character().front();
  }

  Value factor() {
    scanner_.skip_blank();
    if (!scanner_.take("(")) return number();
    scanner_.descend();
    Value inner = sum();
    scanner_.ascend();
    scanner_.skip_blank();
    if (!scanner_.take(")")) fail_at(here(), "expected )");
    return inner;
  }

  Value product() {
    Value result = factor();
    while (const char sign = take_operator("*/%")) result = calculated(result, sign, factor(), position_);
    return result;
  }

  // People write 24 * 60 for a day's minutes.
  Value sum() {
    Value result = product();
    while (const char sign = take_operator("+-")) result = calculated(result, sign, product(), position_);
    return result;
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
    } else if (scanner_.take("true")) {
      read = true;
    } else if (scanner_.take("false")) {
      read = false;
    } else if (!scanner_.take("null")) {
      read = sum();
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
