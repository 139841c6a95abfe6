#include "cli/who_view.h"

#include <algorithm>

#include "core/text.h"

namespace graft::cli {
namespace {

constexpr std::size_t widest_census_column = 64;

struct CensusLine {
  std::string subject;
  std::string text;
  Colour colour = Colour::plain;
};

std::string on_one_line(std::string_view text) { return replace_all(printable(text), "\n", "\\n"); }

std::size_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; });
}

CensusLine census_line(const std::string& subject, const who::Holders& holders) {
  if (holders.empty()) return {on_one_line(subject), "nobody", Colour::yellow};
  std::vector<std::string> names;
  for (const who::Holder& holder : holders.all()) names.push_back(holder.str());
  if (!holders.is_shared()) return {on_one_line(subject), names.front()};
  return {on_one_line(subject), "shared: " + join(names, ", "), Colour::red};
}

}  // namespace

std::string render_census(const who::Census& census, const Painter& paint) {
  std::vector<CensusLine> lines{{"OBJECT", "HELD BY", Colour::bold}};
  for (const who::HeldObject& object : census.objects) {
    lines.push_back(
        census_line(object.label() + (object.name.empty() ? "" : " (" + object.name + ")"), object.holders));
    for (const std::string& note : object.notes) lines.push_back({"", note, Colour::faint});
    for (const who::HeldEntry& entry : object.entries) {
      if (entry.holders.is_shared() || entry.holders != object.holders)
        lines.push_back(census_line("  " + entry.path, entry.holders));
    }
  }
  for (const who::Gap& gap : census.gaps) {
    lines.push_back({on_one_line(gap.type),
                     gap.error.kind == ErrorKind::denied ? "not listed: denied" : "not listed: failed", Colour::red});
  }
  std::size_t width = 0;
  for (const CensusLine& line : lines) {
    if (const std::size_t own = characters_in(line.subject); own <= widest_census_column) width = std::max(width, own);
  }
  std::string text = census.places.empty() ? "" : paint("In " + join(census.places, "; ")) + "\n\n";
  for (const CensusLine& line : lines) {
    if (lines.size() == 1) break;
    text += paint(line.colour == Colour::bold ? Colour::bold : Colour::plain, line.subject);
    text.append(width - std::min(width, characters_in(line.subject)) + 2, ' ');
    text += paint(line.colour, on_one_line(line.text)) + "\n";
  }
  return text + (lines.size() == 1 ? "" : "\n") + census.summary() + "\n";
}

}  // namespace graft::cli
