#include "backends/provider/marker.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/text.h"

namespace graft::provider {
namespace {

// Text that does not fit keeps a digest, so that different names stay different.
std::string fitted(const std::string& text, std::size_t longest, std::string_view allowed, bool plain) {
  std::string fit = plain ? lower(text) : text;
  std::replace_if(
      fit.begin(), fit.end(),
      [&](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) == 0 && allowed.find(letter) == std::string_view::npos;
      },
      '-');
  if (fit == text && fit.size() <= longest) return fit;
  constexpr std::size_t digits = 8;
  return fit.substr(0, longest - digits - 1) + "-" + sha256_hex(text).substr(0, digits);
}

StackName as_written(const StackName& stack, bool plain) {
  if (plain) return {fitted(stack.name, 20, "-", true), fitted(stack.space, 16, "-", true)};
  return {fitted(stack.name, 80, "-.", false), stack.space};
}

std::string marker_of(const StackName& stack, const std::string& slot, bool plain) {
  const StackName written = as_written(stack, plain);
  if (!plain) return written.str() + ":" + fitted(slot, 100, "-_./", false);
  return fmt::format("{}_{}_{}", written.space, written.name, fitted(slot, 25, "-_", true));
}

StackName stack_in(const std::string& marker, bool plain) {
  const std::vector<std::string> parts = plain ? split(marker, '_') : split(marker.substr(0, marker.find(':')), '/');
  return parts.size() < 2 ? StackName{join(parts, "")} : StackName{parts[1], parts[0]};
}

}  // namespace

std::vector<std::string> markers_of(const StackName& stack, const std::string& slot, bool plain) {
  std::vector<std::string> markers{marker_of(stack, slot, plain)};
  if (!stack.space.empty()) markers.push_back(marker_of({stack.name}, slot, plain));
  return markers;
}

std::optional<std::string> other_stack_in(const std::string& marker, const StackName& stack, bool plain) {
  const StackName theirs = stack_in(marker, plain);
  const StackName ours = as_written(stack, plain);
  const bool same_space = theirs.space == ours.space || theirs.space.empty() || ours.space.empty();
  if (theirs.name.empty() || (theirs.name == ours.name && same_space)) return std::nullopt;
  return theirs.str();
}

void RunMarkers::add(const std::vector<std::string>& markers) {
  const Lock lock(mutex_);
  markers_.insert(markers.begin(), markers.end());
}

void RunMarkers::add_new_id(const std::string& id) {
  const Lock lock(mutex_);
  if (!id.empty()) new_ids_.insert(id);
}

bool RunMarkers::has_new_id(const std::string& id) const {
  const Lock lock(mutex_);
  return new_ids_.contains(id);
}

bool RunMarkers::has(const std::string& marker) const {
  const Lock lock(mutex_);
  return markers_.contains(marker);
}

}  // namespace graft::provider
