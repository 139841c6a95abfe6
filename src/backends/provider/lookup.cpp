#include "backends/provider/lookup.h"

#include <algorithm>

#include "backends/provider/marker.h"
#include "backends/provider/natural_key.h"
#include "backends/provider/stock.h"
#include "core/text.h"

namespace graft::provider {
namespace {

using Outcome = Finding::Outcome;

constexpr std::size_t most_listed = 20;

template <typename Test>
Objects those_that(const Objects& objects, const Test& test) {
  Objects kept;
  std::copy_if(objects.begin(), objects.end(), std::back_inserter(kept), test);
  return kept;
}

std::string ids_of(const Objects& objects) {
  Names ids;
  for (const Object& object : objects) ids.push_back(object.id);
  std::sort(ids.begin(), ids.end());
  return join_some(ids, most_listed);
}

// "name", or for aws_docdb_cluster, "cluster_identifier".
bool names_object(const std::string& field, const std::string& type) {
  const std::size_t cut = field.rfind('_');
  if (cut == std::string::npos) return field == "name" || field == "identifier";
  return is_among(field.substr(cut + 1), {"name", "identifier", "id"}) && type.ends_with("_" + field.substr(0, cut));
}

class Lookup {
 public:
  Lookup(const Reader& reader, const Query& query)
      : reader_(reader), type_(reader.type()), query_(query), key_(NaturalKey::of(type_, query.fields)) {}

  Finding run() {
    if (query_.find.contains_unknown() || query_.fields[type_.provider().region_field].is_unknown()) {
      return {Outcome::not_known_yet};
    }
    if (query_.find.contains("id")) return by_given_id(query_.find["id"].str());
    const bool by_tags = query_.find.contains("tags");
    if (by_tags) {
      if (Finding finding = by_given_tags(); finding.object) return finding;
    }
    if (key_ && !key_->is_known()) return {Outcome::not_known_yet};

    std::optional<NaturalKey> weak;
    for (const NaturalKey& key : NaturalKey::all_of(type_, query_.fields)) {
      // Tags that were given to find it by outrank a key that the cloud does not keep unique.
      if (!key.is_known() || (by_tags && (key.has_tags() || key.rule().weak))) continue;
      if (key.rule().weak) {
        weak = key;
      } else if (Finding finding = only(by_key(key), key.names()); finding.object) {
        return finding;
      }
    }
    const bool uses_marker = !query_.markers.empty() && is_sought_by_marker(type_, key_);
    if (uses_marker) {
      if (Finding finding = only(by_marker(), "its marker"); finding.object) return finding;
      if (Finding finding = by_traces(weak); finding.object) return finding;
      if (Finding finding = by_likely_name(); finding.object) return finding;
    }
    if (weak && query_.heeds_weak_keys) return by_weak_key(*weak);
    return {.outcome = key_ || by_tags || uses_marker ? Outcome::absent : Outcome::cannot_be_looked_for,
            .absent = key_ && !weak ? Absent::shown_by("by " + key_->names())
                                    : Absent::not_looked_for("it declares no key that graft can look for")};
  }

 private:
  Finding only(const Objects& matches, const std::string& means) const {
    if (matches.empty()) return {};
    if (matches.size() == 1) return {Outcome::found, matches.front(), "by " + means};
    fail(ErrorKind::terminal,
         fmt::format("{} objects of type {} match {}: {}", matches.size(), type_.name(), means, ids_of(matches)),
         "name the right one with find.id");
  }

  Finding by_weak_key(const NaturalKey& key) const {
    Objects matches = by_key(key);
    // The search by marker may lag this one.
    const auto is_own = [&](const Object& object) { return is_among(object.tags[marker_tag].str(), query_.markers); };
    if (Finding finding = only(those_that(matches, is_own), "its marker"); finding.object) return finding;
    if (query_.is_another) std::erase_if(matches, query_.is_another);
    if (matches.empty()) return {};
    const auto has_name_tag = [](const Key& each) { return is_among("tags.Name", each.fields); };
    fail(ErrorKind::terminal,
         fmt::format("{} matches {}, which is too little to tell whether it is this {}", ids_of(matches), key.names(),
                     type_.name()),
         fmt::format("adopt it with find: {{id: {}}}, or {}set adopt: false to create another", matches.front().id,
                     std::ranges::any_of(type_.entry().keys, has_name_tag) ? "declare a Name tag or " : ""));
  }

  // They only stand in for a key that is missing or too weak, and a weak one still has to match.
  Finding by_traces(const std::optional<NaturalKey>& weak) const {
    const Value& traces = query_.traces;
    if (traces.is_null() || traces.contains_unknown() || (key_ && !key_->rule().weak)) return {};
    Objects matches = weak ? by_key(*weak) : reader_.by_tags(traces["tags"]);
    std::erase_if(matches, [&](const Object& object) {
      const auto differs = [&](const Member& tag) {
        return object.tags.contains(tag.key) && object.tags[tag.key] != tag.value;
      };
      return !has_tags(object, traces["tags"]) || std::ranges::any_of(traces["optional"].members(), differs) ||
             (query_.is_another && query_.is_another(object));
    });
    Names keys;
    for (const Member& tag : traces["tags"].members()) keys.push_back(tag.key);
    return only(matches, "the tags " + join(keys, " and "));
  }

  // Most types outside the catalog import by their name. Some clouds answer a create of a name that is taken with the
  // object that has it, which would then count as graft's own.
  Finding by_likely_name() const {
    if (key_ || type_.catalogued()) return {};
    for (const Member& field : query_.fields.members()) {
      if (field.value.str().empty() || !names_object(field.key, type_.name())) continue;
      try {
        std::optional<Object> object = reader_.by_id(field.value.str());
        if (object && object->state()[field.key] == field.value) {
          return {Outcome::found, std::move(object), "by its " + field.key};
        }
      } catch (const Failure& failure) {
        if (failure.error().kind != ErrorKind::terminal) throw;
      }
    }
    return {};
  }

  Finding by_given_id(const std::string& id) const {
    std::optional<Object> object;
    if (query_.stock != nullptr) {
      const Objects listed = those_that(query_.stock->listed(), [&](const Object& each) { return each.id == id; });
      if (!listed.empty()) object = listed.front();
    }
    if (!object) object = reader_.by_id(id);
    if (object) return {Outcome::found, std::move(object), "by find.id"};
    fail(ErrorKind::terminal, fmt::format("find.id names {} {}, which does not exist", type_.name(), id),
         "correct it, or remove `find` to have the object created");
  }

  Finding by_given_tags() const {
    Objects tagged = reader_.by_tags(query_.find["tags"]);
    if (tagged.size() > 1 && key_ && key_->is_known() && !key_->rule().weak) {
      const NaturalKey key = key_->completed(reader_);
      Objects keyed = those_that(tagged, [&](const Object& object) { return key.matches(object); });
      if (!keyed.empty() || !key.has_tags()) tagged = std::move(keyed);
    }
    return only(tagged, "find.tags");
  }

  Objects by_key(const NaturalKey& declared) const {
    const NaturalKey key = declared.completed(reader_);
    const auto matches = [&](const Object& object) { return key.matches(object); };
    if (query_.stock == nullptr) return those_that(key.candidates(reader_), matches);
    // Under a key that the cloud keeps unique, one match is all there is.
    const Objects listed = key.has_tags() || key.rule().weak ? Objects() : those_that(query_.stock->listed(), matches);
    return listed.empty() ? those_that(query_.stock->all(), matches) : listed;
  }

  Objects by_marker() const {
    for (const std::string& marker : query_.markers) {
      const Value tags = Value::map({{std::string(marker_tag), marker}});
      const auto is_tagged = [&](const Object& object) { return has_tags(object, tags); };
      Objects found = query_.stock == nullptr ? marked_with(reader_, query_.fields, tags)
                                              : those_that(query_.stock->all(), is_tagged);
      if (!found.empty()) return found;
    }
    return {};
  }

  const Reader& reader_;
  const ResourceType& type_;
  const Query& query_;
  std::optional<NaturalKey> key_;
};

}  // namespace

Finding look_for(const Reader& reader, const Query& query) { return Lookup(reader, query).run(); }

bool can_be_looked_for(const ResourceType& type, const Value& fields, const Value& find) {
  return find.size() != 0 || find.is_unknown() || NaturalKey::of(type, fields) || type.can_be_found_by_tags();
}

Reader reader_for(Cloud& cloud, const std::string& type, const Value& fields) {
  ResourceType resource = cloud.type(type);
  const std::string& region = fields[resource.provider().region_field].str();
  return {cloud, std::move(resource), region};
}

}  // namespace graft::provider
