#include "input/json.h"

#include <simdjson.h>

#include <charconv>
#include <cstring>
#include <iterator>

#include "core/error.h"
#include "core/text.h"

namespace graft::input {
namespace {

namespace ondemand = simdjson::ondemand;

// Past the documents' 200 levels, because replies and states wrap what the user wrote.
constexpr int deepest_reply = 512;

// Moves the top of a stack into a vector of exactly that size.
template <typename Element>
std::vector<Element> pop_from(std::vector<Element>& stack, std::size_t first) {
  const auto begin = stack.begin() + static_cast<std::ptrdiff_t>(first);
  std::vector<Element> taken(std::make_move_iterator(begin), std::make_move_iterator(stack.end()));
  stack.erase(begin, stack.end());
  return taken;
}

Value long_number(std::string_view token) {
  double real = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), real);
  const bool only_digits = token.find_first_not_of("-0123456789") == std::string_view::npos;
  if (error != std::errc() || end != token.end() || !only_digits || token.size() < 19) {
    throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
  }
  Value value(real);
  value.set_spelling(std::string(token));
  return value;
}

Value read_json_number(ondemand::value& node) {
  const std::string_view token = trim(node.raw_json_token());
  if (token.find_first_of(".eE") != std::string_view::npos) return double{node.get_double()};
  std::int64_t integer = 0;
  return node.get_int64().get(integer) == simdjson::SUCCESS ? Value(integer) : long_number(token);
}

class ReplyReader {
 public:
  Value read(ondemand::value node, int depth) {
    if (depth > deepest_reply) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
    switch (node.type()) {
      case ondemand::json_type::object: return read_object(node.get_object(), depth);
      case ondemand::json_type::array: return read_array(node.get_array(), depth);
      case ondemand::json_type::number: return read_json_number(node);
      case ondemand::json_type::boolean: return bool{node.get_bool()};
      case ondemand::json_type::string: return unescaped(node.get_raw_json_string().value().raw());
      case ondemand::json_type::null: break;
    }
    if (!node.is_null()) throw simdjson::simdjson_error(simdjson::N_ATOM_ERROR);
    return {};
  }

  Value read_all(std::string& text) {
    // Inside a list, a scalar is read like any other value.
    const std::string_view content = trim(text);
    const bool is_scalar = !content.starts_with('{') && !content.starts_with('[');
    if (content.empty()) throw simdjson::simdjson_error(simdjson::EMPTY);
    if (is_scalar) text = fmt::format("[{}]", content);
    text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    ondemand::document document = parser_.iterate(text.data(), text.size(), text.capacity());
    Value value = read(document.get_value(), 0);
    const bool ended = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    if (!ended || (is_scalar && value.size() != 1)) throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
    return is_scalar ? value.items().front() : value;
  }

 private:
  // This leaves simdjson's own string buffer, which is as large as the input, untouched.
  std::string unescaped(const char* start) {
    const char* end = start + std::strcspn(start, "\"\\");
    if (*end == '"') return {start, end};
    while (*end != '"') end += *end == '\\' ? 2 : 1;
    scratch_.resize(static_cast<std::size_t>(end - start) + simdjson::SIMDJSON_PADDING);
    std::uint8_t* out = scratch_.data();
    const ondemand::raw_json_string raw(reinterpret_cast<const std::uint8_t*>(start));
    return std::string(std::string_view(parser_.unescape(raw, out)));
  }

  Value read_object(ondemand::object object, int depth) {
    const std::size_t first = members_.size();
    for (ondemand::field field : object) {
      std::string key = unescaped(field.key().raw());
      Value value = read(field.value(), depth + 1);
      members_.push_back({std::move(key), std::move(value)});
    }
    return Value::map(pop_from(members_, first));
  }

  Value read_array(ondemand::array array, int depth) {
    const std::size_t first = items_.size();
    for (ondemand::value item : array) items_.push_back(read(item, depth + 1));
    return Value::list(pop_from(items_, first));
  }

  ondemand::parser parser_;
  Value::Members members_;
  Value::Items items_;
  std::vector<std::uint8_t> scratch_;
};

}  // namespace

Value parse_json(std::string text, std::string_view what) {
  try {
    return ReplyReader().read_all(text);
  } catch (const simdjson::simdjson_error& error) {
    fail(ErrorKind::terminal, fmt::format("{} is not valid JSON: {}", what, error.what()));
  }
}

}  // namespace graft::input
