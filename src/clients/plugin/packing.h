#pragma once

#include <string>
#include <string_view>

#include "clients/plugin/field.h"
#include "core/value.h"

namespace graft::plugin {

// A value as the protocol carries it, in msgpack. An object's missing fields are sent as null, or as no blocks.
std::string pack(const Value& value, const Field& field);

// The inverse, with what the schema calls sensitive marked so. No bytes give null. Throws if they are malformed.
Value unpack(std::string_view bytes, const Field& field);

}  // namespace graft::plugin
