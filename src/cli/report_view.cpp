#include "cli/report_view.h"

#include <algorithm>
#include <array>

#include "cli/change_parts.h"
#include "core/json_writer.h"
#include "core/secrets.h"
#include "core/text.h"

namespace graft::cli {
namespace {

constexpr std::size_t longest_value = 160;
constexpr std::size_t widest_id_column = 40;
constexpr std::string_view detail_indent = "            ";

struct Tally {
  Action action;
  std::string_view planned;
  std::string_view done;
};
constexpr std::array<Tally, 10> tallies{{
    {Action::create, "to create", "created"},
    {Action::adopt, "to adopt", "adopted"},
    {Action::update, "to update", "updated"},
    {Action::replace, "to replace", "replaced"},
    {Action::remove, "to delete", "deleted"},
    {Action::release, "to release", "released"},
    {Action::abandon, "to abandon", "abandoned"},
    {Action::wait, "to wait for", "waited for"},
    {Action::observe, "observed", "observed"},
    {Action::none, "unchanged", "unchanged"},
}};

std::string summary_of(const Report& report, std::string_view Tally::*phrase) {
  std::vector<std::string> parts;
  const auto count = [&](std::string_view words, const auto& fits) {
    const auto number = std::count_if(report.rows.begin(), report.rows.end(), fits);
    if (number != 0) parts.push_back(fmt::format("{} {}", number, words));
  };
  for (const Tally& tally : tallies) {
    count(tally.*phrase, [&](const Row& row) { return row.action == tally.action && !row.error; });
  }
  count("failed", [](const Row& row) { return row.error && !row.blocked; });
  count("not tried", [](const Row& row) { return row.blocked; });
  return parts.empty() ? "Nothing to do." : join(parts, ", ") + ".";
}

std::string full_text(const Value& value) {
  if (value.is_unknown() || value.sensitive()) return masked(value).str();
  return to_json(masked(value));
}

// Of two long texts, what both begin and end with is cut down to a few characters. No difference is ever cut.
void drop_common_ends(std::string& before, std::string& after) {
  constexpr std::size_t context = 40;
  if (std::max(before.size(), after.size()) <= longest_value) return;
  const auto is_inside_character = [&](std::size_t at) {
    return (static_cast<unsigned char>(before[at]) & 0xc0) == 0x80;
  };
  std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  std::size_t tail =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first - before.rbegin();
  tail = std::min(tail, std::min(before.size(), after.size()) - head);
  head -= std::min(head, context);
  tail -= std::min(tail, context);
  while (head > 0 && is_inside_character(head)) --head;
  while (tail > 0 && is_inside_character(before.size() - tail)) --tail;
  for (std::string* text : {&before, &after}) {
    *text = fmt::format("{}{}{}", head > 0 ? "..." : "", text->substr(head, text->size() - head - tail),
                        tail > 0 ? "..." : "");
  }
}

std::string render_part(const FieldChange& change, const Painter& paint) {
  std::string before = full_text(change.before);
  std::string after = full_text(change.after);
  std::string line;
  if (change.before.is_null() && change.after.is_null()) {
    line = change.destructive ? paint(Colour::red, "- " + change.path) : paint(Colour::yellow, "~ " + change.path);
  } else if (change.before.is_null()) {
    line = paint(Colour::green, fmt::format("+ {} = {}", change.path, after));
  } else if (change.after.is_null()) {
    line = paint(Colour::red, fmt::format("- {} = {}", change.path, before));
  } else {
    drop_common_ends(before, after);
    line = paint(change.destructive ? Colour::red : Colour::yellow,
                 fmt::format("~ {} = {} -> {}", change.path, before, after));
  }
  if (!change.note.empty()) line += paint(Colour::faint, fmt::format("   ({})", change.note));
  return fmt::format("{}{}\n", detail_indent, line);
}

std::string render_change(const FieldChange& change, const Painter& paint) {
  std::string text;
  for (const FieldChange& part : parts_of(change)) text += render_part(part, paint);
  return text;
}

bool is_worth_showing(const Row& row) {
  return row.action != Action::none || row.error || !row.changes.empty() || !row.waiting_for.empty() ||
         !row.notes.empty();
}

std::string render_row(const Row& row, std::size_t id_width, const Painter& paint) {
  std::string_view word = name_of(row.action);
  std::string about = row.reason;
  if (row.error) {
    word = row.blocked ? "skip" : "error";
    about = row.blocked ? row.reason : split(row.error->message + "\n", '\n').front();
  }
  if (!row.label.empty()) about = about.empty() ? row.label : fmt::format("{}: {}", row.label, about);
  std::string text =
      fmt::format("  {} {}  {}\n", paint(row.error ? Colour::red : colour_of(row.action), fmt::format("{:7}", word)),
                  paint(Colour::bold, fmt::format("{:{}}", row.id, id_width)), paint(about));
  for (const FieldChange& change : row.changes) text += render_change(change, paint);
  for (const std::string& note : row.notes) text += fmt::format("{}{}\n", detail_indent, paint(Colour::faint, note));
  if (!row.waiting_for.empty() && row.action != Action::wait) {
    text += fmt::format("{}{}\n", detail_indent, paint(Colour::faint, "apply waits for " + row.waiting_for));
  }
  return text;
}

}  // namespace

Colour colour_of(Action action) {
  switch (action) {
    case Action::create: return Colour::green;
    case Action::update:
    case Action::release:
    case Action::wait: return Colour::yellow;
    case Action::replace:
    case Action::remove: return Colour::red;
    case Action::adopt:
    case Action::abandon: return Colour::cyan;
    case Action::observe:
    case Action::none: break;
  }
  return Colour::faint;
}

std::string render_plan(const Report& plan, const Painter& paint) {
  std::string text = paint(Colour::bold, "Stack " + plan.stack);
  if (!plan.places.empty()) text += paint(fmt::format(" ({})", join(plan.places, ", ")));
  text += "\n\n";
  std::size_t id_width = 0;
  for (const Row& row : plan.rows) {
    if (is_worth_showing(row)) id_width = std::max(id_width, std::min(row.id.size(), widest_id_column));
  }
  for (const Row& row : plan.rows) {
    if (is_worth_showing(row)) text += render_row(row, id_width, paint);
  }
  return text + (id_width > 0 ? "\n" : "") + summary_of(plan, &Tally::planned) + "\n";
}

std::string render_result(const Report& result, const Painter& paint) {
  const bool wrote = std::any_of(result.rows.begin(), result.rows.end(), [](const Row& row) { return row.writes; });
  std::string text =
      fmt::format("\n{} {}{}\n", result.failed() ? paint(Colour::red, "Failed:") : paint(Colour::green, "Done:"),
                  summary_of(result, &Tally::done), wrote ? "" : " No object was written.");
  if (result.outputs.size() != 0) text += "\nOutputs:\n" + render_outputs(result.outputs, "  ", paint);
  return text;
}

std::string render_summary(const Report& report, bool is_done) {
  return summary_of(report, is_done ? &Tally::done : &Tally::planned);
}

std::string render_one_row(const Row& row, const Painter& paint) {
  return is_worth_showing(row) ? render_row(row, std::max<std::size_t>(row.id.size(), 1), paint) : "";
}

std::string render_outputs(const Value& outputs, std::string_view indent, const Painter& paint) {
  std::string text;
  for (const Member& output : outputs.members()) {
    text += fmt::format("{}{} = {}\n", indent, paint(output.key), paint(full_text(output.value)));
  }
  return text;
}

std::vector<Error> errors_of(const Report& report) {
  std::vector<Error> errors;
  for (const Row& row : report.rows) {
    if (!row.error || row.blocked) continue;
    errors.push_back(*row.error);
    errors.back().message = fmt::format("{}: {}", row.id, row.error->message);
  }
  errors.insert(errors.end(), report.errors.begin(), report.errors.end());
  return errors;
}

}  // namespace graft::cli
