#pragma once

#include <string>

#include "cel/template.h"
#include "core/error.h"
#include "core/value.h"

namespace graft::dialects::kro {

// Does what an API server does with a custom resource: types the scalars, fills in defaults, and reports what breaks
// the OpenAPI schema. Unknown parts pass. `path` names the value in messages, which quote no value.
Value conform(const Value& value, const Value& schema, const std::string& path, Diagnostics& diagnostics);

// Both throw an input error without a position if the rule or the pattern is not valid.
cel::Template compile_rule(const std::string& rule);
bool matches_pattern(const std::string& text, const std::string& pattern);

// Whether the schema compares a value with its previous one, which only an API server has.
bool has_transition_rule(const Value& schema);

}  // namespace graft::dialects::kro
