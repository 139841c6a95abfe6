#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <future>
#include <system_error>
#include <thread>

#include "clients/process/process.h"
#include "clients/process/warden.h"
#include "core/error.h"
#include "core/text.h"
#include "core/workers.h"

namespace graft::process {
namespace {

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

[[noreturn]] void fail_to_start(const std::string& program, int cause) {
  const bool passing = cause == EAGAIN || cause == ENOMEM || cause == EMFILE || cause == ETXTBSY;
  fail(passing ? ErrorKind::transient : ErrorKind::terminal,
       fmt::format("cannot run {}: {}", program, std::generic_category().message(cause)));
}

Pipe open_pipe(const std::string& program) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start(program, errno);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// All that the forked process needs, made beforehand because it may not allocate.
struct Launch {
  const char* path;
  char* const* arguments;
  char* const* environment;
  const char* folder;
  std::array<int, 3> streams;  // -1 keeps graft's
  bool own_group;
  int verdict;  // receives errno if the program does not start
  pid_t parent;
};

[[noreturn]] void become(const Launch& launch) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != launch.parent) ::_exit(1);
  if (launch.own_group) {
    ::setpgid(0, 0);
    warden::watch(::getpid());
  }
  for (int number = 1; number < NSIG; ++number) (void)std::signal(number, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);

  for (int stream = 0; stream < 3; ++stream) {
    if (launch.streams[stream] >= 0) ::dup2(launch.streams[stream], stream);
  }
  ::close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);  // libraries open sockets without that flag
  if (*launch.folder == '\0' || ::chdir(launch.folder) == 0) {
    ::execve(launch.path, launch.arguments, launch.environment);
  }
  const int cause = errno;
  ::_exit(::write(launch.verdict, &cause, sizeof cause) < 0 ? 126 : 127);
}

// The kernel signals a child when the thread that forked it ends, so one thread that never ends forks them all.
// Returns the pid, or minus errno.
pid_t fork_from_lasting_thread(const Launch& launch) {
  static auto* const forker = new Workers(1);
  const auto forked = std::make_shared<std::promise<pid_t>>();
  std::future<pid_t> result = forked->get_future();
  forker->submit([&launch, forked] {
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, nullptr);  // no handler of graft's may run in a fork
    pid_t pid = -EMFILE;
    if (warden::start()) {
      pid = ::fork();
      if (pid == 0) become(launch);
      if (pid < 0) pid = -errno;
    }
    forked->set_value(pid);
  });
  return result.get();
}

void kill_and_reap(pid_t pid) {
  ::kill(-pid, SIGKILL);
  ::kill(pid, SIGKILL);
  warden::forget(pid);
  while (::waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

}  // namespace

Environment current_environment() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::optional<std::filesystem::path> find_program(const std::string& name, const Environment& environment) {
  if (name.find('/') != std::string::npos) {
    return is_program(name) ? std::optional(std::filesystem::absolute(name)) : std::nullopt;
  }
  const auto path = environment.find("PATH");
  for (const std::string& folder : split(path == environment.end() ? "/usr/bin:/bin" : path->second, ':')) {
    const std::filesystem::path candidate = std::filesystem::path(folder) / name;
    if (!folder.empty() && is_program(candidate)) return std::filesystem::absolute(candidate);
  }
  return std::nullopt;
}

Child::Child(const Command& command) {
  const auto path = find_program(command.program, command.environment);
  if (!path) {
    fail(ErrorKind::terminal, fmt::format("cannot run {}: there is no such program", command.program),
         "check that it is installed, executable and on the PATH");
  }
  std::vector<std::string> arguments = command.arguments;
  arguments.insert(arguments.begin(), path->string());
  std::vector<std::string> variables;
  for (const auto& [name, value] : command.environment) variables.push_back(fmt::format("{}={}", name, value));

  Pipe input = command.uses_terminal ? Pipe() : open_pipe(command.program);
  Pipe output = open_pipe(command.program);
  Pipe errors = command.uses_terminal ? Pipe() : open_pipe(command.program);
  Pipe verdict = open_pipe(command.program);
  pid_ = fork_from_lasting_thread({.path = path->c_str(),
                                   .arguments = pointers_to(arguments).data(),
                                   .environment = pointers_to(variables).data(),
                                   .folder = command.folder.c_str(),
                                   .streams = {input.reader.get(), output.writer.get(), errors.writer.get()},
                                   .own_group = !command.uses_terminal,
                                   .verdict = verdict.writer.get(),
                                   .parent = ::getpid()});
  if (pid_ < 0) fail_to_start(command.program, -pid_);

  verdict.writer.close();
  int cause = 0;
  while (::read(verdict.reader.get(), &cause, sizeof cause) < 0 && errno == EINTR) {
  }
  if (cause != 0) {
    kill_and_reap(pid_);
    fail_to_start(command.program, cause);
  }
  input_ = std::move(input.writer);
  output_ = std::move(output.reader);
  errors_ = std::move(errors.reader);
}

Child::~Child() { kill_and_reap(pid_); }

void Child::signal_group(int number) const {
  if (::kill(-pid_, number) != 0) ::kill(pid_, number);
}

std::optional<int> Child::wait(Duration patience) {
  const auto start = Clock::now();
  std::chrono::microseconds pause(200);
  while (!status_) {
    // The child stays a zombie until this object goes, so that its number cannot come to mean another group.
    siginfo_t ending{};
    ::waitid(P_PID, pid_, &ending, WEXITED | WNOHANG | WNOWAIT);
    if (ending.si_pid != 0) {
      status_ = ending.si_code == CLD_EXITED ? ending.si_status : 128 + ending.si_status;
    } else if (std::chrono::duration_cast<Duration>(Clock::now() - start) >= patience) {
      break;
    } else {
      std::this_thread::sleep_for(pause);
      pause = std::min(pause * 2, std::chrono::microseconds(20'000));
    }
  }
  return status_;
}

}  // namespace graft::process
