#include <algorithm>

#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {
namespace {

// The declared parts that the data source takes. Nothing if it needs more, or takes no name.
std::optional<Value> arguments_for(const Field& source, const LikelyKey& key) {
  Value arguments = Value::map();
  bool is_named = false;
  for (const NamePart& part : key.parts()) {
    const Field* argument = source.part(part.path.str());
    if (argument == nullptr || !argument->settable() || argument->kind != Field::Kind::string) continue;
    arguments.set(argument->name, part.text());
    is_named = is_named || part.role == NamePart::Role::own_name;
  }
  const auto is_missing = [&](const Field& argument) {
    return argument.required && !arguments.contains(argument.name);
  };
  if (!is_named || std::ranges::any_of(source.parts, is_missing)) return std::nullopt;
  return arguments;
}

}  // namespace

// By the data source of the type's own name, or of its plural.
Answer by_data_source(const Inquiry& inquiry) {
  const ResourceType& type = inquiry.type();
  for (const std::string& name : {type.name(), type.name() + "s"}) {
    const Field* source = type.data_source(name);
    const std::optional<Value> arguments = source == nullptr ? std::nullopt : arguments_for(*source, inquiry.likely);
    if (!arguments || (name != type.name() && source->part("ids") == nullptr)) continue;
    const std::optional<Objects> objects = read_through_data_source(inquiry.reader, name, *arguments);
    if (!objects) continue;
    const std::string means = names_of(inquiry.likely.own_names());
    return only_match(inquiry, likely_matches(inquiry, *objects), means, Answer::absent(means));
  }
  return {};
}

}  // namespace graft::provider
