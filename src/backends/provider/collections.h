#pragma once

#include <vector>

#include "backends/provider/resource_type.h"

namespace graft::provider {

// The fields, other than tags, whose parts are entries: those of the type's catalog entry, its shared documents, and
// the maps of its schema. A name is a path, such as `environment[0].variables`.
std::vector<Collection> collections_of(const ResourceType& type);
std::optional<Collection> collection_at(const ResourceType& type, std::string_view path);

// A record's values are shared only if it is of the type TXT.
bool applies_to(const Collection& collection, const Value& fields);

const Field* field_of(const ResourceType& type, const Collection& collection);  // nullptr if the schema lacks it
Value value_at(const std::string& path, const Value& fields);                   // unknown if something on the way is

}  // namespace graft::provider
