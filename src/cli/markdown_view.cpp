#include "cli/markdown_view.h"

#include <algorithm>
#include <vector>

#include "cli/report_view.h"
#include "core/text.h"
#include "core/utf8.h"

namespace graft::cli {
namespace {

using Items = std::vector<std::string>;  // each is one or more whole lines

constexpr std::size_t longest_markdown_line = 2000;

std::string cut_line(std::string_view line) {
  if (line.size() <= longest_markdown_line) return std::string(line);
  std::size_t end = longest_markdown_line;
  while (end > 0 && !begins_character(line[end])) --end;
  return std::string(line.substr(0, end)) + " ...";
}

// More backticks than any run of them in the text, which therefore cannot close it.
std::string fence_for(std::string_view text, std::size_t fewest) {
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    fewest = std::max(fewest, run + 1);
  }
  std::string fence(fewest, '`');
  return fence;
}

std::string code_span(std::string_view text) {
  const std::string line = cut_line(replace_all(printable(text), "\n", " "));
  const std::string fence = fence_for(line, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", line);
}

// Only `mark` begins a line, so foreign text can neither pass for a change nor, taken out of its block, for markup.
std::string marked(char mark, std::string_view text) {
  std::string lines;
  for (const std::string& line : split(printable(trim(text)), '\n')) {
    lines += fmt::format("{} {}\n", lines.empty() ? mark : ' ', cut_line(line));
  }
  return lines;
}

// A diff is coloured by its first column, so each change's sign moves there.
std::string as_diff(const Row& row) {
  std::string lines;
  for (const std::string& line : split(render_one_row(row, Painter()), '\n')) {
    const std::size_t indent = line.find_first_not_of(' ');
    if (indent == std::string::npos) continue;
    const std::string_view text = std::string_view(line).substr(indent);
    if (lines.empty()) {
      lines = marked(' ', text);
      continue;
    }
    constexpr std::size_t usual_indent = 12;
    const std::string margin(4 + indent - std::min(indent, usual_indent), ' ');
    const bool is_change = text.starts_with("+ ") || text.starts_with("- ") || text.starts_with("~ ");
    const char sign = !is_change ? ' ' : text[0] == '~' ? '!' : text[0];
    lines += fmt::format("{} {}{}\n", sign, margin, cut_line(text.substr(is_change ? 2 : 0)));
  }
  return lines;
}

void add_losses(const Row& row, Items& losses) {
  const std::size_t before = losses.size();
  for (const Row& part : row.parts) add_losses(part, losses);
  if (losses.size() != before || row.error) return;
  for (const FieldChange& change : row.changes) {
    if (change.destructive) losses.push_back(marked('-', fmt::format("{} {}  {}", row.id, change.path, change.note)));
  }
  if (losses.size() != before || (row.action != Action::remove && row.action != Action::replace)) return;
  losses.push_back(marked('-', fmt::format("{:7} {}  {}: {}", name_of(row.action), row.id, row.label, row.reason)));
}

Items items_of_errors(const std::vector<Error>& errors) {
  Items items;
  items.reserve(errors.size());
  for (const Error& error : errors) items.push_back(marked(' ', error.str()));
  return items;
}

// Sections take room in the order in which they are added, and each says what it has had to leave out.
class Comment {
 public:
  explicit Comment(std::string first_lines) : text_(std::move(first_lines)) {}

  void add(std::string_view title, const Items& items, std::size_t most_bytes) {
    if (!items.empty()) text_ += fmt::format("\n#### {}\n\n{}", title, block_of(items, most_bytes));
  }

  void add_folded(std::string_view title, const Items& items, std::size_t most_bytes) {
    if (items.empty()) return;
    text_ += fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", title, block_of(items, most_bytes));
  }

  const std::string& text() const { return text_; }

 private:
  std::string block_of(const Items& items, std::size_t most_bytes) const {
    constexpr std::size_t kept_for_markup = 1500;  // the titles, fences and notes of every later section
    const std::size_t used = std::min(text_.size() + kept_for_markup, most_markdown_bytes);
    const std::size_t room = std::min(most_bytes, most_markdown_bytes - used);
    std::string lines;
    std::string fence = "```";
    std::size_t missing = 0;
    for (const std::string& item : items) {
      const std::string longer = fence_for(item, fence.size());
      if (lines.size() + item.size() + 2 * longer.size() > room) {
        ++missing;
        continue;
      }
      lines += item;
      fence = longer;
    }
    std::string block = lines.empty() ? "" : fmt::format("{0}diff\n{1}{0}\n", fence, lines);
    if (missing == 0) return block;
    return block + fmt::format("\n**{} more did not fit in a comment.** `-o text` shows all.\n", missing);
  }

  std::string text_;
};

// One large resource would otherwise take the room of all the others, or not fit at all.
std::string first_lines_of(const std::string& lines, std::size_t most_bytes) {
  if (lines.size() <= most_bytes) return lines;
  const std::size_t end = lines.find('\n', most_bytes) + 1;
  const auto rest = std::ranges::count(std::string_view(lines).substr(end), '\n');
  return rest == 0 ? lines : fmt::format("{}      ... {} more lines; -o text shows all\n", lines.substr(0, end), rest);
}

Items details_of(const Report& report) {
  Items details;
  std::size_t bytes = 0;
  for (const Row& row : report.rows) {
    std::string lines = as_diff(row);
    bytes += lines.size();
    if (!lines.empty()) details.push_back(std::move(lines));
  }
  constexpr std::size_t ample = most_markdown_bytes * 3 / 4;
  constexpr std::size_t least_share = 300;
  if (bytes <= ample) return details;
  for (std::string& lines : details) lines = first_lines_of(lines, std::max(least_share, ample / details.size()));
  return details;
}

std::string summary_line(const Report& report, bool is_done, std::size_t losses) {
  const std::string_view word = report.failed() ? "Failed" : is_done ? "Done" : "Plan";
  std::string line = fmt::format("**{}**", word);
  if (!report.stack.empty()) line += " for stack " + code_span(report.stack);
  if (report.rows.empty() && report.failed()) return line + ".\n";
  line += ": " + render_summary(report, is_done);
  const auto whole = std::ranges::count_if(report.rows, [](const Row& row) {
    return !row.error && (row.action == Action::remove || row.action == Action::replace);
  });
  if (losses > static_cast<std::size_t>(whole)) line += fmt::format(" With parts, {} deleted or replaced.", losses);
  return line + "\n";
}

}  // namespace

std::string render_markdown(const Report& report, bool is_done) {
  Items losses;
  for (const Row& row : report.rows) add_losses(row, losses);
  Items outputs;
  for (const std::string& line : split(render_outputs(report.outputs, "", Painter()), '\n')) {
    if (!line.empty()) outputs.push_back(marked(' ', line));
  }
  std::string first_lines = summary_line(report, is_done, losses.size());
  if (!report.places.empty()) first_lines += fmt::format("\nIn {}.\n", code_span(join(report.places, ", ")));

  Comment comment(std::move(first_lines));
  comment.add("Deletes and replacements", losses, most_markdown_bytes * 3 / 4);
  comment.add("Errors", items_of_errors(errors_of(report)), most_markdown_bytes / 4);
  comment.add("Warnings", items_of_errors(report.warnings), most_markdown_bytes / 12);
  comment.add_folded("Details", details_of(report), most_markdown_bytes);
  comment.add_folded("Outputs", outputs, most_markdown_bytes);
  return comment.text();
}

}  // namespace graft::cli
