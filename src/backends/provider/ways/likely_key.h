#pragma once

#include <string>

#include "backends/provider/naming.h"
#include "backends/provider/reader.h"

namespace graft::provider {

// The key of a type that the catalog does not know: its own name, and what the provider cannot change in place.
class LikelyKey {
 public:
  LikelyKey() = default;
  // It asks the provider for two plans, unless the name is all that is declared.
  LikelyKey(const Reader& reader, const Value& fields);

  const NameParts& parts() const { return parts_; }
  const NameParts& changeable() const { return changeable_; }  // the required fields that are left out
  NameParts own_names() const { return with_role(parts_, NamePart::Role::own_name); }
  bool is_known() const;

 private:
  NameParts parts_;
  NameParts changeable_;
};

// The declared fields, and the plain values that the provider would give to the others of a new object.
Value with_planned_defaults(const Reader& reader, const Value& fields);

// Those of the parts in which the object has another value. A part that it does not report differs only if `unread`
// says so.
enum class Unread { agrees, differs };
NameParts differing_parts(const NameParts& parts, const Object& object, Unread unread);

bool has_part(const NameParts& parts, const Path& path);
Value fields_of(const NameParts& parts);
std::string names_of(const NameParts& parts);  // "its group and name"

}  // namespace graft::provider
