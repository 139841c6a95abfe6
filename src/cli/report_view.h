#pragma once

#include <string>
#include <vector>

#include "cli/terminal.h"
#include "model/report.h"

namespace graft::cli {

Colour colour_of(Action action);

// A plan as a person reviews it: each resource that is not simply unchanged, why, and what would change in it.
std::string render_plan(const Report& plan, const Painter& paint);

// What an apply or a destroy came to, in a line, and then the outputs.
std::string render_result(const Report& result, const Painter& paint);

// Pieces of those two, for other layouts. A row that is simply unchanged gives no text.
std::string render_summary(const Report& report, bool is_done);
std::string render_one_row(const Row& row, const Painter& paint);

// One `name = value` line for each member, with secrets masked.
std::string render_outputs(const Value& outputs, std::string_view indent, const Painter& paint);

// The failures, each under its resource's id. Resources that only a failure held up are left out.
std::vector<Error> errors_of(const Report& report);

}  // namespace graft::cli
