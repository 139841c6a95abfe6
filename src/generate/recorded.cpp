#include "generate/recorded.h"

#include "backends/provider/differences.h"
#include "backends/provider/entries.h"
#include "backends/provider/meaning.h"
#include "backends/provider/typing.h"
#include "generate/drafting.h"

namespace graft::generate {
namespace {

using provider::ResourceType;

// An older provider's state may hold fields that are gone, and the flat format holds only strings.
Value in_todays_schema(const ResourceType& type, const Value& values) {
  Diagnostics ignored;
  return provider::with_types(values, type.root(), type.name(), provider::Secrets::anywhere, ignored);
}

void copy_marks(Value& live, const Value& recorded, const Scrubber& passwords) {
  const bool is_reordered = live.is_list() && recorded.contains_sensitive() && live.size() != recorded.size();
  if (recorded.sensitive() || is_reordered || passwords.scrub(live.str()) != live.str()) {
    live.mark_sensitive();
  } else if (live.is_map()) {
    for (Member& member : live.edit_members()) copy_marks(member.value, recorded[member.key], passwords);
  } else if (live.is_list()) {
    // The items may have moved, so each is secret wherever any recorded one is.
    for (Value& item : live.edit_items()) {
      copy_marks(item, {}, passwords);
      if (!recorded.is_list() || !recorded.contains_sensitive()) continue;
      for (const Value& each : recorded.items()) copy_marks(item, each, passwords);
    }
  }
}

// Entry by entry, since a foreign peer joins the rule that has its ports.
Value shared_entries(const ResourceType& type, const provider::Object& object, const std::string& field,
                     const Value& recorded) {
  const Value live = provider::live_entries(type, object, {});
  provider::DeclaredEntries shared;
  Diagnostics ignored;
  ignored.attempt({}, [&] { shared = provider::declared_entries(type, Value::map({{field, recorded}}), {}); });
  std::erase_if(shared.known.edit_members(), [&](const Member& entry) { return !live.contains(entry.key); });
  for (Member& entry : shared.known.edit_members()) entry.value = live[entry.key];
  return provider::with_entries(type, {}, shared)[field];
}

}  // namespace

Value as_recorded(const ResourceType& type, const provider::Object& object, const Value& recorded,
                  const Scrubber& passwords) {
  Value state = declarable_state(type, object);
  const Value typed = in_todays_schema(type, recorded);
  for (const Member& field : typed.members()) {
    if (type.is_option(field.key) && field.key != "timeouts") state.set(field.key, field.value);
    const bool is_unread = type.root().part(field.key)->required && state[field.key].is_null();
    if (is_unread || provider::is_among(field.key, type.entry().unreadable)) state.set(field.key, field.value);
  }
  for (const provider::Collection& collection : type.entry().collections) {
    const std::string& name = collection.name;
    if (provider::same_or_blank(provider::canonical(type, recorded)[name], object.meaning[name])) continue;
    state.set(name, shared_entries(type, object, name, typed[name]));
  }
  Value marks = recorded;
  if (!type.tags().empty()) {
    const Value tags = type.tags_in(recorded);
    std::erase_if(state.edit(type.tags()).edit_members(), [&](const Member& tag) { return !tags.contains(tag.key); });
    marks.set(type.tags(), tags);
  }
  copy_marks(state, marks, passwords);
  return state;
}

Names drifted_fields(const ResourceType& type, const Value& fields, const Value& recorded) {
  Names paths;
  const Value then = in_todays_schema(type, recorded);
  for (const provider::Difference& difference : find_differences(type, in_todays_schema(type, fields), then)) {
    if (!difference.unreadable && !difference.live.is_null()) paths.push_back(difference.path.str());
  }
  const Value tags = type.tags_in(recorded);
  for (const Member& tag : fields[type.tags()].members()) {
    if (tags[tag.key] != tag.value) paths.push_back(child_path(type.tags(), tag.key));
  }
  return paths;
}

std::string configuration_address(std::string_view address) {
  std::string plain;
  bool in_key = false;
  bool in_string = false;
  for (std::size_t at = 0; at < address.size(); ++at) {
    const char letter = address[at];
    if (in_string) {
      if (letter == '\\') ++at;
      in_string = letter != '"';
    } else if (in_key) {
      in_string = letter == '"';
      in_key = letter != ']';
    } else if (letter == '[') {
      in_key = true;
    } else {
      plain += letter;
    }
  }
  return plain;
}

}  // namespace graft::generate
