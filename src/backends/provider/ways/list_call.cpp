#include <algorithm>

#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {

// A list may leave objects out, so only a parent's list counts as a look.
Answer by_list_call(const Inquiry& inquiry) {
  const Reader& reader = inquiry.reader;
  const Field* call = inquiry.type().list_call();
  if (call == nullptr || inquiry.key) return {};
  const LikelyKey& key = inquiry.likely;
  NameParts parts = key.parts();
  if (key.own_names().empty()) parts.insert(parts.end(), key.changeable().begin(), key.changeable().end());
  const auto is_unknown = [](const NamePart& part) { return part.value.is_unknown(); };
  if ((key.own_names().empty() && parts.size() < 2) || std::ranges::any_of(parts, is_unknown)) return {};

  const Value declared = fields_of(parts);
  Value arguments = Value::map();
  for (const Field& argument : call->parts) {
    if (!argument.required) continue;
    if (!declared[argument.name].is_string()) return {};
    arguments.set(argument.name, declared[argument.name]);
  }
  Objects objects;
  const bool understood = is_understood([&] {
    for (const Object& listed : reader.listed(arguments)) {
      if (!differing_parts(parts, listed, Unread::agrees).empty()) continue;
      // What a list gives may be incomplete.
      std::optional<Object> object = reader.by_stub(listed.instance, {});
      if (object && differing_parts(parts, *object, Unread::agrees).empty()) objects.push_back(std::move(*object));
    }
  });
  if (!understood) return {};
  const std::string means = names_of(key.own_names().empty() ? parts : key.own_names());
  return only_match(inquiry, likely_matches(inquiry, objects), means,
                    arguments.size() != 0 ? Answer::absent(means)
                                          : Answer::cannot_tell("the list of its type may leave objects out"));
}

}  // namespace graft::provider
