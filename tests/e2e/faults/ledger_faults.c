// Preloaded into graft. A file ledger is written by renaming, and emptied by removing its head.
// FAULT_LOG gets a byte for each such write. FAULT is "KIND N", and strikes write number N, from 0.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int writes;

// Returns -1 if the write has to fail, 1 if graft has to die after it, and otherwise 0.
static int before_write(const char* path) {
  if (strncmp(path, ".graft/", strlen(".graft/")) != 0) return 0;
  // A fault in the index comes to the same as one in the commit that follows it.
  if (strstr(path, "/.holds/") != NULL) return 0;
  const int log = open(getenv("FAULT_LOG"), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  if (write(log, ".", 1) != 1) abort();
  close(log);

  const int number = writes++;
  char kind[32];
  int target = 0;
  if (sscanf(getenv("FAULT"), "%31s %d", kind, &target) != 2 || number < target) return 0;
  if (strcmp(kind, "full_disk") == 0) {
    errno = ENOSPC;
    return -1;
  }
  if (strcmp(kind, "kill_before") == 0) raise(SIGKILL);
  return 1;
}

int rename(const char* from, const char* to) {
  const int fate = before_write(to);
  if (fate < 0) return -1;
  const int result = ((int (*)(const char*, const char*))dlsym(RTLD_NEXT, "rename"))(from, to);
  if (fate > 0) raise(SIGKILL);
  return result;
}

int remove(const char* path) {
  const int fate = before_write(path);
  if (fate < 0) return -1;
  const int result = ((int (*)(const char*))dlsym(RTLD_NEXT, "remove"))(path);
  if (fate > 0) raise(SIGKILL);
  return result;
}
