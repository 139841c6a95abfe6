#include "ledger/lock_holder.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>

#include "core/encoding.h"
#include "core/error.h"
#include "core/files.h"

namespace graft::ledger {
namespace {

std::string host_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace

std::string new_holder_name() {
  return fmt::format("graft on {} (process {}, run {})", host_name(), ::getpid(), random_hex(8));
}

const std::string& this_machine() {
  static const std::string digest = [] {
    std::error_code error;
    const std::string pids = std::filesystem::read_symlink("/proc/self/ns/pid", error);
    std::string boot;
    Diagnostics().attempt({}, [&] { boot = read_file("/proc/sys/kernel/random/boot_id"); });
    return error || boot.empty() ? "" : sha256_hex(host_name() + boot + pids).substr(0, 20);
  }();
  return digest;
}

bool is_dead_process(const std::string& machine, int pid) {
  return !machine.empty() && machine == this_machine() && pid > 0 && ::kill(pid, 0) != 0 && errno == ESRCH;
}

}  // namespace graft::ledger
