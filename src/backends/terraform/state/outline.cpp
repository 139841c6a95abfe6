#include "backends/terraform/state/outline.h"

namespace graft::terraform {
namespace {

// The place of the closing quote, or the end of the text.
std::size_t end_of_json_string(std::string_view text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
  return at;
}

}  // namespace

StateOutline outline_of(std::string_view text) {
  constexpr int resource_depth = 3;  // the state, its list of resources, one resource
  StateOutline outline;
  std::size_t copied = 0;
  std::size_t start = 0;
  std::string_view top_key;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (character == '"') {
      const std::size_t end = end_of_json_string(text, at);
      if (depth == 1) top_key = text.substr(at + 1, end - at - 1);
      at = end;
    } else if (character == '{' || character == '[') {
      if (++depth == resource_depth) start = at;
    } else if (character == '}' || character == ']') {
      if (depth-- != resource_depth || top_key != "resources") continue;
      outline.resources.push_back(text.substr(start, at + 1 - start));
      outline.rest.append(text.substr(copied, start - copied)).append("null");
      copied = at + 1;
    }
  }
  outline.rest += text.substr(copied);
  return outline;
}

}  // namespace graft::terraform
