#include "backends/terraform/hcl/scanner.h"

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "core/text.h"

namespace graft::terraform::hcl {
namespace {

bool is_one_of(char character, std::string_view set) { return set.find(character) != std::string_view::npos; }

}  // namespace

bool Scanner::take(std::string_view word) {
  if (!sees(word)) return false;
  at_ += word.size();
  return true;
}

int Scanner::line() {
  const std::string_view passed = since(counted_to_);
  line_ += static_cast<int>(std::count(passed.begin(), passed.end(), '\n'));
  counted_to_ = at_;
  return line_;
}

void Scanner::fail(std::string_view problem) {
  throw Fault({ErrorKind::input, fmt::format("{}:{}: {}", file_, line(), problem), "`tofu validate` tells more"},
              problem);
}

void Scanner::descend() {
  constexpr int deepest = 200;
  if (++depth_ > deepest) fail("it is more than 200 levels deep");
}

bool Scanner::skip_comment() {
  if (sees("#") || sees("//")) {
    at_ = std::min(text_.find('\n', at_), text_.size());
    return true;
  }
  if (!sees("/*")) return false;
  const std::size_t end = text_.find("*/", at_ + 2);
  if (end == std::string_view::npos) fail("a comment is not closed");
  at_ = end + 2;
  return true;
}

void Scanner::skip_blank() {
  do {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
  } while (skip_comment());
}

std::string_view Scanner::identifier() {
  const std::size_t start = at_;
  for (; !at_end(); ++at_) {
    const auto byte = static_cast<unsigned char>(text_[at_]);
    if (std::isalnum(byte) == 0 && byte != '_' && byte != '-' && byte < 0x80) break;
  }
  return since(start);
}

bool Scanner::skip_heredoc() {
  if (!take("<<")) return false;
  take("-");
  const std::string_view marker = identifier();
  for (std::size_t end = text_.find('\n', at_); end < text_.size();) {
    const std::size_t start = end + 1;
    end = std::min(text_.find('\n', start), text_.size());
    if (trim(text_.substr(start, end - start)) == marker) {
      at_ = end;
      return true;
    }
  }
  fail(fmt::format("the heredoc {} is not closed", marker));
}

std::string_view Scanner::heredoc() {
  const std::size_t start = at_;
  skip_heredoc();
  return since(start);
}

void Scanner::skip_token() {
  if (sees("\"")) {
    quoted();
  } else if (!skip_comment() && !skip_heredoc() && is_one_of(text_[at_++], "([{")) {
    skip_to_closing_bracket();
  }
}

void Scanner::skip_to_closing_bracket() {
  descend();
  while (!at_end() && !is_one_of(text_[at_], ")]}")) skip_token();
  if (at_end()) fail("a bracket is not closed");
  ++at_;
  ascend();
}

std::string_view Scanner::expression() {
  const std::size_t start = at_;
  std::size_t end = at_;
  while (!at_end() && !is_one_of(text_[at_], "\n)]}")) {
    if (skip_comment()) continue;
    skip_token();
    end = at_;
  }
  return trim(text_.substr(start, end - start));
}

std::string_view Scanner::interpolation() {
  const std::size_t start = at_;
  at_ += 2;
  skip_to_closing_bracket();
  return since(start);
}

std::string_view Scanner::quoted() {
  const std::size_t start = at_++;
  while (!take("\"")) {
    if (at_end() || sees("\n")) fail("a string is not closed");
    if (take("$${") || take("%%{") || take("\\\\") || take("\\\"")) continue;
    sees("${") || sees("%{") ? interpolation() : take_character();
  }
  return since(start);
}

}  // namespace graft::terraform::hcl
