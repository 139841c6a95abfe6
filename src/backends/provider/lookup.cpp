#include "backends/provider/lookup.h"

#include <algorithm>
#include <array>

#include "backends/provider/api_list.h"
#include "backends/provider/derived.h"
#include "backends/provider/proof.h"
#include "backends/provider/ways/way.h"

namespace graft::provider {
namespace {

using Outcome = Finding::Outcome;

struct Way {
  enum class Needs {
    nothing,
    key,         // the natural key to be known, if there is one
    likely_key,  // a known likely key, and no absence shown by an earlier way
    open_case,   // a known likely key, and no name by which an earlier way has probably shown an absence
    doubt,       // both
  };

  Answer (*look)(const Inquiry&);
  Needs needs;
  bool proves;  // what it finds does not rest on anything that graft's own create would write
};

// Names that the cloud keeps unique come first, then the marker, and then what several objects may share.
constexpr std::array ways{
    Way{by_given_id, Way::Needs::nothing, false},
    Way{by_given_tags, Way::Needs::nothing, false},
    Way{by_natural_key, Way::Needs::key, true},
    Way{by_members, Way::Needs::key, true},
    Way{by_default_identity, Way::Needs::likely_key, true},
    Way{by_derived_id, Way::Needs::likely_key, true},
    Way{by_composed_id, Way::Needs::likely_key, true},
    Way{by_declared_state, Way::Needs::open_case, true},
    Way{by_marker, Way::Needs::key, false},
    Way{by_traces, Way::Needs::key, false},
    Way{by_data_source, Way::Needs::key, true},
    Way{by_plural_data_source, Way::Needs::likely_key, true},
    Way{by_list_call, Way::Needs::key, true},
    Way{by_api_list, Way::Needs::doubt, true},
    Way{by_name_tag, Way::Needs::open_case, false},
    Way{by_tag_index, Way::Needs::open_case, false},
    Way{by_made_up_name, Way::Needs::key, false},
    Way{by_weak_key, Way::Needs::key, true},
};

bool has_general_ways(const ResourceType& type, const std::optional<NaturalKey>& key) {
  if (type.catalogued() || type.is_always_new() || type.returns_existing() || !type.entry().members.empty())
    return false;
  return !key || (key->is_identity() && !type.provider().whole_identities);
}

NameParts scopes_beyond(const NaturalKey& key, const NameParts& parts) {
  NameParts scopes = with_role(parts, NamePart::Role::scope);
  std::erase_if(scopes, [&](const NamePart& part) { return part.path.find_in(key.fields()) != nullptr; });
  return scopes;
}

Inquiry inquiry_for(const Reader& reader, const Query& query) {
  Inquiry inquiry{reader, query, NaturalKey::of(reader.type(), query.fields)};
  inquiry.pattern = query.pattern ? query.pattern : prefix_pattern(reader.type(), query.fields);
  const std::optional<NaturalKey>& key = inquiry.key;
  if (query.find.contains("id") || !has_general_ways(reader.type(), key)) return inquiry;
  if (key && scopes_beyond(*key, name_parts(reader.type(), query.fields)).empty()) return inquiry;
  LikelyKey likely(reader, query.fields);
  if (key && scopes_beyond(*key, likely.parts()).empty()) return inquiry;
  inquiry.likely = std::move(likely);
  inquiry.is_guessed = true;
  return inquiry;
}

bool is_key_known(const Inquiry& inquiry) {
  const bool has_members = !inquiry.type().entry().members.empty();
  if (has_members && identifying_fields(inquiry.type(), inquiry.query.fields).contains_unknown()) return false;
  return (!inquiry.key || inquiry.key->is_known()) && inquiry.likely.is_known() && can_list_names(inquiry);
}

Finding conclude(const Inquiry& inquiry, const Answer& best) {
  const ResourceType& type = inquiry.type();
  const bool has_lead = best.kind >= Answer::Kind::probably_absent || inquiry.key ||
                        inquiry.query.find.contains("tags") ||
                        (!inquiry.query.markers.empty() && is_sought_by_marker(type, inquiry.key));
  const auto unshown = [&](std::string why) {
    return Finding{.outcome = has_lead ? Outcome::absent : Outcome::cannot_be_looked_for,
                   .absent = Absent::not_looked_for(std::move(why))};
  };
  if (type.returns_existing() && !inquiry.key) return unshown("a create of this type takes over an object that exists");
  if (type.is_always_new()) return unshown("each create of this type makes a new object");
  if (best.kind == Answer::Kind::cannot_tell) return unshown(best.text.empty() ? "it declares no key" : best.text);
  if (!has_lead) return unshown(fmt::format("its import id may not be made of {}", best.text));
  return {.absent = absence_by(best)};
}

}  // namespace

Finding look_for(const Reader& reader, const Query& query) {
  const auto not_known = [] {
    return Finding{.outcome = Outcome::not_known_yet, .absent = Absent::not_looked_for("its key is not known yet")};
  };
  if (query.find.contains_unknown() || query.fields.is_unknown() ||
      query.fields[reader.type().provider().region_field].is_unknown()) {
    return not_known();
  }
  const Inquiry inquiry = inquiry_for(reader, query);
  const bool is_known = is_key_known(inquiry);
  const bool is_named = !inquiry.likely.own_names().empty();
  Answer best;
  std::optional<Error> unseen;
  for (const Way& way : ways) {
    // What graft made carries its marker, whatever a guessed key will turn out to be.
    const bool can_run = is_known || way.needs == Way::Needs::nothing || (way.look == by_marker && !inquiry.key);
    const bool is_settled =
        ((way.needs == Way::Needs::likely_key || way.needs == Way::Needs::doubt) &&
         best.kind == Answer::Kind::absent) ||
        (way.needs >= Way::Needs::open_case && is_named && best.kind >= Answer::Kind::probably_absent);
    if (!can_run || is_settled || (query.only_proofs && !way.proves)) continue;
    Answer answer;
    try {
      answer = way.look(inquiry);
    } catch (const Failure& failure) {
      // The marker is only needed to rule the object out, if a name finds it.
      if (way.look != by_marker || !inquiry.is_guessed || failure.error().kind == ErrorKind::terminal) throw;
      unseen = failure.error();
    }
    if (answer.object) return {Outcome::found, std::move(answer.object), "by " + answer.text};
    const bool explains_better = best.kind == Answer::Kind::cannot_tell && !answer.text.empty() &&
                                 (best.text.empty() || (way.look != by_marker && way.look != by_composed_id));
    if (answer.kind > best.kind || explains_better) best = std::move(answer);
  }
  // Where the id is made of the name, a name that is free needs no second opinion.
  const bool is_name_free = is_named && best.kind == Answer::Kind::absent && !shows_assigned_ids(reader.type());
  if (unseen && !is_name_free) throw Failure(*unseen);
  return is_known ? conclude(inquiry, best) : not_known();
}

bool can_be_looked_for(const ResourceType& type, const Value& fields, const Value& find) {
  const std::optional<NaturalKey> key = NaturalKey::of(type, fields);
  if (find.size() != 0 || find.is_unknown() || key || type.can_be_found_by_tags()) return true;
  if (prefix_pattern(type, fields) && ApiList::for_names(type.name())) return true;
  if (!has_general_ways(type, key)) return !type.entry().members.empty();
  const Names declared = declared_names(fields);
  return fits_derived_id(type, declared) || fits_data_source(type, declared) ||
         fits_plural_data_source(type, declared) || fits_list_call(type, declared) || fits_api_list(type, declared) ||
         (!name_parts(type, fields).empty() && (type.entry().reads_by_fields || !shows_assigned_ids(type)));
}

Names ways_to_find(const ResourceType& type) {
  Names found_by;
  const auto add = [&](const char* name, bool fits) {
    if (fits) found_by.emplace_back(name);
  };
  if (type.provider().ledger_only) return found_by;
  Value fields = Value::map();
  for (const Field& field : type.root().parts) {
    if (field.settable() && field.name != "id") fields.set(field.name, "any");
  }
  const Names declared = declared_names(fields);
  const std::optional<NaturalKey> key = NaturalKey::of(type, fields);
  add("catalog", !type.entry().keys.empty());
  add("members", !type.entry().members.empty());
  add("identity", key && key->is_identity());
  if (!has_general_ways(type, std::nullopt)) return found_by;
  add("import_id", fits_derived_id(type, declared));
  add("fields", type.entry().reads_by_fields || type.provider().reads_by_fields);
  add("data_source", fits_data_source(type, declared) || fits_plural_data_source(type, declared));
  add("list", fits_list_call(type, declared));
  add("api_list", fits_api_list(type, declared));
  add("name", found_by.empty() && !own_name_field(type).empty() && !shows_assigned_ids(type));
  add("import_id", found_by.empty() && !fits_name_tag(type) && has_passed_sweep(type.name()));  // a guess that works
  add("name_tag", !key && !fits_derived_id(type, declared) && fits_name_tag(type));
  return found_by;
}

Value identifying_fields(const ResourceType& type, const Value& fields) {
  if (!fields.is_map() || type.provider().ledger_only) return {};
  if (!type.entry().members.empty()) {
    Value holder = fields;
    std::erase_if(holder.edit_members(), [&](const Member& field) {
      return type.holds_members(*type.root().part(field.key)) || type.is_option(field.key);
    });
    return holder;
  }
  const std::optional<NaturalKey> key = NaturalKey::of(type, fields);
  Value all = key ? key->fields() : Value();
  if (!has_general_ways(type, key)) return all;
  for (const NamePart& part : name_parts(type, fields)) part.path.edit_in(all) = part.value;
  return all;
}

bool has_declared_key(const ResourceType& type, const Query& query, const Object& object) {
  if (query.find.contains("id")) return query.find["id"].is_unknown() || is_spelt(object, query.find["id"].str());
  if (query.find.contains("tags")) return has_tags(object, query.find["tags"]);
  if (const std::optional<NaturalKey> key = NaturalKey::of(type, query.fields)) {
    return !key->is_known() || key->matches(object);
  }
  if (type.catalogued() || type.provider().ledger_only) return true;
  const NameParts own = with_role(name_parts(type, query.fields), NamePart::Role::own_name);
  if (!own.empty()) return own.back().value.is_unknown() || differing_parts(own, object, Unread::agrees).empty();
  const Value& name = query.fields[type.tags()]["Name"];
  return !name.is_string() || object.tags["Name"] == name;
}

std::optional<Object> by_reference(const Reader& reader, const Value& fields, const std::string& reference) {
  const bool is_arn = reference.starts_with("arn:");
  // An ARN names its service, and some providers wait long for what is missing.
  const std::string& arn_type = reader.type().entry().arn_type;
  const std::string service = ":" + arn_type.substr(0, arn_type.find(':')) + ":";
  if (is_arn && !arn_type.empty() && reference.find(service) == std::string::npos) return std::nullopt;
  for (const std::string& id : is_arn ? ids_from_arn(reference) : Names{reference}) {
    std::optional<Object> object = read_assigned_id(reader, fields, id);
    if (object && is_spelt(*object, reference)) return object;
  }
  return std::nullopt;
}

Reader reader_for(Cloud& cloud, const std::string& type, const Value& fields) {
  ResourceType resource = cloud.type(type);
  const std::string& region = fields[resource.provider().region_field].str();
  return {cloud, std::move(resource), region};
}

}  // namespace graft::provider
