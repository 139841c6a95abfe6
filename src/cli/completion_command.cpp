#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/text.h"

namespace graft::cli {
namespace {

bool takes_path(const Flag& flag) {
  return flag.value_name == "PATH" || flag.value_name == "FILE" || flag.value_name == "DIR";
}

std::string single_quoted(std::string_view text) { return fmt::format("'{}'", replace_all(text, "'", "'\\''")); }

std::string bash_script() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += command.name + " ";
    std::vector<std::string> words = command.word_choices;
    for (const Flag& flag : command.flags) {
      words.push_back("--" + flag.name);
      if (flag.value_name.empty()) continue;
      std::string pattern = fmt::format("{}:--{}", command.name, flag.name);
      if (flag.letter != 0) pattern += fmt::format("|{}:-{}", command.name, flag.letter);
      cases += fmt::format("    {}) choices='{}' ;;\n", pattern, join(flag.choices, " "));
    }
    cases += fmt::format("    {}:*) choices='{}' ;;\n", command.name, join(words, " "));
  }
  return fmt::format(R"(_graft() {{
  local choices='{}--help --version'
  [ "$COMP_CWORD" -gt 1 ] && case "${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD-1]}}" in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "${{COMP_WORDS[COMP_CWORD]}}")
}}
complete -o default -F _graft graft
)",
                     names, cases);
}

std::string zsh_flag(const Flag& flag) {
  std::string value;
  if (!flag.value_name.empty()) {
    value = flag.choices.empty() ? " " : fmt::format("({})", join(flag.choices, " "));
    value = fmt::format(":{}:{}", flag.value_name, takes_path(flag) ? "_files" : value);
  }
  const std::string rest = fmt::format("[{}]{}", replace_all(replace_all(flag.help, "[", "\\["), "]", "\\]"), value);
  std::string specs = " " + single_quoted(fmt::format("*--{}{}", flag.name, rest));
  if (flag.letter != 0) specs += " " + single_quoted(fmt::format("*-{}{}", flag.letter, rest));
  return specs;
}

std::string zsh_script() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += fmt::format("    {}\n", single_quoted(command.name + ":" + command.summary));
    cases += fmt::format("    {}) _arguments '*:word:({})'", command.name, join(command.word_choices, " "));
    for (const Flag& flag : command.flags) cases += zsh_flag(flag);
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef graft
_graft() {{
  local -a names=(
{}  )
  if (( CURRENT == 2 )); then _describe command names; return; fi
  shift words; (( CURRENT-- ))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _graft ]]; then _graft "$@"; else compdef _graft graft; fi
)",
                     names, cases);
}

std::string fish_script() {
  std::string script = "complete -c graft -f\n";
  for (const Command& command : commands()) {
    script += fmt::format("complete -c graft -n __fish_use_subcommand -a {} -d {}\n", command.name,
                          single_quoted(command.summary));
    const std::string within = fmt::format("complete -c graft -n '__fish_seen_subcommand_from {}'", command.name);
    if (!command.word_choices.empty()) script += fmt::format("{} -a '{}'\n", within, join(command.word_choices, " "));
    for (const Flag& flag : command.flags) {
      script += fmt::format("{} -l {} -d {}", within, flag.name, single_quoted(flag.help));
      if (flag.letter != 0) script += fmt::format(" -s {}", flag.letter);
      if (!flag.value_name.empty())
        script += takes_path(flag) ? " -rF" : fmt::format(" -xa '{}'", join(flag.choices, " "));
      script += '\n';
    }
  }
  return script;
}

}  // namespace

int run_completion(const Arguments& arguments) {
  const std::string shell = arguments.words.size() == 1 ? arguments.words[0] : "";
  if (shell == "bash") {
    print_result(bash_script());
  } else if (shell == "zsh") {
    print_result(zsh_script());
  } else if (shell == "fish") {
    print_result(fish_script());
  } else {
    fail(ErrorKind::input, "completion takes one shell: bash, zsh or fish");
  }
  return exit_success;
}

}  // namespace graft::cli
