#pragma once

// The ways to find an object. Each is one file of this folder, and lookup.cpp has their order.

#include <optional>
#include <string>

#include "backends/provider/lookup.h"
#include "backends/provider/natural_key.h"
#include "backends/provider/ways/likely_key.h"

namespace graft::provider {

// What is looked for.
struct Inquiry {
  const Reader& reader;
  const Query& query;
  std::optional<NaturalKey> key;
  LikelyKey likely;         // empty unless `is_guessed`
  bool is_guessed = false;  // neither the catalog nor an identity gives its whole key

  const ResourceType& type() const { return reader.type(); }
};

struct Answer {
  enum class Kind {
    cannot_tell,
    seems_absent,  // only the object of a create can show that this way finds any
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

// The one match, or `otherwise`. Several are thrown.
Answer only_match(const Inquiry& inquiry, const Objects& matches, const std::string& means, Answer otherwise = {});
std::string ids_of(const Objects& objects);
// Whether a marker says that another resource made it.
bool is_anothers(const Inquiry& inquiry, const Object& object);
// For a way that gives objects by something that they may share: those that have the likely key, and are no other's.
Objects likely_matches(const Inquiry& inquiry, Objects objects);

Answer by_given_id(const Inquiry& inquiry);
Answer by_given_tags(const Inquiry& inquiry);
Answer by_natural_key(const Inquiry& inquiry);
Answer by_members(const Inquiry& inquiry);
Answer by_composed_id(const Inquiry& inquiry);
Answer by_declared_state(const Inquiry& inquiry);
Answer by_marker(const Inquiry& inquiry);
Answer by_traces(const Inquiry& inquiry);
Answer by_data_source(const Inquiry& inquiry);
Answer by_list_call(const Inquiry& inquiry);
Answer by_name_tag(const Inquiry& inquiry);
Answer by_weak_key(const Inquiry& inquiry);

// Shared by the ways that use the catalog's keys.
Objects matches_of_key(const Inquiry& inquiry, const NaturalKey& declared);
std::vector<NaturalKey> weak_keys(const Inquiry& inquiry);

}  // namespace graft::provider
