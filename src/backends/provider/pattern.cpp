#include "backends/provider/pattern.h"

#include "core/path.h"
#include "core/text.h"

namespace graft::provider {
namespace {

std::optional<Value> placeholder_value(std::string_view placeholder, const Value& scope) {
  constexpr std::string_view last = ":last";
  const bool shorten = placeholder.ends_with(last);
  if (shorten) placeholder.remove_suffix(last.size());
  for (const std::string& name : split(placeholder, '|')) {
    const Value* value = name.starts_with('@') ? scope.find(name) : Path::parse(name).find_in(scope);
    if (value == nullptr || value->is_null() || value->contains_unknown() || *value == Value("")) continue;
    return shorten ? Value(last_part_of(value->as_text())) : *value;
  }
  return std::nullopt;
}

std::optional<Value> fill_string(std::string_view pattern, const Value& scope) {
  std::string text;
  for (std::size_t at = 0; at < pattern.size();) {
    const std::size_t open = pattern.find('{', at);
    const std::size_t close = pattern.find('}', open);
    if (close == std::string_view::npos) return text.append(pattern.substr(at));
    std::optional<Value> value = placeholder_value(pattern.substr(open + 1, close - open - 1), scope);
    if (!value || (open == 0 && close + 1 == pattern.size())) return value;
    text.append(pattern.substr(at, open - at)).append(value->as_text());
    at = close + 1;
  }
  return text;
}

}  // namespace

std::optional<Value> fill(const Value& pattern, const Value& scope) {
  if (pattern.is_string()) return fill_string(pattern.str(), scope);
  Value filled = pattern;
  const auto replace = [&](Value& part) {
    std::optional<Value> value = fill(part, scope);
    if (value) part = std::move(*value);
    return value.has_value();
  };
  if (pattern.is_list()) {
    for (Value& item : filled.edit_items()) {
      if (!replace(item)) return std::nullopt;
    }
  } else if (pattern.is_map()) {
    for (Member& member : filled.edit_members()) {
      if (!replace(member.value)) return std::nullopt;
    }
  }
  return filled;
}

std::string fill_text(const std::string& pattern, const Value& scope) {
  const std::optional<Value> value = fill_string(pattern, scope);
  return value ? value->as_text() : "";
}

Value fill_arguments(const Value& pattern, const Value& scope) {
  Value arguments = Value::map();
  for (const Member& member : pattern.members()) {
    if (!member.value.is_list()) {
      if (std::optional<Value> value = fill(member.value, scope)) arguments.set(member.key, std::move(*value));
      continue;
    }
    for (const Value& item : member.value.items()) {
      if (std::optional<Value> value = fill(item, scope)) arguments.edit(member.key).push_back(std::move(*value));
    }
  }
  return arguments;
}

std::string last_part_of(std::string_view text) { return std::string(text.substr(text.rfind('/') + 1)); }

}  // namespace graft::provider
