#pragma once

#include <string>
#include <string_view>

#include "core/error.h"

namespace graft::terraform::hcl {

// A place in HCL text. It knows where strings, comments and brackets end, and so where an expression does.
class Scanner {
 public:
  class Fault : public Failure {
   public:
    Fault(Error error, std::string_view problem) : Failure(std::move(error)), problem_(problem) {}
    const std::string& problem() const { return problem_; }  // with no file and no line

   private:
    std::string problem_;
  };

  Scanner(std::string_view text, std::string file) : text_(text), file_(std::move(file)) {}

  bool at_end() const { return at_ >= text_.size(); }
  bool sees(std::string_view word) const { return text_.substr(at_).starts_with(word); }
  bool take(std::string_view word);
  std::string_view take_character() { return text_.substr(at_++, 1); }

  void skip_blank();                 // spaces, line ends and comments
  std::string_view identifier();     // empty if there is none
  std::string_view expression();     // up to the end of its line, or to a bracket that closes what it is in
  std::string_view quoted();         // with its quotes
  std::string_view interpolation();  // `${...}` or `%{...}`
  std::string_view heredoc();        // from its << to its closing word

  std::size_t offset() const { return at_; }
  const std::string& file() const { return file_; }
  int line();
  [[noreturn]] void fail(std::string_view problem);
  // Guards the recursion, here and in callers.
  void descend();
  void ascend() { --depth_; }

 private:
  bool skip_comment();
  bool skip_heredoc();
  void skip_token();
  void skip_to_closing_bracket();
  std::string_view since(std::size_t start) const { return text_.substr(start, at_ - start); }

  std::string_view text_;
  std::string file_;
  std::size_t at_ = 0;
  std::size_t counted_to_ = 0;
  int line_ = 1;
  int depth_ = 0;
};

}  // namespace graft::terraform::hcl
