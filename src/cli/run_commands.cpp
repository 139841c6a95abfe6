// plan, apply, destroy and undo.

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "cli/commands.h"
#include "cli/declaration.h"
#include "cli/interruption.h"
#include "cli/ledger_access.h"
#include "cli/markdown_view.h"
#include "cli/progress_view.h"
#include "cli/report_view.h"
#include "cli/saved_plan.h"
#include "cli/var_files.h"
#include "core/files.h"
#include "core/json_writer.h"
#include "engine/engine.h"

namespace graft::cli {
namespace {

std::optional<std::size_t> parallel_of(const Arguments& arguments) {
  constexpr std::size_t most_parallel = 1024;
  const std::string& text = arguments.parallel;
  if (text == "auto") return std::nullopt;
  std::size_t count = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), count);
  if (parsed.ptr != text.data() + text.size() || parsed.ec != std::errc() || count == 0 || count > most_parallel) {
    fail(ErrorKind::input, fmt::format("--parallel cannot be \"{}\"", text),
         fmt::format("give 1 to {}, or auto", most_parallel));
  }
  return count;
}

Clock::time_point deadline_of(const Arguments& arguments) { return system_time().now() + timeout_of(arguments); }

// A CI job's account says nothing of who set it off.
std::string runner_name() {
  for (const char* variable : {"GRAFT_WHO", "GITHUB_ACTOR", "GITLAB_USER_LOGIN"}) {
    if (std::string name = environment(variable); !name.empty()) return name;
  }
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  const passwd* user = ::getpwuid(::geteuid());
  return fmt::format("{}@{}", user != nullptr ? user->pw_name : std::to_string(::geteuid()), host.data());
}

template <typename Pass>
auto with_progress(const char* doing, const Arguments& arguments, Clock::time_point deadline, const Pass& pass) {
  ProgressView view(doing);
  return pass(engine::Options{.parallel = parallel_of(arguments),
                              .deadline = deadline,
                              .stop = &interruption(),
                              .wait_until_ready = arguments.wait,
                              .who = runner_name(),
                              .on_progress = [&](const engine::Progress& progress) { view.on_progress(progress); },
                              .selection = {arguments.only, arguments.skip}});
}

engine::Plan make_plan(const engine::Work& work, const Arguments& arguments, Clock::time_point deadline,
                       const std::vector<Error>& warnings) {
  engine::Plan plan =
      with_progress("planning", arguments, deadline, [&](const auto& options) { return engine::plan(work, options); });
  plan.report.warnings.insert(plan.report.warnings.begin(), warnings.begin(), warnings.end());
  return plan;
}

bool wants_document(const Arguments& arguments) { return arguments.wants_json() || arguments.wants_markdown(); }

void print_document(const Report& report, const Arguments& arguments, bool is_done) {
  print_result(arguments.wants_json() ? to_pretty_json(to_value(report)) + "\n" : render_markdown(report, is_done));
}

// With -o json or markdown a program reads standard output, so it gets its one document whatever happens.
int reporting_failure(const Arguments& arguments, const std::function<int()>& command) {
  catch_interruptions();
  try {
    return command();
  } catch (const Failure& failure) {
    if (wants_document(arguments))
      print_document({.stack = arguments.stack, .errors = failure.errors()}, arguments, false);
    throw;
  }
}

void show_plan(const Report& plan, const Arguments& arguments) {
  print_warnings(plan.warnings);
  if (!wants_document(arguments)) {
    print_result(render_plan(plan, Painter(Stream::results)));
  } else if (!arguments.yes) {
    print_message(render_plan(plan, Painter(Stream::messages)));
  }
}

struct Course {
  engine::Work work;
  std::string question;
  std::vector<Error> warnings;
  const SavedPlan* saved = nullptr;
};

// Plans, shows the plan, asks, and then writes within that plan.
int plan_then_write(const Course& course, const Arguments& arguments) {
  Clock::time_point deadline = deadline_of(arguments);
  const engine::Plan plan = make_plan(course.work, arguments, deadline, course.warnings);
  const Report& planned = plan.report;
  show_plan(planned, arguments);
  if (course.saved != nullptr) {
    if (planned.failed()) throw Failure(errors_of(planned));
    check_still_current(*course.saved, planned);
  }
  const bool does_anything = !planned.stops_run() && (plan.settlement ? planned.changes_ledger : !interruption());
  if (does_anything && !arguments.yes) {
    confirm(course.question);
    deadline = deadline_of(arguments);  // the time that a person took to read does not count
  }

  Report result = with_progress("reading", arguments, deadline,
                                [&](const auto& options) { return engine::apply(plan, course.work, options); });
  std::erase_if(result.warnings,
                [&](const Error& warning) { return std::ranges::count(planned.warnings, warning) != 0; });
  print_warnings(result.warnings);
  result.warnings.insert(result.warnings.begin(), planned.warnings.begin(), planned.warnings.end());
  print_errors(errors_of(result));
  if (wants_document(arguments)) {
    print_document(result, arguments, true);
  } else {
    print_result(render_result(result, Painter(Stream::results)));
  }
  return result.failed() ? exit_failure : exit_success;
}

int apply_input(std::vector<input::Source> sources, const Arguments& arguments, const SavedPlan* saved) {
  const Declaration declared = declare(std::exchange(sources, {}), arguments, Purpose::run);
  if (!arguments.yes) require_terminal("apply");
  const std::unique_ptr<Ledger> ledger = lock_ledger(declared.stack.name, arguments);
  const engine::Work work{declared.stack.name, &declared.stack, declared.toolkit.drivers, *ledger};
  return plan_then_write({work, "Apply this plan?", declared.warnings, saved}, arguments);
}

}  // namespace

int run_plan(const Arguments& arguments) {
  return reporting_failure(arguments, [&] {
    const Arguments given = with_var_files_read(arguments);
    std::vector<input::Source> sources = read_input(given);
    const Declaration declared = declare(sources, given, Purpose::run);
    const std::unique_ptr<Ledger> ledger = read_ledger(declared.stack.name, given);
    const engine::Work work{declared.stack.name, &declared.stack, declared.toolkit.drivers, *ledger};
    const Report plan = make_plan(work, given, deadline_of(given), declared.warnings).report;
    if (!plan.failed() && !given.plan_out.empty()) save_plan(given.plan_out, std::move(sources), given, plan);
    print_warnings(plan.warnings);
    if (wants_document(given)) {
      print_document(plan, given, false);
    } else {
      print_result(render_plan(plan, Painter(Stream::results)));
    }
    print_errors(errors_of(plan));
    if (plan.failed()) return exit_failure;
    return given.detailed_exit_code && plan.has_changes() ? exit_changes_pending : exit_success;
  });
}

int run_apply(const Arguments& arguments) {
  return reporting_failure(arguments, [&] {
    const Arguments given = with_var_files_read(arguments);
    if (given.plan_in.empty()) return apply_input(read_input(given), given, nullptr);
    const SavedPlan saved = read_saved_plan(given.plan_in);
    return apply_input(saved.sources, arguments_for(saved, given), &saved);
  });
}

int run_destroy(const Arguments& arguments) {
  return reporting_failure(arguments, [&] {
    const StackName stack = named_stack(arguments);
    if (!arguments.yes) require_terminal("destroy");
    const wiring::Toolkit toolkit = wiring::make_toolkit(arguments.kube());
    const std::unique_ptr<Ledger> ledger = lock_ledger(stack, arguments);
    Course course{{stack, nullptr, toolkit.drivers, *ledger}, "Destroy this stack?"};
    if (ledger->is_new()) course.warnings.push_back(missing_ledger(stack, arguments));
    return plan_then_write(course, arguments);
  });
}

int run_undo(const Arguments& arguments) {
  return reporting_failure(arguments, [&] {
    const StackName stack = named_stack(arguments);
    if (!arguments.yes) require_terminal("undo");
    const wiring::Toolkit toolkit = wiring::make_toolkit(arguments.kube());
    const std::unique_ptr<Ledger> ledger = lock_ledger(stack, arguments);
    if (ledger->is_new()) throw Failure(missing_ledger(stack, arguments));
    return plan_then_write({{stack, nullptr, toolkit.drivers, *ledger, true}, "Undo this?"}, arguments);
  });
}

}  // namespace graft::cli
