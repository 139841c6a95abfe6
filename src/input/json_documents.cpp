#include "input/json_documents.h"

#include <algorithm>

#include "input/json.h"
#include "input/tree_builder.h"
#include "input/unicode.h"
#include "input/yaml.h"

namespace graft::input {
namespace {

class JsonDocumentReader {
 public:
  JsonDocumentReader(std::string_view text, std::uint32_t file) : rest_(text), position_{file, 1, 1} { advance(0); }

  bool done() const { return rest_.empty(); }

  Value read_document(Diagnostics& diagnostics) {
    start_ = position_;
    size_at_start_ = rest_.size();
    TreeBuilder builder(diagnostics);
    read_value(builder);
    return builder.take();
  }

 private:
  // Passes a token and the blanks after it.
  void advance(std::size_t length) {
    if (length != 0 && size_at_start_ - rest_.size() + length > largest_document) fail_too_large(start_);
    length = std::min(rest_.find_first_not_of(" \t\r\n", length), rest_.size());
    position_ = position_after(rest_.substr(0, length), position_);
    rest_.remove_prefix(length);
  }

  bool accept(char symbol) {
    if (!rest_.starts_with(symbol)) return false;
    advance(1);
    return true;
  }

  [[noreturn]] void expected(std::string_view what) const {
    fail_at(position_, fmt::format("invalid JSON: expected {}{}", what, done() ? ", but the file ends" : ""));
  }

  std::string read_string() {
    if (!rest_.starts_with('"')) expected("a key in double quotes");
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != '"' && rest_[end] != '\n') end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size() || rest_[end] != '"') expected("this string to end on its line");
    const std::string_view token = rest_.substr(0, end + 1);
    const Position position = position_;
    advance(token.size());
    if (token.find('\\') == std::string_view::npos) return std::string(token.substr(1, end - 1));
    try {
      return parse_json(std::string(token), "the string").as_string();
    } catch (const Failure&) {
      fail_at(position, "invalid JSON: this string holds a wrong escape or a control character");
    }
  }

  Value read_literal() {
    const std::string_view token = rest_.substr(0, rest_.find_first_of(",]} \t\r\n"));
    Value value = parse_plain_scalar(token);
    if (!value.is_number() && token != "true" && token != "false" && token != "null") expected("a value");
    advance(token.size());
    return value;
  }

  void read_collection(TreeBuilder& builder, bool is_map) {
    const char closer = is_map ? '}' : ']';
    builder.begin(is_map, position_);
    advance(1);
    for (bool first = true; !accept(closer); first = false) {
      if (!first && !accept(',')) expected(fmt::format("a comma or {}", closer));
      if (is_map) {
        const Position position = position_;
        builder.key(read_string(), position);
        if (!accept(':')) expected("a colon");
      }
      read_value(builder);
    }
    builder.end();
  }

  void read_value(TreeBuilder& builder) {
    const Position position = position_;
    if (rest_.starts_with('{') || rest_.starts_with('[')) {
      read_collection(builder, rest_.front() == '{');
    } else {
      builder.scalar(rest_.starts_with('"') ? Value(read_string()) : read_literal(), position);
    }
  }

  std::string_view rest_;
  Position position_;
  Position start_;
  std::size_t size_at_start_ = 0;
};

}  // namespace

std::vector<Value> read_json_documents(std::string_view text, std::uint32_t file, Diagnostics& diagnostics) {
  std::vector<Value> documents;
  for (JsonDocumentReader reader(text, file); !reader.done();) {
    if (Value document = reader.read_document(diagnostics); !document.is_null()) {
      documents.push_back(std::move(document));
    }
  }
  return documents;
}

}  // namespace graft::input
