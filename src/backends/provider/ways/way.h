#pragma once

// The ways to find an object. Each is one file of this folder, and lookup.cpp has their order.

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "backends/provider/lookup.h"
#include "backends/provider/natural_key.h"
#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/likely_key.h"

namespace graft::provider {

// What is looked for.
struct Inquiry {
  const Reader& reader;
  const Query& query;
  std::optional<NaturalKey> key;
  LikelyKey likely;         // empty unless `is_guessed`
  bool is_guessed = false;  // neither the catalog nor an identity gives its whole key
  std::optional<NamePattern> pattern;

  mutable std::map<std::string, Guess> imported;  // by id

  const ResourceType& type() const { return reader.type(); }
  // try_guess, once for each id: some providers wait minutes before they say that an object is missing.
  Guess import_once(const NameParts& parts, const StubMaker& make_stub, const std::string& id) const;
};

struct Answer {
  enum class Kind {
    cannot_tell,
    seems_absent,     // only the object of a create can show that this way finds any
    probably_absent,  // the same, by a way that the provider's own pages give, so that a create may rest on it
    absent,
    found,
  };

  Kind kind = Kind::cannot_tell;
  std::string text;  // the means, as in "its name"; or why it cannot tell, which is empty if the way does not apply
  std::optional<Object> object;

  static Answer found(Object object, std::string means) { return {Kind::found, std::move(means), std::move(object)}; }
  static Answer absent(std::string means) { return {Kind::absent, std::move(means)}; }
  static Answer cannot_tell(std::string why) { return {Kind::cannot_tell, std::move(why)}; }
};

inline constexpr const char* made_beside_any = "with adopt: false it is made beside any that resembles it";

Absent absence_by(const Answer& answer);
// The one match, or `otherwise`. Several are thrown.
Answer only_match(const Inquiry& inquiry, const Objects& matches, const std::string& means, Answer otherwise = {});
// For a way that is too weak to adopt on: the one with its marker, or `otherwise`. Any other is thrown.
Answer among_weak_matches(const Inquiry& inquiry, Objects matches, Answer otherwise, const std::string& means);
std::string ids_of(const Objects& objects);
// The one among all of a list that the declaration means: by its name, else by what it cannot change, else by every
// declared value. `given` holds the fields by which the list was asked for. Nothing if too little is declared.
std::optional<Answer> choose_among(const Inquiry& inquiry, const Value& given, bool is_complete,
                                   const std::function<Objects(const NameParts& wanted)>& list);
bool has_declared_values(const Inquiry& inquiry, Object object);
// Whether objects that differ in this part may share the rest of their key: it is a name or a parent, no role or key.
bool tells_objects_apart(const ResourceType& type, const NamePart& part);
bool holds_whole_name(const Inquiry& inquiry, const Names& fields);
Names declared_names(const Value& fields);
// Whether a marker says that another resource made it.
bool is_anothers(const Inquiry& inquiry, const Object& object);
// For a way that gives objects by something that they may share: those that have the likely key, and are no other's.
Objects likely_matches(const Inquiry& inquiry, Objects objects);

Answer by_given_id(const Inquiry& inquiry);
Answer by_given_tags(const Inquiry& inquiry);
Answer by_natural_key(const Inquiry& inquiry);
Answer by_members(const Inquiry& inquiry);
Answer by_default_identity(const Inquiry& inquiry);
Answer by_derived_id(const Inquiry& inquiry);
Answer by_composed_id(const Inquiry& inquiry);
Answer by_declared_state(const Inquiry& inquiry);
Answer by_marker(const Inquiry& inquiry);
Answer by_traces(const Inquiry& inquiry);
Answer by_data_source(const Inquiry& inquiry);
Answer by_plural_data_source(const Inquiry& inquiry);
Answer by_list_call(const Inquiry& inquiry);
Answer by_api_list(const Inquiry& inquiry);
Answer by_name_tag(const Inquiry& inquiry);
Answer by_tag_index(const Inquiry& inquiry);
Answer by_made_up_name(const Inquiry& inquiry);
Answer by_weak_key(const Inquiry& inquiry);

bool can_list_names(const Inquiry& inquiry);  // false while the list for its pattern lacks an argument

// Whether a way could run for a declaration that has these fields. They make no call.
bool fits_default_identity(const ResourceType& type, const Names& declared);
bool fits_derived_id(const ResourceType& type, const Names& declared);
bool fits_data_source(const ResourceType& type, const Names& declared);
bool fits_plural_data_source(const ResourceType& type, const Names& declared);
bool fits_list_call(const ResourceType& type, const Names& declared);
bool fits_api_list(const ResourceType& type, const Names& declared);
bool fits_name_tag(const ResourceType& type);

// Shared by the ways that use the catalog's keys.
Objects matches_of_key(const Inquiry& inquiry, const NaturalKey& declared);
std::vector<NaturalKey> weak_keys(const Inquiry& inquiry);

}  // namespace graft::provider
