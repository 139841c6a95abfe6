#pragma once

#include <string>
#include <vector>

#include "backends/provider/resource_type.h"
#include "core/path.h"

namespace graft::provider {

// A declared value that the object does not plainly have. The provider may yet take the two for the same.
struct Difference {
  Path path;
  std::string field;  // the path without its indices
  Value live;
  Value wanted;             // the declared value; in a set, elements that match keep their undeclared fields
  bool unreadable = false;  // it lies only in what cannot be read back
  bool write_only = false;
};

// Compares by meaning: maps by key, blocks by field, lists of blocks by index. Entries and options are left out.
std::vector<Difference> find_differences(const ResourceType& type, const Value& fields, const Value& state);

// The declared values that are remembered by a digest, by path: secrets, and what cannot be read back.
Value remembered_values(const ResourceType& type, const Value& fields);

// The places where `planned` holds another known value than `prior` in a field that can be set, or removes one.
std::vector<Path> planned_changes(const ResourceType& type, const Value& prior, const Value& planned);

}  // namespace graft::provider
