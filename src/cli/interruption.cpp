#include "cli/interruption.h"

#include <unistd.h>

#include <csignal>
#include <string_view>

#include "cli/commands.h"

namespace graft::cli {
namespace {

std::atomic<bool> interrupted = false;

void on_signal(int number) {
  if (interrupted.exchange(true)) {
    if (number == SIGINT) ::_exit(exit_failure);
    return;
  }
  constexpr std::string_view notice =
      "\nStopping once the writes in flight have ended. Press Ctrl-C again to quit now.\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, notice.data(), notice.size());
}

}  // namespace

void catch_interruptions() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    ::sigaction(number, nullptr, &before);
    if (number != SIGHUP || before.sa_handler != SIG_IGN) ::sigaction(number, &action, nullptr);  // nohup is obeyed
  }
}

const std::atomic<bool>& interruption() { return interrupted; }

}  // namespace graft::cli
