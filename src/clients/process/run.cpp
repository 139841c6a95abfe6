#include <fcntl.h>
#include <poll.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "clients/process/process.h"
#include "core/debug_log.h"
#include "core/error.h"

namespace graft::process {
namespace {

// Writes what the pipe takes. A program may exit without reading, and that must not raise SIGPIPE in graft.
void feed(Descriptor& pipe, std::string_view& rest) {
  sigset_t broken;
  sigset_t before;
  ::sigemptyset(&broken);
  ::sigaddset(&broken, SIGPIPE);
  ::pthread_sigmask(SIG_BLOCK, &broken, &before);
  const ssize_t written = ::write(pipe.get(), rest.data(), rest.size());
  const bool unread = written < 0 && errno == EPIPE;
  const timespec at_once{};
  ::sigtimedwait(&broken, nullptr, &at_once);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);

  if (written > 0) rest.remove_prefix(written);
  if (unread || rest.empty()) pipe.close();
}

// Returns the part that it appended.
std::string_view drain(Descriptor& pipe, std::string& text) {
  std::array<char, 65536> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init): read fills it
  const ssize_t count = ::read(pipe.get(), buffer.data(), buffer.size());
  if (count == 0 || (count < 0 && errno != EINTR)) pipe.close();
  if (count <= 0) return {};
  text.append(buffer.data(), count);
  return std::string_view(text).substr(text.size() - count);
}

}  // namespace

Outcome run(const Command& command, const RunOptions& options) {
  const auto start = Clock::now();
  // Later arguments may be secrets.
  debug::Call logged("run", command.program,
                     command.arguments.empty() ? "" : command.arguments[0].substr(0, command.arguments[0].find('=')));
  Child child(command);
  std::string_view unsent = options.input;
  if (child.input().is_open()) ::fcntl(child.input().get(), F_SETFL, O_NONBLOCK);

  Outcome outcome;
  for (;;) {
    const bool has_pipes = child.input().is_open() || child.output().is_open() || child.errors().is_open();
    const std::optional<int> code = child.wait(Duration(has_pipes ? 0 : 100));
    // Once it has ended, only what is in the pipes counts: a program that it left behind may hold them open.
    std::array<pollfd, 3> pipes{
        {{child.input().get(), POLLOUT, 0}, {child.output().get(), POLLIN, 0}, {child.errors().get(), POLLIN, 0}}};
    if (::poll(pipes.data(), pipes.size(), code || !has_pipes ? 0 : 100) == 0 && code) {
      outcome.code = *code;
      logged.set_result(fmt::format("status {}", *code));
      return outcome;
    }
    if (pipes[0].revents != 0) feed(child.input(), unsent);
    if (pipes[1].revents != 0) {
      const std::string_view fresh = drain(child.output(), outcome.output);
      if (options.on_output && !fresh.empty()) options.on_output(fresh);
    }
    if (pipes[2].revents != 0) drain(child.errors(), outcome.errors);
    if (options.timeout && Clock::now() - start > *options.timeout) {
      fail(ErrorKind::transient,
           fmt::format("{} did not end within {}", command.program, format_duration(*options.timeout)));
    }
  }
}

}  // namespace graft::process
