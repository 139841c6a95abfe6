#pragma once

#include <string>
#include <vector>

#include "cel/template.h"
#include "core/error.h"
#include "core/path.h"

namespace graft::cel {

// A top-level name and the constant steps that an expression takes from it, as in `schema.spec.ports[0]`.
struct Selection {
  std::string name;
  Path path;
  Position position;
  bool always_needed = false;  // evaluation fails without it: it is neither optional, nor tested for, nor in a branch
};

std::vector<Selection> selections_in(const Template& compiled);

bool is_identifier(std::string_view text);

// Whether evaluation failed because a key or an item is not there, as with a status that is not filled in yet.
bool is_missing_data(const Error& error);

}  // namespace graft::cel
