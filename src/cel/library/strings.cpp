#include <algorithm>
#include <array>
#include <cctype>

#include "cel/library/library.h"
#include "core/text.h"
#include "core/utf8.h"

namespace graft::cel {
namespace {

constexpr auto not_found = std::string_view::npos;

// CEL counts in code points.
Datum count_characters(std::string_view text) {
  return Datum::whole(std::count_if(text.begin(), text.end(), begins_character));
}

std::size_t after_character(std::string_view text, std::size_t offset) {
  do {
    ++offset;
  } while (offset < text.size() && !begins_character(text[offset]));
  return offset;
}

std::size_t offset_of(std::string_view text, const Datum& index) {
  std::size_t offset = 0;
  for (Wide left = index.number(); left != 0; --left) {
    if (left < 0 || offset >= text.size()) fault("the index is outside the string");
    offset = after_character(text, offset);
  }
  return offset;
}

// A search may compare the whole of what it seeks at every place.
void pay_for_search(Call call) { call.budget.spend_on_bytes(call[0].text().size() * (call[1].text().size() / 64)); }

Datum character_at(Call call) {
  const std::string& text = call[0].text();
  const std::size_t offset = offset_of(text, call[1]);
  return Datum(text.substr(offset, after_character(text, offset) - offset));
}

template <bool Last>
Datum index_in_text(Call call) {
  pay_for_search(call);
  const std::string_view text = call[0].text();
  const std::size_t edge = Last ? text.size() : 0;
  const std::size_t from = call.size() > 2 ? offset_of(text, call[2]) : edge;
  const std::size_t found = Last ? text.rfind(call[1].text(), from) : text.find(call[1].text(), from);
  return found == not_found ? Datum::whole(-1) : count_characters(text.substr(0, found));
}

Datum substring(Call call) {
  const std::string& text = call[0].text();
  const std::size_t start = offset_of(text, call[1]);
  const std::size_t end = call.size() > 2 ? offset_of(text, call[2]) : text.size();
  if (start > end) fault("the substring ends before it starts");
  return Datum(text.substr(start, end - start));
}

// Cuts at most `cuts` times, or everywhere if that is negative. An empty separator stands between characters.
std::vector<std::string_view> cut(std::string_view text, std::string_view separator, Wide cuts, Budget& budget) {
  std::vector<std::string_view> parts;
  for (; cuts != 0; --cuts) {
    const std::size_t found = separator.empty() ? after_character(text, 0) : text.find(separator);
    if (found >= text.size()) break;
    budget.spend(2);
    parts.push_back(text.substr(0, found));
    text.remove_prefix(found + separator.size());
  }
  if (!separator.empty() || !text.empty()) parts.push_back(text);
  return parts;
}

Datum split_text(Call call) {
  pay_for_search(call);
  const Wide most = call.size() > 2 ? call[2].number() : -1;
  if (most == 0) return Datum::list({});
  Datum::Items parts;
  for (const std::string_view part : cut(call[0].text(), call[1].text(), most - 1, call.budget)) {
    parts.emplace_back(std::string(part));
  }
  return Datum::list(std::move(parts));
}

Datum replace_text(Call call) {
  pay_for_search(call);
  const std::string& sought = call[1].text();
  std::vector<std::string_view> parts = cut(call[0].text(), sought, -1, call.budget);
  if (sought.empty()) {
    parts.insert(parts.begin(), "");
    parts.emplace_back();
  }
  call.budget.spend_on_bytes(parts.size() * call[2].text().size());
  Wide left = call.size() > 3 ? call[3].number() : -1;
  std::string text(parts[0]);
  for (std::size_t index = 1; index < parts.size(); ++index) {
    text.append(left == 0 ? sought : call[2].text()).append(parts[index]);
    if (left > 0) --left;
  }
  return Datum(std::move(text));
}

Datum join_items(Call call) {
  const std::string separator = call.size() > 1 ? call[1].text() : "";
  call.budget.spend_on_bytes(call[0].size() * separator.size());
  std::vector<std::string> texts;
  for (const Datum& item : call[0].items()) {
    if (!item.is(Type::string)) {
      fault(fmt::format("join() needs strings, found {}", name_of(item.type())), "use .map(x, string(x)) first");
    }
    texts.push_back(item.text());
  }
  return Datum(join(texts, separator));
}

bool is_white_space(std::string_view character) {
  constexpr std::array<std::string_view, 9> spaces = {" ",      "\u0085", "\u00a0", "\u1680", "\u2028",
                                                      "\u2029", "\u202f", "\u205f", "\u3000"};
  return (character >= "\t" && character <= "\r") || (character >= "\u2000" && character <= "\u200a") ||
         std::find(spaces.begin(), spaces.end(), character) != spaces.end();
}

Datum trim_text(Call call) {
  const std::string_view text = call[0].text();
  std::size_t start = text.size();
  std::size_t end = 0;
  for (std::size_t offset = 0; offset < text.size(); offset = after_character(text, offset)) {
    const std::size_t next = after_character(text, offset);
    if (is_white_space(text.substr(offset, next - offset))) continue;
    start = std::min(start, offset);
    end = next;
  }
  return Datum(std::string(start < end ? text.substr(start, end - start) : ""));
}

Datum reverse_text(Call call) {
  std::vector<std::string_view> characters = cut(call[0].text(), "", -1, call.budget);
  std::reverse(characters.begin(), characters.end());
  std::string text;
  for (const std::string_view character : characters) text += character;
  return Datum(std::move(text));
}

Datum upper_text(Call call) {
  std::string text = call[0].text();
  for (char& letter : text) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return Datum(std::move(text));
}

Datum quote_text(Call call) {
  constexpr std::string_view special = "\a\b\f\n\r\t\v\\\"";
  constexpr std::string_view letters = "abfnrtv\\\"";
  std::string text = "\"";
  for (const char byte : call[0].text()) {
    const std::size_t escape = special.find(byte);
    if (escape != not_found) text += '\\';
    text += escape == not_found ? byte : letters[escape];
  }
  return Datum(text + '"');
}

Datum size_of_text(Call call) {
  return call[0].is(Type::bytes) ? Datum::whole(call[0].text().size()) : count_characters(call[0].text());
}

}  // namespace

Library strings() {
  return {
      {"size(string)", size_of_text},
      {"size(bytes)", size_of_text},
      {"<string>.size()", size_of_text},
      {"<bytes>.size()", size_of_text},
      {"<string>.contains(string)", [](Call call) { return Datum(index_in_text<false>(call).number() >= 0); }},
      {"<string>.startsWith(string)", [](Call call) { return Datum(call[0].text().starts_with(call[1].text())); }},
      {"<string>.endsWith(string)", [](Call call) { return Datum(call[0].text().ends_with(call[1].text())); }},
      {"<string>.charAt(int)", character_at},
      {"<string>.indexOf(string, int?)", index_in_text<false>},
      {"<string>.lastIndexOf(string, int?)", index_in_text<true>},
      {"<string>.lowerAscii()", [](Call call) { return Datum(lower(call[0].text())); }},
      {"<string>.upperAscii()", upper_text},
      {"<string>.replace(string, string, int?)", replace_text},
      {"<string>.split(string, int?)", split_text},
      {"<string>.substring(int, int?)", substring},
      {"<string>.trim()", trim_text},
      {"<string>.reverse()", reverse_text},
      {"<list>.join(string?)", join_items},
      {"strings.quote(string)", quote_text},
  };
}

}  // namespace graft::cel
