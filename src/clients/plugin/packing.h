#pragma once

#include <string>
#include <string_view>

#include "clients/plugin/dynamic_types.h"
#include "clients/plugin/field.h"
#include "core/value.h"

namespace graft::plugin {

// A value as the protocol carries it, in msgpack. An object's missing fields are sent as null, or as no blocks.
std::string pack(const Value& value, const Field& field, const DynamicTypes* types = nullptr);

// A state as Terraform stores it: where the schema takes any type, a value stands beside its type.
Value with_dynamic_types(Value value, const Field& field);

// The inverse of pack, with what the schema calls sensitive marked so. No bytes give null. Throws if they are
// malformed.
Value unpack(std::string_view bytes, const Field& field, DynamicTypes* types = nullptr);

}  // namespace graft::plugin
