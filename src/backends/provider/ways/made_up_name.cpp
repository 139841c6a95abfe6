// By the names in the cloud's list of the type, where a create would make the name up.

#include <algorithm>
#include <set>

#include "backends/provider/api_list.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {
namespace {

bool is_in_a_key(const Inquiry& inquiry, const std::string& field) {
  return std::ranges::any_of(weak_keys(inquiry),
                             [&](const NaturalKey& key) { return is_among(field, key.rule().fields); });
}

std::set<std::string> listed_names(const Inquiry& inquiry, const ApiList& list) {
  Value fields = inquiry.query.fields;
  const auto is_declared = [&](const std::string& name) { return !fields[name].is_null(); };
  if (!std::ranges::all_of(list.arguments(), is_declared)) fields = with_planned_defaults(inquiry.reader, fields);
  std::set<std::string> names;
  for (const std::string& name : inquiry.pattern->names_in(list.text(inquiry.reader, fields))) names.insert(name);
  return names;
}

}  // namespace

bool can_list_names(const Inquiry& inquiry) {
  const std::optional<ApiList> list = inquiry.pattern ? ApiList::for_names(inquiry.type().name()) : std::nullopt;
  return !list || std::ranges::none_of(list->arguments(), [&](const std::string& field) {
    return inquiry.query.fields[field].is_unknown();
  });
}

Answer by_made_up_name(const Inquiry& inquiry) {
  const std::optional<NamePattern>& pattern = inquiry.pattern;
  const std::optional<ApiList> list = pattern ? ApiList::for_names(inquiry.type().name()) : std::nullopt;
  if (!list || inquiry.query.find.contains("tags") || is_in_a_key(inquiry, pattern->prefix_field)) return {};
  if (!inquiry.query.heeds_weak_keys) return Answer::cannot_tell(made_beside_any);
  std::set<std::string> names;
  try {
    names = listed_names(inquiry, *list);
  } catch (const Failure& failure) {
    if (failure.error().kind != ErrorKind::terminal) throw;
    return Answer::cannot_tell(fmt::format("{} gave no list: {}", list->name(), failure.error().message));
  }
  Query named{.fields = inquiry.query.fields, .heeds_weak_keys = false};
  named.fields.erase(pattern->prefix_field);
  Objects matches;
  for (const std::string& name : names) {
    named.fields.set(pattern->field, name);
    std::optional<Object> object = look_for(inquiry.reader, named).object;
    const bool is_new = object && inquiry.query.is_new && inquiry.query.is_new(object->state()["id"].str());
    if (object && !is_new) matches.push_back(std::move(*object));
  }
  const std::string means =
      pattern->prefix_field.empty() ? "the form of its " + pattern->field : "its " + pattern->prefix_field;
  return among_weak_matches(inquiry, std::move(matches), {Answer::Kind::probably_absent, means}, means);
}

}  // namespace graft::provider
