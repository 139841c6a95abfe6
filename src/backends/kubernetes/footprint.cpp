#include "backends/kubernetes/footprint.h"

#include <algorithm>
#include <functional>
#include <set>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/text.h"

namespace graft::kubernetes {
namespace {

std::string brief_digest(const std::string& text) {
  constexpr std::size_t digits = 10;
  return sha256_hex(text).substr(0, digits);
}

std::string digest_of_field(const Field& field) { return brief_digest(join(field, "\n")); }
std::string digest_of_item(const Value& item) { return brief_digest(to_json(item)); }

// The items of a map that is one value, such as a selector, are its keys.
Value::Items items_of_whole(const Value& value, const Type& type) {
  if (!value.is_map()) return value.is_list() ? value.items() : Value::Items();
  Value::Items keys;
  for (const Member& member : value.members()) {
    if (!type.fields.contains(member.key)) keys.emplace_back(member.key);
  }
  return keys;
}

const Type& item_type_of(const Value& whole, const Type& type) { return whole.is_map() ? Type::any() : type.item(); }

class Tracer {
 public:
  // Returns the fields below this one.
  Value trace(const Value& declared, const Value& live, const Type& type, const Trail& trail) {
    Value below = Value::map();
    if (!type.merges(declared)) {
      note_items(items_of_whole(declared, type), items_of_whole(live, type), item_type_of(live, type), trail);
    } else if (declared.is_list()) {
      trace_items(below, declared, live, type, trail);
    } else if (!declared.sensitive()) {  // its keys are secrets too
      for (const auto& [key, value] : declared.members())
        below.set("f:" + key, trace(value, live[key], type.member_or_any(key), trail.into(key)));
    }
    return below;
  }

  FieldSet neighbours;
  Value items;

 private:
  void trace_items(Value& below, const Value& declared, const Value& live, const Type& type, const Trail& trail) {
    const Value::Items present = live.is_list() ? live.items() : Value::Items();
    for (std::size_t index = 0; index < declared.size(); ++index) {
      const Value& item = declared.items()[index];
      const std::size_t at = find_item(present, item, type);
      const bool is_repeat = find_item(declared.items(), item, type) != index;
      const bool has_parts = !is_repeat && !type.keys.empty();
      below.set(item_step(item, type), has_parts ? trace(item, at < present.size() ? present[at] : Value(), type.item(),
                                                         trail.into(type, declared.items(), index))
                                                 : Value::map());
    }
    for (std::size_t at = 0; at < present.size(); ++at) {
      if (find_item(declared.items(), present[at], type) == declared.size())
        neighbours.insert(trail.into(type, present, at).field());
    }
  }

  // By their live form, which has the server's defaults.
  void note_items(const Value::Items& declared, const Value::Items& live, const Type& type, const Trail& trail) {
    std::vector<std::string> digests;
    for (std::size_t at = 0; at < live.size(); ++at) {
      const auto is_it = [&](const Value& wanted) { return is_alike(wanted, live[at], type); };
      if ((at < declared.size() && is_it(declared[at])) || std::any_of(declared.begin(), declared.end(), is_it))
        digests.push_back(digest_of_item(live[at]));
    }
    if (!digests.empty()) items.set(digest_of_field(trail.field()), join(digests, " "));
  }
};

// Two states of one item, by their own word: a flag with another value, or a named item that differs in no text.
bool shares_identity(const Value& declared, const Value& live) {
  if (declared.is_string() && live.is_string()) {
    const std::size_t equals = declared.str().find('=');
    return declared.str().starts_with('-') && equals != std::string::npos &&
           live.str().starts_with(declared.str().substr(0, equals + 1));
  }
  return declared["name"].is_string() &&
         std::all_of(declared.members().begin(), declared.members().end(), [&](const Member& member) {
           return !member.value.is_string() || member.value == live[member.key];
         });
}

// Enough to take an unknown item for a declared one that has vanished.
bool could_be_edit_of(const Value& declared, const Value& live, const Type& type) {
  if (!declared.is_map() || !live.is_map()) return declared.kind() == live.kind();
  for (const char* name : {"name", "key"}) {
    if (declared.contains(name) && declared[name] == live[name]) return true;
  }
  return !declared.contains("key") && 2 * count_alike_members(declared, live, type) >= declared.size();
}

}  // namespace

Footprint Footprint::of(const Value& declared, const Value& live, const Type& type) {
  Tracer tracer;
  const Value fields = tracer.trace(declared, live, type, {});
  return {fields.size() == 0 ? "" : to_json(fields), packed_fields(tracer.neighbours), std::move(tracer.items)};
}

bool Footprint::had_items(const Field& whole) const { return items.contains(digest_of_field(whole)); }

bool Footprint::drops_foreign_items(const Difference& difference) const {
  if (!difference.drops_items) return false;
  const Type& type = item_type_of(difference.live, *difference.type);
  const std::vector<std::string> digests = split(items[digest_of_field(difference.field)].str(), ' ');
  const std::set<std::string> known(digests.begin(), digests.end());
  const Value::Items declared = items_of_whole(difference.declared, *difference.type);
  const Value::Items live = items_of_whole(difference.live, *difference.type);

  std::set<std::string> vanished = known;
  Value::Items strangers;
  Value::Items missing = declared;
  for (const Value& item : live) {
    const auto is_it = [&](const Value& wanted) { return is_alike(wanted, item, type); };
    const std::string digest = digest_of_item(item);
    vanished.erase(digest);
    std::erase_if(missing, is_it);
    if (!known.contains(digest) && std::none_of(declared.begin(), declared.end(), is_it)) strangers.push_back(item);
  }
  const auto explain = [&](std::size_t most, const std::function<bool(const Value&, const Value&)>& fits) {
    std::erase_if(strangers, [&](const Value& item) {
      const auto found =
          std::find_if(missing.begin(), missing.end(), [&](const Value& wanted) { return fits(wanted, item); });
      if (most == 0 || found == missing.end()) return false;
      missing.erase(found);
      --most;
      return true;
    });
  };
  const std::size_t before = strangers.size();
  explain(before, shares_identity);
  const std::size_t edits = vanished.size() - std::min(vanished.size(), before - strangers.size());
  explain(edits, [&](const Value& wanted, const Value& item) { return could_be_edit_of(wanted, item, type); });
  return !strangers.empty();
}

}  // namespace graft::kubernetes
