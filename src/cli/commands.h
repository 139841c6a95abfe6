#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cli/arguments.h"

namespace graft::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_changes_pending = 2;

struct Flag {
  std::string name;  // without its dashes
  char letter = 0;
  std::string value_name;  // empty for a switch
  std::string help;
  std::variant<bool Arguments::*, std::string Arguments::*, std::vector<std::string> Arguments::*> field;
  std::vector<std::string> choices;
  bool required = false;
};

// The parser, --help, the man page and shell completion are all made from these.
struct Command {
  std::string name;
  std::string summary;
  int (*run)(const Arguments&) = nullptr;
  std::vector<Flag> flags;
  std::vector<std::string> examples;
  std::string words;                      // the positional arguments in the usage line; empty if it takes none
  std::vector<std::string> word_choices;  // for completion
};

inline constexpr std::string_view tagline =
    "make Kubernetes objects and cloud resources match a declaration, whether or not they exist";

const std::vector<Command>& commands();

Value read_tag_flags(const std::vector<std::string>& flags);  // each KEY=VALUE, as a map

int run_plan(const Arguments& arguments);
int run_apply(const Arguments& arguments);
int run_destroy(const Arguments& arguments);
int run_status(const Arguments& arguments);
int run_forget(const Arguments& arguments);
int run_copy_ledger(const Arguments& arguments);
int run_move(const Arguments& arguments);
int run_history(const Arguments& arguments);
int run_undo(const Arguments& arguments);
int run_output(const Arguments& arguments);
int run_validate(const Arguments& arguments);
int run_graph(const Arguments& arguments);
int run_generate(const Arguments& arguments);
int run_types(const Arguments& arguments);
int run_who(const Arguments& arguments);
int run_providers(const Arguments& arguments);
int run_install(const Arguments& arguments);
int run_controller(const Arguments& arguments);
int run_completion(const Arguments& arguments);
int run_manual(const Arguments& arguments);

}  // namespace graft::cli
