#include "generate/listing.h"

#include <fnmatch.h>

#include <algorithm>

#include "backends/provider/pattern.h"
#include "core/json_writer.h"
#include "core/workers.h"
#include "generate/drafting.h"
#include "generate/hints.h"

namespace graft::generate {
namespace {

using provider::Object;
using provider::Objects;
using provider::Reader;
using provider::ResourceType;

bool lists_by_tags(const ResourceType& type) {
  return type.can_be_found_by_tags() && (!type.entry().tagged.empty() || !type.entry().arn_type.empty());
}

bool has_plain_list_call(const Reader& reader) {
  const auto* call = reader.cloud().client().schema().find(plugin::ProviderSchema::Section::list, reader.type().name());
  return call != nullptr && std::none_of(call->root.parts.begin(), call->root.parts.end(),
                                         [](const provider::Field& argument) { return argument.required; });
}

// What a list call gives may be incomplete, so only its ids are used.
Objects by_list_call(const Reader& reader) {
  Value::Items ids;
  for (const Object& object : reader.listed({})) ids.emplace_back(object.id);
  return reader.by_ids(ids);
}

// The cloud makes some objects by itself, and nobody declares them.
void drop_skipped(Objects& objects, const Value& skip, const Value& parent) {
  const Value scope = Value::map({{"parent", parent}});
  const auto holds = [&](const Member& condition, const Object& object) {
    const Value* found = Path::parse(condition.key).find_in(object.state());
    const std::string text = found == nullptr ? "" : found->is_string() ? found->str() : to_json(*found);
    const Value::Items globs = condition.value.is_list() ? condition.value.items() : Value::Items{condition.value};
    return std::any_of(globs.begin(), globs.end(), [&](const Value& glob) {
      return ::fnmatch(provider::fill_text(glob.as_text(), scope).c_str(), text.c_str(), 0) == 0;
    });
  };
  std::erase_if(objects, [&](const Object& object) {
    return skip.size() != 0 && std::all_of(skip.members().begin(), skip.members().end(),
                                           [&](const Member& condition) { return holds(condition, object); });
  });
}

}  // namespace

void Listing::check(const std::string& type) {
  const ResourceType known = clouds_.type(type);
  const Hints& hints = hints_for(type);
  if (known.provider().ledger_only) {
    fail(ErrorKind::input, fmt::format("{} lives only in a ledger, so there is nothing to list", type));
  }
  if (!hints.instead.empty()) fail(ErrorKind::input, type + " cannot be listed", "use " + hints.instead);
  if (!hints.parent.type.empty()) return check(hints.parent.type);
  if (tags_.size() != 0 && known.tags().empty()) {
    fail(ErrorKind::input, fmt::format("{} has no tags, so --tag cannot choose among its objects", type),
         "generate it by itself, without --tag");
  }
  if (!hints.list.empty()) return;
  if (tags_.size() != 0 && lists_by_tags(known)) return;
  if (has_plain_list_call(clouds_.reader(type))) return;
  fail(ErrorKind::input,
       fmt::format("{} {}", type, lists_by_tags(known) ? "can be listed only by its tags" : "cannot be listed"),
       lists_by_tags(known) ? "give --tag KEY=VALUE" : "use --from-state, or declare it by its name or with find.id");
}

Objects Listing::wholes(const Reader& reader) const {
  const Hints& hints = hints_for(reader.type().name());
  Objects objects;
  if (!hints.list.empty()) {
    objects = reader.by_search(hints.list, reader.scope(Value::map({{"@tags", tags_.size() == 0 ? Value() : tags_}})));
  } else {
    objects = has_plain_list_call(reader) ? by_list_call(reader) : reader.by_tags(tags_);
  }
  std::erase_if(objects, [&](const Object& object) { return !provider::has_tags(object, tags_); });
  drop_skipped(objects, hints.skip, {});
  return objects;
}

Objects Listing::parts(const Reader& reader) {
  const Hints& hints = hints_for(reader.type().name());
  const Objects& parents = objects_of(hints.parent.type);
  std::vector<Objects> found(parents.size());
  parallel_for(parents.size(), objects_at_once, [&](std::size_t index) {
    const Object& parent = parents[index];
    found[index] =
        hints.list.empty() ? reader.by_ids({parent.id}) : reader.by_search(hints.list, reader.scope(parent.state()));
    drop_skipped(found[index], hints.skip, parent.state());
  });
  Objects objects;
  for (const Objects& some : found) objects.insert(objects.end(), some.begin(), some.end());
  return objects;
}

const Objects& Listing::objects_of(const std::string& type) {
  if (const auto known = listed_.find(type); known != listed_.end()) return known->second;
  const Reader reader = clouds_.reader(type);
  const Hints& hints = hints_for(type);
  std::map<std::string, Object> by_id;
  for (Object& object : hints.parent.type.empty() ? wholes(reader) : parts(reader)) {
    by_id.emplace(object.id, std::move(object));
  }
  Objects& objects = listed_[type];
  for (auto& entry : by_id) objects.push_back(std::move(entry.second));
  return objects;
}

}  // namespace graft::generate
