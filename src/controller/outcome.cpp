#include "controller/outcome.h"

#include <algorithm>
#include <array>

#include "core/json_writer.h"
#include "core/secrets.h"
#include "core/text.h"

namespace graft::controller {
namespace {

constexpr std::size_t most_failures = 100;
constexpr std::size_t longest_message = 2000;
constexpr std::array<std::string_view, 6> reasons_by_gravity{"Conflict", "Denied",   "Invalid",
                                                             "Failed",   "Retrying", "Blocked"};

std::string reason_for(const Error& error) {
  if (error.scope == ErrorScope::run) return "Invalid";
  switch (error.kind) {
    case ErrorKind::input: return "Invalid";
    case ErrorKind::transient: return "Retrying";
    case ErrorKind::denied: return "Denied";
    case ErrorKind::exists:
    case ErrorKind::terminal: break;
  }
  return "Failed";
}

Trouble trouble_of(std::string id, const Error& error) {
  return {std::move(id), reason_for(error), shortened(error.str(), longest_message)};
}

Outcome troubled(std::vector<Trouble> failures) {
  const auto gravity = [](const Trouble& trouble) {
    return std::find(reasons_by_gravity.begin(), reasons_by_gravity.end(), trouble.reason);
  };
  std::stable_sort(failures.begin(), failures.end(),
                   [&](const Trouble& left, const Trouble& right) { return gravity(left) < gravity(right); });
  const Trouble& first = failures.front();
  Outcome outcome{.state = first.reason == "Retrying" ? Outcome::State::reconciling : Outcome::State::stalled,
                  .reason = first.reason,
                  .message = first.id.empty() ? first.message : first.id + ": " + first.message};
  if (failures.size() > 1) outcome.message += fmt::format(" (and {} more)", failures.size() - 1);
  failures.resize(std::min(failures.size(), most_failures));
  outcome.failures = std::move(failures);
  return outcome;
}

Outcome untroubled(const Report& report) {
  const auto waits = [](const Row& row) { return !row.waiting_for.empty(); };
  const auto waiting = std::find_if(report.rows.begin(), report.rows.end(), waits);
  if (waiting == report.rows.end()) return {.reason = "Reconciled", .message = "every resource is as declared"};
  // Those that only wait their turn have no label, and say least.
  const auto cause =
      std::find_if(waiting, report.rows.end(), [&](const Row& row) { return waits(row) && !row.label.empty(); });
  const Row& row = cause == report.rows.end() ? *waiting : *cause;
  return {.state = Outcome::State::reconciling,
          .reason = "Waiting",
          .message = shortened(fmt::format("{}: waiting for {}", row.id, row.waiting_for), longest_message)};
}

}  // namespace

std::string_view name_of(Outcome::State state) {
  constexpr std::array<std::string_view, 5> names{"ready", "reconciling", "stalled", "suspended", "awaiting_approval"};
  return names.at(static_cast<std::size_t>(state));
}

Outcome outcome_of(Report report, const std::set<std::string>& contested) {
  std::vector<Trouble> failures;
  for (const Error& error : report.errors) failures.push_back(trouble_of("", error));
  for (const Row& row : report.rows) {
    if (!row.error) continue;
    Trouble& trouble = failures.emplace_back(trouble_of(row.id, *row.error));
    if (contested.contains(row.id)) trouble.reason = "Conflict";
    if (row.blocked) trouble.reason = "Blocked";
  }
  Outcome outcome = failures.empty() ? untroubled(report) : troubled(std::move(failures));
  outcome.report = std::move(report);
  return outcome;
}

Outcome outcome_of(const std::vector<Error>& errors) {
  std::vector<Trouble> failures;
  failures.reserve(errors.size());
  for (const Error& error : errors) failures.push_back(trouble_of("", error));
  return troubled(std::move(failures));
}

// A status that the server refuses for its size would say nothing at all.
Value shown_outputs(const Report& report) {
  constexpr std::size_t most_output_bytes = 256 << 10;
  Value outputs = masked(report.outputs);
  if (outputs.size() == 0) return {};
  std::size_t room = most_output_bytes;
  for (Member& output : outputs.edit_members()) {
    const std::size_t size = to_json(output.value).size();
    if (size > room) {
      output.value = "(too large for a status; see graft output)";
    } else {
      room -= size;
    }
  }
  return outputs;
}

void for_each_object(const Report& report, const std::function<void(const Row&, const Row&)>& visit) {
  for (const Row& row : report.rows) {
    if (row.parts.empty()) visit(row, row);
    for (const Row& part : row.parts) visit(part, row);
  }
}

bool has_left(const Row& row) {
  return row.action == Action::remove || row.action == Action::release || row.action == Action::abandon;
}

std::string shortened(std::string_view text, std::size_t most) {
  constexpr std::string_view ellipsis = "...";
  std::string safe = printable(text);
  if (safe.size() <= most) return safe;
  std::size_t end = most - ellipsis.size();
  while (end > 0 && (static_cast<unsigned char>(safe[end]) & 0xC0U) == 0x80U) --end;
  return safe.substr(0, end).append(ellipsis);
}

}  // namespace graft::controller
