// By the cloud's own list of the type, for objects whose id it assigns and that the provider cannot list.

#include <algorithm>

#include "backends/provider/api_list.h"
#include "backends/provider/derived.h"
#include "backends/provider/differences.h"
#include "backends/provider/marker.h"
#include "backends/provider/ways/way.h"
#include "core/text.h"
#include "core/workers.h"

namespace graft::provider {
namespace {

class ApiLook {
 public:
  ApiLook(const Inquiry& inquiry, ApiList list)
      : inquiry_(inquiry),
        query_(inquiry.query),
        list_(std::move(list)),
        name_tag_(query_.fields[inquiry.type().tags()]["Name"]),
        is_named_(!inquiry.likely.own_names().empty()),
        key_(list_.key()) {
    // With the region for a key, there is one at most.
    is_keyed_ = std::erase(key_, inquiry.type().provider().region_field) != 0;
    std::erase_if(key_, [&](const std::string& field) { return query_.fields[field].is_null(); });
    is_keyed_ = is_keyed_ || !key_.empty();
  }

  Answer run() const {
    if (!is_named_ && (query_.has_only_key || query_.fields.contains_unknown())) return {};
    Value fields = query_.fields;
    const auto is_declared = [&](const std::string& name) { return !fields[name].is_null(); };
    if (!std::ranges::all_of(list_.arguments(), is_declared)) fields = with_planned_defaults(inquiry_.reader, fields);
    std::vector<ApiList::Item> items;
    try {
      items = list_.fetch(inquiry_.reader, fields);
    } catch (const Failure& failure) {
      if (failure.error().kind != ErrorKind::terminal) throw;
      return Answer::cannot_tell(fmt::format("{} gave no list: {}", list_.name(), failure.error().message));
    }
    std::erase_if(items, [&](const ApiList::Item& item) { return shows_another(item); });
    Objects objects = read(items, fields);
    const Objects own =
        those(objects, [&](const Object& each) { return is_among(each.tags[marker_tag].str(), query_.markers); });
    if (!own.empty()) return only_match(inquiry_, own, "its marker");
    std::erase_if(objects, [&](const Object& each) { return is_anothers(inquiry_, each); });
    if (!is_named_) return among_nameless(objects);
    return one_of(likely_matches(inquiry_, std::move(objects)), names_of(inquiry_.likely.own_names()));
  }

 private:
  static Objects those(Objects objects, const std::function<bool(const Object&)>& is_wanted) {
    std::erase_if(objects, std::not_fn(is_wanted));
    return objects;
  }

  bool is_new(const std::string& id) const { return query_.is_new && query_.is_new(id); }

  // It saves the reads of the other objects, each of which may take several calls.
  bool shows_another(const ApiList::Item& item) const {
    return std::ranges::any_of(item.fields.members(), [&](const Member& shown) {
      const std::string declared = lower(query_.fields[shown.key].str());
      const bool is_in_key = has_part(inquiry_.likely.parts(), Path() / shown.key) ||
                             (!is_named_ && name_tag_.is_null() && is_among(shown.key, key_));
      return is_in_key && !declared.empty() && !shown.value.str().empty() &&
             !same_name(declared, lower(shown.value.str()));
    });
  }

  Objects read(const std::vector<ApiList::Item>& items, const Value& fields) const {
    constexpr std::size_t at_once = 8;
    std::vector<std::optional<Object>> read(items.size());
    parallel_for(items.size(), at_once, [&](std::size_t index) {
      for (const std::string& id : items[index].ids) {
        if (!read[index]) read[index] = read_assigned_id(inquiry_.reader, fields, id);
      }
    });
    Objects objects;
    for (std::size_t index = 0; index < items.size(); ++index) {
      if (std::optional<Object>& object = read[index]) {
        objects.push_back(std::move(*object));
      } else if (!items[index].is_deleted && query_.heeds_weak_keys) {
        fail(ErrorKind::terminal,
             fmt::format("{} lists {}, which may be this {} and cannot be read", list_.name(),
                         items[index].ids.empty() ? "an object" : items[index].ids.front(), inquiry_.type().name()),
             "name the one that is meant with find.id, or set adopt: false to create another");
      }
    }
    return objects;
  }

  Answer one_of(Objects matches, const std::string& means) const {
    if (matches.size() > 1 && !query_.has_only_key && !query_.fields.contains_unknown()) {
      Objects equal = those(matches, [&](const Object& each) { return has_declared_values(inquiry_, each); });
      if (!equal.empty()) matches = std::move(equal);
    }
    // The line is derived, so until it has been tried only the object of a create shows that it lists this type.
    const bool is_tried = has_passed_sweep(inquiry_.type().name());
    return only_match(inquiry_, matches, means,
                      {is_tried ? Answer::Kind::absent : Answer::Kind::probably_absent, means});
  }

  bool differs_in(const Object& object, const std::function<bool(const Difference&)>& counts) const {
    return std::ranges::any_of(find_differences(inquiry_.type(), query_.fields, object.state()),
                               [&](const Difference& each) { return !each.unreadable && counts(each); });
  }

  bool has_key(const Object& object) const {
    const auto counts = [&](const Difference& each) {
      const bool is_respelt = each.live.is_string() && same_name(each.live.str(), each.wanted.str());
      return is_among(each.field.substr(0, each.field.find('.')), key_) && !is_respelt;
    };
    return !differs_in(object, counts) || has_declared_values(inquiry_, object);
  }

  // Sizes, switches and descriptions are what drifts. They do not make it another object.
  bool resembles(const Object& object) const {
    const auto counts = [](const Difference& each) {
      return !each.wanted.is_number() && !each.wanted.is_bool() && !is_among(each.field, {"description", "comment"});
    };
    return !differs_in(object, counts) || has_declared_values(inquiry_, object);
  }

  Answer among_nameless(Objects objects) const {
    // Two resources may declare the same values, and an object with no tags cannot say whose it is.
    std::erase_if(objects, [&](const Object& each) { return is_new(each.state()["id"].str()); });
    if (name_tag_.is_string()) {
      const Objects named = those(objects, [&](const Object& each) { return each.tags["Name"] == name_tag_; });
      const Objects matches = likely_matches(inquiry_, named);
      if (!matches.empty() || !is_keyed_) return one_of(matches, "its Name tag");
      std::erase_if(objects, [&](const Object& each) { return each.tags.contains("Name"); });
    }
    if (is_keyed_) objects = those(objects, [&](const Object& each) { return has_key(each); });
    if (!is_keyed_) objects = those(objects, [&](const Object& each) { return resembles(each); });
    if (!objects.empty() && !query_.heeds_weak_keys) return Answer::cannot_tell(made_beside_any);
    if (is_keyed_) return one_of(objects, key_.empty() ? "its type" : "its " + join(key_, ", "));
    // What a new parent has, such as a gateway's default route table, came with it.
    const auto is_new_parent = [&](const NamePart& part) { return is_new(part.value.str()); };
    if (objects.empty() || std::ranges::any_of(inquiry_.likely.parts(), is_new_parent))
      return one_of({}, "its declared values");
    throw Doubt({ErrorKind::terminal,
                 fmt::format("{} resembles this {}, which has no name to tell whether it is the same", ids_of(objects),
                             inquiry_.type().name()),
                 fmt::format("adopt it with find: {{id: {}}}, or {}set adopt: false to create another",
                             objects.front().id, inquiry_.type().tags().empty() ? "" : "declare a Name tag or ")},
                objects, Absent::suggested_by("by its declared values"));
  }

  const Inquiry& inquiry_;
  const Query& query_;
  const ApiList list_;
  const Value& name_tag_;
  const bool is_named_;
  Names key_;  // the declared fields of the list's key
  bool is_keyed_ = false;
};

}  // namespace

bool fits_api_list(const ResourceType& type, const Names& declared) {
  const auto may_have_value = [&](const std::string& name) {
    const Field* field = type.root().part(name);
    return is_among(name, declared) || (field != nullptr && field->optional);
  };
  const std::optional<ApiList> list = ApiList::of(type.name());
  return list && std::ranges::all_of(list->arguments(), may_have_value);
}

Answer by_api_list(const Inquiry& inquiry) {
  std::optional<ApiList> list =
      inquiry.is_guessed && !inquiry.key && !inquiry.pattern ? ApiList::of(inquiry.type().name()) : std::nullopt;
  return list ? ApiLook(inquiry, std::move(*list)).run() : Answer();
}

}  // namespace graft::provider
