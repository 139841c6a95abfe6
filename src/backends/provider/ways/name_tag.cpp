#include <algorithm>

#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {
namespace {

// The arguments with which the type's data source looks for a Name tag; null if it has none.
Value tag_arguments(const Field& source, const std::string& name) {
  if (std::ranges::any_of(source.parts, &Field::required)) return {};
  const Field* filter = source.part("filter");
  if (filter != nullptr && filter->is_sequence() && filter->element().part("name") != nullptr &&
      filter->element().part("values") != nullptr) {
    return Value::map({{"filter", Value::list({Value::map({{"name", "tag:Name"}, {"values", Value::list({name})}})})}});
  }
  return {};
}

// Where a data source for one would only say that several match, this one names them.
std::optional<Objects> through_plural_data_source(const Inquiry& inquiry, const std::string& name) {
  const Reader& reader = inquiry.reader;
  const std::string plural = inquiry.type().name() + "s";
  const Field* source = inquiry.type().data_source(plural);
  const Value arguments = source == nullptr || source->part("ids") == nullptr ? Value() : tag_arguments(*source, name);
  std::optional<Objects> objects;
  if (arguments.is_null()) return objects;
  is_understood([&] {
    const Value reply = reader.cloud().read_data_source(plural, arguments, reader.region(), {});
    objects = read_assigned_ids(reader, inquiry.query.fields, read_names(reply["ids"]));
  });
  return objects;
}

}  // namespace

bool fits_name_tag(const ResourceType& type) {
  const Field* source = type.data_source(type.name());
  return type.can_be_found_by_tags() ||
         (!type.tags().empty() && source != nullptr && !tag_arguments(*source, "").is_null());
}

Answer by_name_tag(const Inquiry& inquiry) {
  const ResourceType& type = inquiry.type();
  const std::string& name = inquiry.query.fields[type.tags()]["Name"].str();
  if (!inquiry.is_guessed || inquiry.key || name.empty()) return {};
  const Value tags = Value::map({{"Name", name}});
  std::optional<Objects> objects = through_plural_data_source(inquiry, name);
  const Field* source = type.data_source(type.name());
  if (const Value arguments = source == nullptr ? Value() : tag_arguments(*source, name);
      !objects && !arguments.is_null()) {
    objects = read_through_data_source(inquiry.reader, inquiry.query.fields, arguments);
  }
  if (!objects && !type.can_be_found_by_tags()) return {};
  if (!objects) objects = inquiry.reader.by_tags(tags);
  std::erase_if(*objects, [&](const Object& object) { return !has_tags(object, tags); });
  return only_match(inquiry, likely_matches(inquiry, *objects), "its Name tag",
                    Answer::cannot_tell("a search for its Name tag may miss objects"));
}

}  // namespace graft::provider
