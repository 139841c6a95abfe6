#include "cel/lexer.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "core/error.h"
#include "core/text.h"
#include "core/utf8.h"

namespace graft::cel {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view word_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

bool has_at(std::string_view text, std::size_t index, std::string_view characters) {
  return index < text.size() && characters.find(text[index]) != std::string_view::npos;
}

}  // namespace

void Lexer::fail(std::string_view problem) const {
  fail_at({}, fmt::format("invalid expression: {} at character {}", problem, start_ + 1),
          "for the text ${NAME} itself, write ${\"${NAME}\"}");
}

std::string_view Lexer::take_while(std::string_view characters) {
  const std::string_view taken = rest().substr(0, rest().find_first_not_of(characters));
  at_ += taken.size();
  return taken;
}

void Lexer::skip_blanks() {
  for (take_while(" \t\n\r\f"); rest().starts_with("//"); take_while(" \t\n\r\f")) {
    at_ = std::min(text_.find('\n', at_), text_.size());
  }
}

Token Lexer::finish(Token::Kind kind, Datum value) const {
  return {kind, text_.substr(start_, at_ - start_), std::move(value)};
}

Token Lexer::next() {
  skip_blanks();
  start_ = at_;
  const std::string_view ahead = rest();
  if (ahead.empty()) return {};
  if (has_at(ahead, ahead[0] == '.' ? 1 : 0, decimal_digits)) return read_number();
  if (has_at(ahead, 0, word_characters)) return read_word();
  if (has_at(ahead, 0, "\"'")) return read_string(false, Type::string);
  if (ahead[0] == '`') return read_quoted_name();
  if ((has_at(ahead, 0, "=!<>") && has_at(ahead, 1, "=")) || ahead.starts_with("&&") || ahead.starts_with("||")) {
    at_ += 2;
  } else if (has_at(ahead, 0, "+-*/%!<>?:.,()[]{}")) {
    ++at_;
  } else {
    fail("an unexpected character");
  }
  return finish(Token::Kind::symbol);
}

Token Lexer::read_word() {
  const std::string_view word = take_while(word_characters);
  if (has_at(rest(), 0, "\"'")) {
    const std::string prefix = lower(word);
    if (prefix == "r") return read_string(true, Type::string);
    if (prefix == "b" || prefix == "br" || prefix == "rb") return read_string(prefix != "b", Type::bytes);
  }
  return finish(Token::Kind::name);
}

Token Lexer::read_quoted_name() {
  const std::size_t end = text_.find('`', at_ + 1);
  if (end == std::string_view::npos) fail("a quoted name with no end");
  at_ = end + 1;
  return {Token::Kind::quoted_name, text_.substr(start_ + 1, end - start_ - 1)};
}

Token Lexer::read_number() {
  if (rest().starts_with("0x") || rest().starts_with("0X")) {
    at_ += 2;
    return read_integer(take_while("0123456789abcdefABCDEF"), 16);
  }
  const std::string_view digits = take_while(decimal_digits);
  if (has_at(rest(), 0, ".") && has_at(rest(), 1, decimal_digits)) {
    ++at_;
    take_while(decimal_digits);
  }
  if (const std::size_t skip = has_at(rest(), 1, "+-") ? 2 : 1;
      has_at(rest(), 0, "eE") && has_at(rest(), skip, decimal_digits)) {
    at_ += skip;
    take_while(decimal_digits);
  }
  if (at_ - start_ == digits.size()) return read_integer(digits, 10);
  // Unlike from_chars, strtod rounds what is too small to zero.
  const double real = std::strtod(std::string(text_.substr(start_, at_ - start_)).c_str(), nullptr);
  if (std::isinf(real)) fail("a number out of range");
  return finish(Token::Kind::literal, Datum(real));
}

Token Lexer::read_integer(std::string_view digits, int base) {
  std::uint64_t number = 0;
  if (std::from_chars(digits.begin(), digits.end(), number, base).ec != std::errc()) fail("a number out of range");
  const bool is_unsigned = has_at(rest(), 0, "uU");
  if (is_unsigned) ++at_;
  return finish(is_unsigned ? Token::Kind::literal : Token::Kind::integer,
                Datum::whole(number, Type::unsigned_integer));
}

Token Lexer::read_string(bool raw, Type type) {
  const bool triple = rest().starts_with(std::string(3, text_[at_]));
  const std::string_view quote = rest().substr(0, triple ? 3 : 1);
  std::string content;
  for (at_ += quote.size(); !rest().starts_with(quote);) {
    if (rest().empty() || (!triple && has_at(rest(), 0, "\r\n"))) fail("a string with no end");
    const char character = text_[at_++];
    if (character == '\\' && !raw) {
      read_escape(content, type);
    } else {
      content += character;
    }
  }
  at_ += quote.size();
  return finish(Token::Kind::literal, Datum(std::move(content), type));
}

void Lexer::read_escape(std::string& out, Type type) {
  constexpr std::string_view letters = "abfnrtv\\'\"`?";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"`?";
  if (has_at(rest(), 0, letters)) {
    out += meanings[letters.find(text_[at_++])];
  } else if (has_at(rest(), 0, "uU") && type == Type::string) {
    append_utf8(out, read_code(text_[at_++] == 'u' ? 4 : 8, 16));
  } else if (has_at(rest(), 0, "xX0123")) {
    const bool hexadecimal = has_at(rest(), 0, "xX");
    if (hexadecimal) ++at_;
    const char32_t code = hexadecimal ? read_code(2, 16) : read_code(3, 8);
    if (type == Type::bytes) {
      out += static_cast<char>(code);
    } else {
      append_utf8(out, code);
    }
  } else {
    fail("an unknown escape in the string");
  }
}

char32_t Lexer::read_code(std::size_t digits, int base) {
  const std::string_view text = rest().substr(0, digits);
  std::uint32_t code = 0;
  const bool complete =
      text.size() == digits && std::from_chars(text.begin(), text.end(), code, base).ptr == text.end();
  if (!complete || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) fail("a wrong escape in the string");
  at_ += digits;
  return code;
}

}  // namespace graft::cel
