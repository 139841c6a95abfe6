#include "core/path.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/error.h"

namespace graft {
namespace {

bool is_bare_key(std::string_view key) {
  return !key.empty() && std::all_of(key.begin(), key.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  });
}

// Reads what stands between brackets, and leaves `rest` after them. `rest` begins after the opening one.
std::optional<Path::Step> take_bracketed(std::string_view& rest) {
  Path::Step step;
  std::size_t end = 0;
  if (rest.starts_with('"') || rest.starts_with('\'')) {
    std::string key;
    for (end = 1; end < rest.size() && rest[end] != rest[0]; ++end) {
      if (rest[end] == '\\' && end + 1 < rest.size()) ++end;
      key += rest[end];
    }
    ++end;
    step = std::move(key);
  } else {
    std::size_t index = 0;
    const auto parsed = std::from_chars(rest.data(), rest.data() + rest.size(), index);
    if (parsed.ec != std::errc()) return std::nullopt;
    end = static_cast<std::size_t>(parsed.ptr - rest.data());
    step = index;
  }
  if (end >= rest.size() || rest[end] != ']') return std::nullopt;
  rest.remove_prefix(end + 1);
  return step;
}

}  // namespace

Path Path::parse(std::string_view text, Position position) {
  Path path;
  std::string_view rest = text;
  while (!rest.empty()) {
    std::optional<Step> step;
    if (rest.starts_with('[')) {
      rest.remove_prefix(1);
      step = take_bracketed(rest);
    } else if (path.steps_.empty() || rest.starts_with('.')) {
      if (!path.steps_.empty()) rest.remove_prefix(1);
      const std::string_view key = rest.substr(0, rest.find_first_of(".["));
      rest.remove_prefix(key.size());
      if (!key.empty()) step = std::string(key);
    }
    if (!step) {
      fail_at(position, fmt::format("\"{}\" is not a path", text),
              R"(write it as spec.ports[0].name or metadata.labels["example.com/tier"])");
    }
    path.steps_.push_back(std::move(*step));
  }
  return path;
}

Path Path::operator/(std::string_view key) const {
  Path longer = *this;
  longer.steps_.emplace_back(std::string(key));
  return longer;
}

Path Path::operator/(std::size_t index) const {
  Path longer = *this;
  longer.steps_.emplace_back(index);
  return longer;
}

std::string Path::str() const {
  std::string text;
  for (const Step& step : steps_) text = std::visit([&](const auto& part) { return child_path(text, part); }, step);
  return text;
}

const Value* Path::find_in(const Value& root) const {
  const Value* here = &root;
  for (const Step& step : steps_) {
    if (const auto* key = std::get_if<std::string>(&step)) {
      here = here->find(*key);
    } else {
      const std::size_t index = std::get<std::size_t>(step);
      here = here->is_list() && index < here->size() ? &here->items()[index] : nullptr;
    }
    if (here == nullptr) break;
  }
  return here;
}

Value& Path::edit_in(Value& root) const {
  Value* here = &root;
  for (const Step& step : steps_) {
    if (const auto* key = std::get_if<std::string>(&step)) {
      here = &here->edit(*key);
    } else {
      const std::size_t index = std::get<std::size_t>(step);
      Value::Items& items = here->edit_items();
      if (index >= items.size()) items.resize(index + 1);
      here = &items[index];
    }
  }
  return *here;
}

bool Path::erase_in(Value& root) const {
  if (steps_.empty() || find_in(root) == nullptr) return false;
  Path parent = *this;
  parent.steps_.pop_back();
  Value& holder = parent.edit_in(root);
  if (const auto* key = std::get_if<std::string>(&steps_.back())) return holder.erase(*key);
  Value::Items& items = holder.edit_items();
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(std::get<std::size_t>(steps_.back())));
  return true;
}

std::string child_path(std::string_view parent, std::string_view key) {
  std::string text(parent);
  if (is_bare_key(key)) return text.append(parent.empty() ? "" : ".").append(key);
  text += "[\"";
  for (const char letter : key) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += letter;
  }
  return text + "\"]";
}

std::string child_path(std::string_view parent, std::size_t index) { return fmt::format("{}[{}]", parent, index); }

bool path_within(std::string_view path, std::string_view ancestor) {
  if (!path.starts_with(ancestor)) return false;
  return ancestor.empty() || path.size() == ancestor.size() || path[ancestor.size()] == '.' ||
         path[ancestor.size()] == '[';
}

}  // namespace graft
