#pragma once

// What catalog/generate.yaml says. docs/generate.md gives the meaning of each key.

#include <map>
#include <string>

#include "backends/provider/type_catalog.h"

namespace graft::generate {

using provider::Names;

// The object that another is a part of.
struct Parent {
  std::string type;   // empty if there is none
  std::string field;  // of the part; it holds the parent's id
  Names mirrors;      // patterns for the parent's fields that hold the same parts inline
};

struct Hints {
  provider::Search list;
  Parent parent;
  std::string instead;
  Value skip;
  Names omit;
  Names keep;
  Value usual;
  Names offers;
  Value target;
};

// By a type's name, or a provider's.
const std::map<std::string, Hints>& all_hints();
const Hints& hints_for(const std::string& name);  // blank if there are none

}  // namespace graft::generate
