#pragma once

// What the names of a type's fields say about how its objects are named, for types that the catalog does not know.

#include <string>
#include <vector>

#include "backends/provider/resource_type.h"
#include "core/path.h"

namespace graft::provider {

// A field that may be a part of an object's key.
struct NamePart {
  enum class Role {
    own_name,  // name, alarm_name
    scope,     // it names another thing: event_bus_name, database
    trait,     // any other that is required: protocol
  };

  Path path;
  Value value;
  Role role = Role::trait;
  bool is_required = false;

  std::string text() const { return value.is_scalar() ? value.as_text() : ""; }
};
using NameParts = std::vector<NamePart>;

// Those that are declared, own names last. A value may be unknown, and is never a secret or a document.
NameParts name_parts(const ResourceType& type, const Value& fields);
NameParts with_role(const NameParts& parts, NamePart::Role role);

bool is_in_import_id(const ResourceType& type, const std::string& field);
std::string own_name_field(const ResourceType& type);  // empty if it has none

// Whether the schemas or the patterns of its id show that an object is read by an id that no declaration holds.
bool shows_assigned_ids(const ResourceType& type);

// Whether both may name one thing: "orders" and "arn:aws:events:us-east-1:1:event-bus/orders".
bool same_name(const std::string& left, const std::string& right);

}  // namespace graft::provider
