#include "clients/process/warden.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace graft::process::warden {
namespace {

int channel = -1;  // graft's end; the kernel closes it however graft ends

// Runs in a fork of a threaded process, so it allocates nothing.
[[noreturn]] void keep_watch(int reports) {
  ::setsid();
  ::prctl(PR_SET_NAME, "graft-warden");
  ::dup2(reports, STDIN_FILENO);
  ::closefrom(STDOUT_FILENO);  // it must hold none of graft's pipes and locks

  std::array<pid_t, 4096> groups{};
  pid_t report = 0;
  while (::recv(STDIN_FILENO, &report, sizeof report, 0) == sizeof report) {
    auto* slot = std::find(groups.begin(), groups.end(), report > 0 ? 0 : -report);
    if (slot != groups.end()) *slot = std::max(report, 0);
  }
  for (const pid_t group : groups) {
    if (group != 0) ::kill(-group, SIGKILL);
  }
  ::_exit(0);
}

void tell(pid_t report) { ::send(channel, &report, sizeof report, MSG_NOSIGNAL); }

}  // namespace

bool start() {
  if (channel >= 0) return true;
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return false;
  if (::fork() == 0) keep_watch(ends[0]);
  ::close(ends[0]);
  channel = ends[1];
  return true;
}

void watch(pid_t group) { tell(group); }
void forget(pid_t group) { tell(-group); }

}  // namespace graft::process::warden
