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
  Value wanted;             // the declared value; in a list of blocks, items that stay keep their undeclared fields
  bool unreadable = false;  // it lies only in what cannot be read back
  bool write_only = false;
  const Field* schema = nullptr;
  Names dropped;  // the live items that a declared list leaves out, each as a text that tells it from any other
};

// Compares by meaning: maps by key, blocks by field, lists of blocks by key or meaning. Entries and options are left
// out.
std::vector<Difference> find_differences(const ResourceType& type, const Value& fields, const Value& state);

// The live items of lists that the declaration names, in the form of Difference::dropped.
Names declared_items(const ResourceType& type, const Value& fields, const Value& state);

// The declared values that are remembered by a digest, by path: secrets, and what cannot be read back.
Value remembered_values(const ResourceType& type, const Value& fields);

// The places where `planned` holds another known value than `prior` in a field that can be set, or removes one.
std::vector<Path> planned_changes(const ResourceType& type, const Value& prior, const Value& planned);

}  // namespace graft::provider
