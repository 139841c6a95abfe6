#include <malloc.h>

#include <csignal>
#include <cstdlib>

#include "cli/command_line.h"

int main(int count, char** words) {
  // A closed pipe or a file size limit must not kill graft between a write and its record.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef M_ARENA_MAX
  // Most threads only wait, and a heap for each would keep what the others could reuse.
  if (std::getenv("MALLOC_ARENA_MAX") == nullptr) mallopt(M_ARENA_MAX, 2);
#endif
  return graft::cli::run_command_line(count, words, GRAFT_VERSION);
}
