#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/provider/reader.h"

namespace graft::provider {

// The key that a declaration fills: the first such in the catalog, else the provider's identity schema.
class NaturalKey {
 public:
  static std::optional<NaturalKey> of(const ResourceType& type, const Value& fields);
  // That one, and those that it falls back to.
  static std::vector<NaturalKey> all_of(const ResourceType& type, const Value& fields);

  const Key& rule() const { return rule_; }
  const Value& fields() const { return fields_; }  // the declared ones that hold its parts
  bool is_known() const { return known_; }
  bool is_identity() const { return is_identity_; }
  bool has_tags() const { return tags_.size() != 0; }
  bool leads_to_marker() const;  // its candidates include what graft made by it
  bool is_a_name() const;        // the id follows from it, so the cloud assigns none
  bool shows_absence() const;    // its candidates come from no index that lags, and no list that leaves some out
  bool address_is_whole() const;
  std::string address() const;  // of the parts that cannot change in place; empty if there is none
  std::string values() const;   // "10.0.2.0/24"
  std::string names() const;    // "its Name tag"

  // With the catalog's defaults for the parts that are not declared.
  NaturalKey completed(const Reader& reader) const;
  Objects candidates(const Reader& reader) const;
  bool matches(const Object& object) const;  // in the parts that it has a value for, or that are optional

 private:
  NaturalKey(const ResourceType& type, Key rule, bool is_identity, const Value& fields);
  const Value& meaning_at(const Path& path) const;

  ResourceType type_;
  Key rule_;
  bool is_identity_;
  Value fields_;
  Value meaning_;            // the fields in canonical form
  std::vector<Path> paths_;  // of the parts that are not tags
  Value tags_;
  bool known_ = true;
};

// Whether a new object gets the marker tags.
bool is_marked(const ResourceType& type, const std::optional<NaturalKey>& key);
// Whether an object is also looked for by them. A key that the cloud keeps unique saves that call, and the right to it.
bool is_sought_by_marker(const ResourceType& type, const std::optional<NaturalKey>& key);
// The objects with these marker tags, of those that a declaration with these fields can have made.
Objects marked_with(const Reader& reader, const Value& fields, const Value& tags);

}  // namespace graft::provider
