#pragma once

#include <string>
#include <string_view>

#include "cel/datum.h"

namespace graft::cel {

struct Token {
  enum class Kind { end, symbol, name, quoted_name, integer, literal };

  Kind kind = Kind::end;
  std::string_view text;
  Datum value;  // an integer is held as unsigned, because its range depends on a sign before it
};

// Reads one token at a time, so that it never looks past the brace that closes a `${`.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  Token next();
  std::size_t offset() const { return at_; }
  // Throws an input error that names the place of the last token, and none of the text, which may be a secret.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  std::string_view rest() const { return text_.substr(at_); }
  std::string_view take_while(std::string_view characters);
  void skip_blanks();
  Token finish(Token::Kind kind, Datum value = {}) const;
  Token read_word();
  Token read_quoted_name();
  Token read_number();
  Token read_integer(std::string_view digits, int base);
  Token read_string(bool raw, Type type);
  void read_escape(std::string& out, Type type);
  char32_t read_code(std::size_t digits, int base);

  std::string_view text_;
  std::size_t start_ = 0;
  std::size_t at_ = 0;
};

}  // namespace graft::cel
