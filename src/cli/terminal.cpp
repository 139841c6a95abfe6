#include "cli/terminal.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "cli/interruption.h"
#include "core/files.h"
#include "core/text.h"

namespace graft::cli {
namespace {

void print_diagnostics(const std::vector<Error>& all, std::string_view severity, Colour colour) {
  constexpr std::size_t most_shown = 200;
  const Painter paint(Stream::messages);
  std::string text;
  for (std::size_t index = 0; index < std::min(all.size(), most_shown); ++index) {
    const Error& error = all[index];
    if (error.position.known()) text += paint(Colour::bold, error.position.str() + ": ");
    text += fmt::format("{} {}\n", paint(colour, severity), paint(replace_all(error.message, "\n", "\n  ")));
    if (!error.hint.empty()) text += fmt::format("  {} {}\n", paint(Colour::cyan, "hint:"), paint(error.hint));
  }
  if (all.size() > most_shown) text += fmt::format("... and {} more\n", all.size() - most_shown);
  print_message(text);
}

// Polls, because Ctrl-C may be delivered to another thread.
std::string read_answer() {
  std::string line;
  char letter = 0;
  while (!interruption() && letter != '\n') {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (::poll(&input, 1, 100) <= 0) continue;
    if (::read(STDIN_FILENO, &letter, 1) != 1) break;
    line += letter;
  }
  return interruption() ? "" : lower(trim(line));
}

}  // namespace

bool is_terminal(Stream stream) {
  return ::isatty(stream == Stream::results ? STDOUT_FILENO : STDERR_FILENO) == 1 && environment("TERM") != "dumb";
}

Painter::Painter(Stream stream) : coloured_(is_terminal(stream) && environment("NO_COLOR").empty()) {}

std::string Painter::operator()(Colour colour, std::string_view text) const {
  constexpr std::array<std::string_view, 7> codes{"0", "1", "2", "31", "32", "33", "36"};
  if (!coloured_ || colour == Colour::plain) return printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(colour)), printable(text));
}

void print_result(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  // A reader that has seen enough, as `head` has, is no failure.
  if (!written && errno != EPIPE) {
    fail(ErrorKind::terminal, "cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void print_message(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void print_errors(const std::vector<Error>& errors) { print_diagnostics(errors, "error:", Colour::red); }
void print_warnings(const std::vector<Error>& warnings) { print_diagnostics(warnings, "warning:", Colour::yellow); }

void require_terminal(std::string_view command) {
  if (::isatty(STDIN_FILENO) == 1) return;
  fail(ErrorKind::terminal, fmt::format("{} asks before it writes, and standard input is not a terminal", command),
       "give --yes to go ahead without asking");
}

void confirm(std::string_view question) {
  print_message(Painter(Stream::messages)(Colour::bold, fmt::format("\n{} [y/N] ", question)));
  const std::string answer = read_answer();
  if (answer != "y" && answer != "yes") fail(ErrorKind::terminal, "not confirmed, so nothing was written");
}

}  // namespace graft::cli
