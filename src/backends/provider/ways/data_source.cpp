// By the data source of the type's own name, or of its plural.

#include <algorithm>

#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {
namespace {

// The field that fills an argument. A data source may call the object's name otherwise than its resource does.
std::string field_for_argument(const ResourceType& type, const Field& argument) {
  if (!argument.settable() || argument.kind != Field::Kind::string || argument.name == "id") return {};
  const Field* same = type.root().part(argument.name);
  if (same != nullptr && same->settable()) return argument.name;
  const std::string noun = argument.name.substr(0, argument.name.rfind("_name"));
  const bool is_name = argument.name == "name" || (noun != argument.name && type.name().ends_with("_" + noun));
  return is_name ? own_name_field(type) : "";
}

bool can_be_asked(const ResourceType& type, const Field* source, const Names& declared) {
  return source != nullptr && std::ranges::all_of(source->parts, [&](const Field& argument) {
           return !argument.required || is_among(field_for_argument(type, argument), declared);
         });
}

// Only the key goes in, since an object that differs in anything else is still the one.
Value arguments_for(const Inquiry& inquiry, const Field& source) {
  Value arguments = Value::map();
  for (const Field& argument : source.parts) {
    const std::string field = field_for_argument(inquiry.type(), argument);
    const Value& value = inquiry.query.fields[field];
    const bool is_in_key = !field.empty() && has_part(inquiry.likely.parts(), Path() / field);
    if (value.is_string() && (argument.required || is_in_key)) arguments.set(argument.name, value);
  }
  return arguments;
}

bool has_all_required(const Field& source, const Value& arguments) {
  return std::ranges::all_of(source.parts,
                             [&](const Field& each) { return !each.required || arguments.contains(each.name); });
}

// The name of a member that holds the id or the ARN of an object of this type, in the singular.
bool names_an_id(const ResourceType& type, const std::string& name) {
  const std::size_t cut = name.rfind('_');
  const bool is_its_own = cut == std::string::npos || type.name().ends_with("_" + name.substr(0, cut));
  return is_its_own && is_among(name.substr(cut + 1), {"id", "arn"});
}

// Where a plural data source gives its objects.
struct Listing {
  std::string source;
  std::string list;
  std::string member;  // of each item; empty if the items are the ids
};

std::optional<Listing> listing_in(const ResourceType& type, const std::string& name) {
  const Field* source = type.data_source(name);
  if (source == nullptr) return std::nullopt;
  std::optional<Listing> found;
  const auto consider = [&](Listing listing, const std::string& id_name) {
    if (names_an_id(type, id_name) && (!found || id_name.ends_with("id"))) found = std::move(listing);
  };
  for (const Field& output : source->parts) {
    if (!output.computed || !output.is_sequence()) continue;
    if (output.element().kind == Field::Kind::string)
      consider({name, output.name}, output.name.substr(0, output.name.size() - 1));
    if (output.element().kind != Field::Kind::object) continue;
    for (const Field& member : output.element().parts) consider({name, output.name, member.name}, member.name);
  }
  return found;
}

std::optional<Listing> plural_listing(const ResourceType& type, const Names& declared) {
  const std::string& name = type.name();
  for (const std::string& plural : {name + "s", name + "es", name.substr(0, name.size() - 1) + "ies"}) {
    std::optional<Listing> listing = listing_in(type, plural);
    if (!listing || !can_be_asked(type, type.data_source(plural), declared)) continue;
    // With no name to look for, only a parent's objects are few enough to compare.
    const bool has_parent = std::ranges::any_of(type.data_source(plural)->parts, &Field::required);
    if (has_parent || is_among(own_name_field(type), declared)) return listing;
  }
  return std::nullopt;
}

}  // namespace

bool fits_data_source(const ResourceType& type, const Names& declared) {
  const Field* source = type.data_source(type.name());
  const std::string name = own_name_field(type);
  const auto takes_name = [&](const Field& argument) { return field_for_argument(type, argument) == name; };
  return is_among(name, declared) && can_be_asked(type, source, declared) &&
         std::ranges::any_of(source->parts, takes_name);
}

bool fits_plural_data_source(const ResourceType& type, const Names& declared) {
  return plural_listing(type, declared).has_value();
}

Answer by_data_source(const Inquiry& inquiry) {
  const ResourceType& type = inquiry.type();
  if (inquiry.likely.own_names().empty() || !fits_data_source(type, declared_names(inquiry.query.fields))) return {};
  const Field& source = *type.data_source(type.name());
  const Value arguments = arguments_for(inquiry, source);
  if (!has_all_required(source, arguments)) return {};
  const std::optional<Objects> objects = read_through_data_source(inquiry.reader, inquiry.query.fields, arguments);
  if (!objects) return {};
  const std::string means = names_of(inquiry.likely.own_names());
  return only_match(inquiry, likely_matches(inquiry, *objects), means, Answer::absent(means));
}

Answer by_plural_data_source(const Inquiry& inquiry) {
  const Reader& reader = inquiry.reader;
  const std::optional<Listing> listing = plural_listing(inquiry.type(), declared_names(inquiry.query.fields));
  if (!listing || !inquiry.is_guessed || inquiry.key) return {};
  const Field& source = *inquiry.type().data_source(listing->source);
  const Value arguments = arguments_for(inquiry, source);
  if (!has_all_required(source, arguments)) return {};
  const auto list = [&](const NameParts& wanted) {
    const Value reply = reader.cloud().read_data_source(listing->source, arguments, reader.region(), {});
    const NameParts names = with_role(wanted, NamePart::Role::own_name);
    Names ids;
    for (const Value& item : reply[listing->list].items()) {
      if (!differing_parts(names, {{item}}, Unread::agrees).empty()) continue;
      ids.push_back(listing->member.empty() ? item.str() : item[listing->member].str());
    }
    return read_assigned_ids(reader, inquiry.query.fields, ids);
  };
  return choose_among(inquiry, arguments, true, list).value_or(Answer());
}

}  // namespace graft::provider
