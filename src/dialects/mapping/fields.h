#pragma once

// Turns another tool's field names into a provider's, by a table in the catalog. The table gives each field a path,
// such as `health_check[0].port`, or a map of these keys, which take effect in this order:
//
//   refused, ignored   why the field is an error, or why it means nothing
//   as: pairs          a list of {key, value} becomes a map
//   fields             a table for a map, or for each map in a list. A map becomes a list of one block.
//   via                the name of one of the dialect's converters
//   values, why        what each allowed value becomes, null for nothing; and why no other is allowed
//   as: first, rest    the first item of a list goes on; the others go to the path in `rest`, or are an error
//   spread: true       the enclosing block is repeated for each item, with the item's fields added
//   to                 where the result goes. With none, the members of a map join the enclosing block.

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/error.h"
#include "core/path.h"
#include "core/value.h"

namespace graft::dialects::mapping {

// The value is never null, and may be unknown. A null result leaves the field out. Throws input errors.
using Converter = std::function<Value(const Value& value, const Value& rule, const std::string& path)>;

struct Mapper {
  std::string owner;  // names the manifest in errors: "an ACK VPC"
  std::map<std::string, Converter> converters;

  // `written` stands at `path` in its manifest. A field that the table lacks is an error. Positions are kept.
  Value map(const Value& written, const Value& table, const std::string& path, Diagnostics& diagnostics) const;
};

// Where a field ends up, if the table has one place for it.
std::optional<Path> destination_of(const Path& field, const Value& table);

}  // namespace graft::dialects::mapping
