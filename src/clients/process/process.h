#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/clock.h"
#include "core/descriptor.h"

namespace graft::process {

using Environment = std::map<std::string, std::string>;
Environment current_environment();

// A program to run, with no shell.
struct Command {
  std::string program;  // a path, or a name to look for in the environment's PATH
  std::vector<std::string> arguments;
  Environment environment = current_environment();
  std::filesystem::path folder;  // empty for the working directory
  bool uses_terminal = false;    // keeps graft's standard input, standard error and process group, to ask a person
};

std::optional<std::filesystem::path> find_program(const std::string& name, const Environment& environment);

// A running program. It dies with this object and with graft, whichever thread started it. It has a process group of
// its own, so Ctrl-C does not cut its work short.
class Child {
 public:
  explicit Child(const Command& command);  // throws if it cannot be started
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t pid() const { return pid_; }
  Descriptor& input() { return input_; }
  Descriptor& output() { return output_; }
  Descriptor& errors() { return errors_; }

  void signal_group(int number) const;
  // The exit code, or 128 plus the signal; nothing if it still runs after `patience`. One thread waits at a time.
  std::optional<int> wait(Duration patience);

 private:
  pid_t pid_ = -1;
  std::optional<int> status_;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
};

struct Outcome {
  int code = 0;
  std::string output;
  std::string errors;
};

struct RunOptions {
  std::string input;
  std::optional<Duration> timeout;                  // past it the program is killed, and a transient error thrown
  std::function<void(std::string_view)> on_output;  // sees standard output as it comes
};

Outcome run(const Command& command, const RunOptions& options = {});

}  // namespace graft::process
