#include "backends/terraform/tofu.h"

#include <algorithm>

#include "clients/plugin/plugin_process.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::terraform {
namespace {

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](std::string_view phrase) { return text.find(phrase) != std::string_view::npos; });
}

// Neither tofu nor a provider gives its errors a code.
ErrorKind kind_of_tofu_error(std::string_view text) {
  if (mentions_any(text,
                   {"StatusCode: 401", "StatusCode: 403", "AccessDenied", "UnauthorizedOperation", "Error 403"})) {
    return ErrorKind::denied;
  }
  const bool passes = mentions_any(
      text, {"Error acquiring the state lock", "Saved plan is stale", "Throttling", "RequestLimitExceeded",
             "StatusCode: 429", "StatusCode: 500", "StatusCode: 502", "StatusCode: 503", "Plugin did not respond"});
  return passes ? ErrorKind::transient : ErrorKind::terminal;
}

std::string describe_diagnostic(const Value& diagnostic) {
  std::string text;
  if (diagnostic["address"].is_string()) {
    text = diagnostic["address"].str() + ": ";
  } else if (const Value& range = diagnostic["range"]; range.is_map()) {
    text = fmt::format("{}:{}: ", range["filename"].str(), range["start"]["line"].int_or(0));
  }
  text += diagnostic["summary"].str();
  if (!diagnostic["detail"].str().empty()) text += ": " + diagnostic["detail"].str();
  return text;
}

std::string on_one_line(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string& line : split(text, '\n')) {
    if (!trim(line).empty()) lines.emplace_back(trim(line));
  }
  return join(lines, " ");
}

}  // namespace

Tofu::Tofu(std::filesystem::path folder, process::Environment environment) {
  std::optional<std::filesystem::path> program = process::find_program("tofu", environment);
  if (!program) program = process::find_program("terraform", environment);
  if (!program) {
    fail(ErrorKind::terminal, "neither tofu nor terraform is on PATH", "install OpenTofu: https://opentofu.org");
  }
  // Extra arguments could approve, lock or target behind graft's back.
  std::erase_if(environment, [](const auto& variable) { return variable.first.starts_with("TF_CLI_ARGS"); });
  plugin::silence_provider_logs(environment);
  environment["TF_CLI_ARGS"] = "-no-color";
  environment["TF_IN_AUTOMATION"] = "1";
  environment["TF_INPUT"] = "0";
  environment["CHECKPOINT_DISABLE"] = "1";
  environment["GIT_TERMINAL_PROMPT"] = "0";
  name_ = program->filename().string();
  base_ = {.program = std::filesystem::absolute(*program).string(),
           .environment = std::move(environment),
           .folder = std::move(folder)};
}

process::Command Tofu::command(std::vector<std::string> arguments) const {
  process::Command command = base_;
  command.arguments = std::move(arguments);
  return command;
}

void Tofu::fail_with(const std::string& verb, const std::string& text, Value::Items diagnostics) const {
  throw TofuFailure({kind_of_tofu_error(text), fmt::format("{} {}: {}", name_, verb, on_one_line(text))},
                    std::move(diagnostics));
}

std::string Tofu::run(std::vector<std::string> arguments) const {
  const std::string verb = arguments.front();
  process::Outcome outcome = process::run(command(std::move(arguments)));
  if (outcome.code != 0) {
    fail_with(verb, outcome.errors.empty() ? fmt::format("it ended with status {}", outcome.code) : outcome.errors, {});
  }
  return std::move(outcome.output);
}

// For a state that was never written, some backends give nothing, and others a blank one with no lineage.
std::string Tofu::pull_state() const {
  std::string text = run({"state", "pull"});
  constexpr std::size_t longest_blank = 1024;
  if (text.size() > longest_blank) return text;
  const bool is_blank = trim(text).empty() || input::parse_json(text, name_ + "'s state")["lineage"].str().empty();
  return is_blank ? "" : text;
}

void Tofu::stream(std::vector<std::string> arguments, const std::function<void(const Value&)>& on_event) const {
  const std::string verb = arguments.front();
  Value::Items errors;
  std::string unread;
  const auto take_lines = [&](std::string_view bytes) {
    unread += bytes;
    for (std::size_t end = unread.find('\n'); end != std::string::npos; end = unread.find('\n')) {
      std::string line = unread.substr(0, end);
      unread.erase(0, end + 1);
      if (!line.starts_with('{')) continue;
      const Value event = input::parse_json(std::move(line), name_ + "'s output");
      if (event["diagnostic"]["severity"].str() == "error") errors.push_back(event["diagnostic"]);
      if (on_event) on_event(event);
    }
  };
  const process::Outcome outcome = process::run(command(std::move(arguments)), {.on_output = take_lines});
  if (outcome.code == 0) return;
  constexpr std::size_t most_shown = 5;
  std::vector<std::string> texts;
  for (const Value& error : errors) texts.push_back(describe_diagnostic(error));
  if (texts.empty()) texts.push_back(fmt::format("it ended with status {}. {}", outcome.code, outcome.errors));
  fail_with(verb, join_some(texts, most_shown), std::move(errors));
}

}  // namespace graft::terraform
