#include "input/yaml.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "core/text.h"
#include "core/workers.h"
#include "input/json_documents.h"
#include "input/unicode.h"
#include "input/yaml_document.h"

namespace graft::input {
namespace {

struct DocumentText {
  std::string_view text;
  std::uint32_t line = 1;
};

bool is_marker(std::string_view line, std::string_view marker) {
  return line.starts_with(marker) && trim(line.substr(marker.size(), 1)).empty();
}

// A marker at the start of a line ends a document wherever it stands. Cutting there first lets each document be
// measured before it is parsed, and keeps one's fault from hiding the next one's.
std::vector<DocumentText> cut_into_documents(std::string_view text) {
  std::vector<DocumentText> documents;
  std::size_t start = 0;
  std::uint32_t start_line = 1;
  bool after_directive = false;
  std::uint32_t number = 1;
  for (std::size_t at = 0; at < text.size(); ++number) {
    const std::size_t next = std::min(text.find('\n', at), text.size() - 1) + 1;
    const std::string_view line = text.substr(at, next - at);
    const bool is_directive = is_marker(line, "%YAML") || is_marker(line, "%TAG");
    const bool begins = is_directive || is_marker(line, "---");
    const bool ends = is_marker(line, "...");
    if ((begins && !after_directive) || ends) {
      if (at > start) documents.push_back({text.substr(start, at - start), start_line});
      start = ends ? next : at;
      start_line = ends ? number + 1 : number;
    }
    if (begins) after_directive = is_directive;
    at = next;
  }
  if (start < text.size()) documents.push_back({text.substr(start), start_line});
  return documents;
}

struct Reading {
  std::vector<Value> documents;
  Diagnostics faults;
  bool complete = true;
};

Reading read_parts(std::span<const DocumentText> parts, std::uint32_t file) {
  Reading reading;
  for (const DocumentText& part : parts) {
    const Position start{file, part.line, 1};
    reading.complete &= reading.faults.attempt(start, [&] {
      Value document = read_yaml_document(part.text, start, reading.faults);
      if (!document.is_null()) reading.documents.push_back(std::move(document));
    });
  }
  return reading;
}

Reading read_as_yaml(std::string_view text, std::uint32_t file) {
  constexpr std::size_t share = 128;  // documents that are worth a thread
  const std::vector<DocumentText> parts = cut_into_documents(text);
  std::vector<Reading> readings((parts.size() + share - 1) / share);
  parallel_compute(readings.size(), [&](std::size_t index) {
    const auto rest = std::span(parts).subspan(index * share);
    readings[index] = read_parts(rest.first(std::min(share, rest.size())), file);
  });
  Reading whole;
  for (Reading& reading : readings) {
    std::move(reading.documents.begin(), reading.documents.end(), std::back_inserter(whole.documents));
    if (!reading.faults.errors().empty()) whole.faults.add(Failure(reading.faults.errors()));
    whole.complete &= reading.complete;
  }
  return whole;
}

Reading read_as_json(std::string_view text, std::uint32_t file) {
  Reading reading;
  reading.complete = reading.faults.attempt(
      {file, 1, 1}, [&] { reading.documents = read_json_documents(text, file, reading.faults); });
  return reading;
}

// Text that opens like JSON may still be YAML in flow style. If it is neither, the file's name says which was meant.
Reading read_text(std::string_view text, std::uint32_t file, bool named_json) {
  if (!trim(text).starts_with('{') && !trim(text).starts_with('[')) return read_as_yaml(text, file);
  Reading json = read_as_json(text, file);
  if (json.complete) return json;
  Reading yaml = read_as_yaml(text, file);
  return !yaml.complete && named_json ? std::move(json) : std::move(yaml);
}

// A parser meets such a comment as text, and fails some lines later.
std::vector<Error> with_comment_hint(std::vector<Error> faults, std::string_view text) {
  constexpr std::size_t most_searched = 1 << 20;
  std::size_t number = 0;
  for (const std::string& line : split(text.substr(0, most_searched), '\n')) {
    ++number;
    if (!trim(line).starts_with("// ") && !trim(line).starts_with("/* ")) continue;
    for (Error& fault : faults) {
      if (!fault.hint.empty() || fault.position.line < number) continue;
      fault.hint = fmt::format("line {} looks like a comment, which JSON lacks and YAML begins with #", number);
    }
    break;
  }
  return faults;
}

}  // namespace

std::vector<Value> parse_documents(std::string_view bytes, std::string_view file_name, Diagnostics& diagnostics) {
  const std::uint32_t file = register_file(file_name);
  std::string storage;
  std::string_view text;
  if (!diagnostics.attempt({}, [&] { text = decode_text(bytes, file, storage); })) return {};
  Reading reading = read_text(text, file, lower(file_name).ends_with(".json"));
  const std::vector<Error>& faults = reading.faults.errors();
  if (!faults.empty()) diagnostics.add(Failure(reading.complete ? faults : with_comment_hint(faults, text)));
  return std::move(reading.documents);
}

Value parse_yaml(std::string_view bytes, std::string_view file_name) {
  Diagnostics diagnostics;
  std::vector<Value> documents = parse_documents(bytes, file_name, diagnostics);
  if (documents.size() > 1) diagnostics.error(documents[1].position(), "expected one document, but a second begins");
  diagnostics.throw_if_any();
  return documents.empty() ? Value() : std::move(documents.front());
}

}  // namespace graft::input
