#pragma once

#include <string>
#include <string_view>

#include "backends/provider/resource_type.h"

namespace graft::provider {

// One spelling for all values that mean the same: sets are sorted, JSON is compact, protocols and CIDRs are as AWS
// reports them, and an object has no blank fields. `path` is the field's, without indices.
Value canonical(const ResourceType& type, const Field& field, const std::string& path, const Value& value);
Value canonical(const ResourceType& type, const Value& fields);

// Providers do not tell these from null: false, 0, "", and empty lists and maps.
bool is_blank(const Value& value);
bool same_or_blank(const Value& left, const Value& right);

// By whole parts: "15" is met by "15.4", and "1.3" is not met by "1.30".
bool meets_version(std::string_view live, std::string_view declared);

std::string field_path(const std::string& parent, const Field& field);

}  // namespace graft::provider
