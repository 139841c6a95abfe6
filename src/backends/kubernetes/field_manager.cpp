#include "backends/kubernetes/field_manager.h"

#include <algorithm>

#include "core/encoding.h"

namespace graft::kubernetes {
namespace {

constexpr std::string_view manager_prefix = "graft:";
constexpr std::size_t longest_manager = 128;  // the API server's limit
constexpr std::size_t digest_digits = 12;
constexpr std::size_t room_for_slot = digest_digits + 2;

// The text itself if it fits and is plain; else its beginning and a digest.
std::string fitted(std::string_view text, std::size_t room, char separator) {
  const auto is_odd = [&](char letter) { return letter < ' ' || letter > '~' || letter == separator; };
  const auto plain = static_cast<std::size_t>(std::find_if(text.begin(), text.end(), is_odd) - text.begin());
  if (plain == text.size() && plain <= room) return std::string(text);
  const std::string_view start = text.substr(0, std::min(plain, room - digest_digits - 1));
  return std::string(start) + "~" + sha256_hex(text).substr(0, digest_digits);
}

std::string stack_part(const StackName& stack) {
  const std::string start =
      std::string(manager_prefix) + (stack.space.empty() ? "" : fitted(stack.space, 63, ':') + "/");
  return start + fitted(stack.name, longest_manager - room_for_slot - start.size(), ':') + ":";
}

std::string manager_name(const StackName& stack, std::string_view slot) {
  const std::string start = stack_part(stack);
  return start + fitted(slot, longest_manager - start.size(), '\0');
}

}  // namespace

FieldManager::FieldManager(const Subject& subject)
    : stack_(subject.stack), slot_(subject.slot), name_(manager_name(stack_, slot_)) {
  if (!subject.record) return;
  for (const std::string& earlier : subject.record->predecessors) {
    const std::size_t colon = earlier.find(':');
    inherited_.push_back(manager_name(StackName::parse(earlier.substr(0, colon)), earlier.substr(colon + 1)));
  }
}

std::optional<StackName> FieldManager::stack_of(std::string_view manager) {
  if (!manager.starts_with(manager_prefix)) return std::nullopt;
  manager.remove_prefix(manager_prefix.size());
  return StackName::parse(std::string(manager.substr(0, manager.find(':'))));
}

// This stack, as it would be named with the manager's namespace.
std::optional<StackName> FieldManager::alias_in(std::string_view manager) const {
  const std::optional<StackName> other = stack_of(manager);
  if (!other || (other->space != stack_.space && !other->space.empty() && !stack_.space.empty())) return std::nullopt;
  return StackName{stack_.name, other->space};
}

bool FieldManager::is_same_resource(std::string_view manager) const {
  if (manager == name_ || std::ranges::count(inherited_, manager) != 0) return true;
  const std::optional<StackName> alias = alias_in(manager);
  return alias && manager == manager_name(*alias, slot_);
}

bool FieldManager::is_same_stack(std::string_view manager) const {
  if (is_same_resource(manager)) return true;
  const std::optional<StackName> alias = alias_in(manager);
  return alias && manager.starts_with(stack_part(*alias));
}

}  // namespace graft::kubernetes
