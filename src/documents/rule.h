#pragma once

// What a catalog entry says of a value that several writers share. docs/documents.md gives the meaning of each key.

#include <string>
#include <vector>

#include "core/path.h"
#include "core/value.h"

namespace graft::documents {

using Names = std::vector<std::string>;

struct Rule {
  enum class Codec { json, yaml, list };
  enum class Meaning { plain, aws_statement, txt };

  Codec codec = Codec::list;
  Meaning meaning = Meaning::plain;
  Path at;  // of the list or the map within a text
  Names key;
  std::string split;
  Names frame;
  Names one_each;
  Names filled;
  Value unset;

  // These speak of the object around it.
  Value when;
  bool is_whole_object = false;
  std::string own_type;
  Names follows;
};

bool describes_document(const Value& entry);
Rule read_rule(const Value& entry);  // throws input errors

// The entries of catalog/documents.yaml for a resource type, or for "KIND NAMESPACE/NAME", by field.
Value built_in_entries(const std::string& holder);

}  // namespace graft::documents
