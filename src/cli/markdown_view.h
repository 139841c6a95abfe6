#pragma once

#include <string>

#include "model/report.h"

namespace graft::cli {

// GitHub takes 65,536 characters in a comment. The rest is for what a pipeline adds.
inline constexpr std::size_t most_markdown_bytes = 60'000;

// A report as a comment on a pull request: a summary line, what is deleted or replaced, the errors, and the rest
// folded. All foreign text stands in code spans and code blocks.
std::string render_markdown(const Report& report, bool is_done);

}  // namespace graft::cli
