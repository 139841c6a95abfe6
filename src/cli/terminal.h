#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace graft::cli {

enum class Stream { results, messages };  // standard output and standard error
enum class Colour { plain, bold, faint, red, green, yellow, cyan };

bool is_terminal(Stream stream);

// The one way for foreign text to reach a person: control codes are spelt out, then colour is added if the stream is a
// terminal and NO_COLOR is not set.
class Painter {
 public:
  Painter() = default;  // it adds no colour
  explicit Painter(Stream stream);
  std::string operator()(Colour colour, std::string_view text) const;
  std::string operator()(std::string_view text) const { return (*this)(Colour::plain, text); }

 private:
  bool coloured_ = false;
};

void print_result(std::string_view text);  // throws if it cannot be written
void print_message(std::string_view text);
void print_errors(const std::vector<Error>& errors);
void print_warnings(const std::vector<Error>& warnings);

// Throws, naming --yes, if there is nobody to ask.
void require_terminal(std::string_view command);
// Throws unless the answer is yes.
void confirm(std::string_view question);

}  // namespace graft::cli
