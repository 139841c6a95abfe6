#include "core/secrets.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/path.h"
#include "core/text.h"

namespace graft {

Value masked(const Value& value) {
  if (value.is_unknown()) return unknown_mask;
  if (value.sensitive() && !value.is_null()) return sensitive_mask;
  Value shown = value;
  if (value.is_list()) {
    for (Value& item : shown.edit_items()) item = masked(item);
  } else if (value.is_map()) {
    for (Member& member : shown.edit_members()) member.value = masked(member.value);
  }
  return shown;
}

std::string_view shown_key(const Value& map, const Member& member) {
  return map.sensitive() ? sensitive_mask : member.key;
}

std::string shown_path(const std::string& path, const Value& root) {
  std::string walked;
  for (const Value* part = &root; part != nullptr && walked != path;) {
    if (part->sensitive() && (part->is_map() || part->is_string()))
      return fmt::format("{}{}{}", walked, walked.empty() ? "" : ".", sensitive_mask);
    const Value& parent = *std::exchange(part, nullptr);
    for (std::size_t index = 0; index < parent.size() && part == nullptr; ++index) {
      const Value& child = parent.is_map() ? parent.members()[index].value : parent.items()[index];
      if (!child.is_map() && !child.is_list() && !child.sensitive()) continue;
      std::string step = parent.is_map() ? child_path(walked, parent.members()[index].key) : child_path(walked, index);
      if (!path_within(path, step)) continue;
      walked = std::move(step);
      part = &child;
    }
  }
  return path;
}

void Scrubber::learn(const Value& value) {
  if (value.is_list()) {
    for (const Value& item : value.items()) learn(item);
  } else if (value.is_map()) {
    for (const Member& member : value.members()) learn(member.value);
  } else if (value.sensitive() && (value.is_string() || value.is_number())) {
    const std::string text = value.is_string() ? value.str() : to_json(value);
    for (const std::string& form : {text, base64_decode(text).value_or("")}) {
      // Masking a shorter text would garble every message, and the gaps would give it away.
      constexpr std::size_t shortest_secret = 4;
      if (form.size() < shortest_secret) continue;
      const std::string quoted = to_json(form);
      secrets_.insert(secrets_.end(), {form, base64_encode(form), quoted.substr(1, quoted.size() - 2)});
      // Messages are put on one line, or cut at the end of the first. A short line is likely to be only syntax.
      for (const std::string& line : split(form, '\n')) {
        if (line != form && trim(line).size() >= 2 * shortest_secret) secrets_.emplace_back(trim(line));
      }
    }
  }
}

std::string Scrubber::scrub(std::string_view text) const {
  // Marking before replacing hides secrets that overlap, or that hold one another.
  std::vector<bool> hidden(text.size());
  for (const std::string& secret : secrets_) {
    for (std::size_t at = text.find(secret); at != std::string_view::npos; at = text.find(secret, at + 1)) {
      std::fill_n(hidden.begin() + static_cast<std::ptrdiff_t>(at), secret.size(), true);
    }
  }
  std::string clean;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!hidden[at]) {
      clean += text[at];
    } else if (at == 0 || !hidden[at - 1]) {
      clean += sensitive_mask;
    }
  }
  return clean;
}

}  // namespace graft
