// plan, apply and destroy.

#include <algorithm>
#include <charconv>
#include <utility>

#include "cli/commands.h"
#include "cli/declaration.h"
#include "cli/interruption.h"
#include "cli/ledger_access.h"
#include "cli/progress_view.h"
#include "cli/report_view.h"
#include "cli/saved_plan.h"
#include "core/json_writer.h"
#include "engine/engine.h"

namespace graft::cli {
namespace {

using Pass = std::function<Report(const engine::Options&)>;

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

engine::Options options_from(const Arguments& arguments) {
  return {.parallel = parallel_of(arguments),
          .deadline = Clock::now() + timeout_of(arguments),
          .stop = &interruption(),
          .wait_until_ready = arguments.wait};
}

Report run_pass(const Pass& pass, engine::Options options) {
  ProgressView view(options.write ? "reading" : "planning");
  options.on_progress = [&](const engine::Progress& progress) { view.on_progress(progress); };
  return pass(options);
}

void print_json(const Report& report) { print_result(to_pretty_json(to_value(report)) + "\n"); }

// With -o json a program reads standard output, so it gets its one document whatever happens.
int reporting_failure(const Arguments& arguments, const std::function<int()>& command) {
  catch_interruptions();
  try {
    return command();
  } catch (const Failure& failure) {
    if (arguments.wants_json()) print_json({.stack = arguments.stack, .errors = failure.errors()});
    throw;
  }
}

// A fault in the input stops every write, those of sound resources too.
Report called_off(Report plan) {
  for (Row& row : plan.rows) {
    if (row.error) continue;
    row = {.id = row.id, .label = row.label, .reason = "the run was stopped before any write", .blocked = true};
    row.error = Error{ErrorKind::terminal, "not tried: " + row.reason};
  }
  plan.outputs = Value();
  return plan;
}

void show_plan(const Report& plan, const Arguments& arguments) {
  print_warnings(plan.warnings);
  if (!arguments.wants_json()) {
    print_result(render_plan(plan, Painter(Stream::results)));
  } else if (!arguments.yes) {
    print_message(render_plan(plan, Painter(Stream::messages)));
  }
}

struct Course {
  Pass pass;
  std::string question;
  std::vector<Error> warnings;
  const SavedPlan* saved = nullptr;
};

// Plans, shows the plan, asks, and then writes within that plan.
int plan_then_write(const Course& course, const Arguments& arguments) {
  engine::Options options = options_from(arguments);
  options.record_if_settled = arguments.yes && course.saved == nullptr;
  Report plan = run_pass(course.pass, options);
  plan.warnings.insert(plan.warnings.begin(), course.warnings.begin(), course.warnings.end());
  show_plan(plan, arguments);
  if (course.saved != nullptr) {
    if (plan.failed()) throw Failure(errors_of(plan));
    check_still_current(*course.saved, plan);
  }

  Report result;
  if (engine::has_input_error(plan) || (interruption() && !plan.is_settled())) {
    if (interruption()) plan.errors.push_back({ErrorKind::terminal, "interrupted before any write"});
    result = called_off(std::move(plan));
  } else if (plan.is_settled() && (options.record_if_settled || !plan.changes_ledger)) {
    result = std::move(plan);
  } else {
    if (!arguments.yes) {
      confirm(course.question);
      options = options_from(arguments);  // the time that a person took to read does not count
    }
    options.write = true;
    options.bound = &plan;
    options.handed_over = plan.handed_over;
    result = run_pass(course.pass, options);
    std::erase_if(result.warnings, [&](const Error& warning) {
      return std::find(plan.warnings.begin(), plan.warnings.end(), warning) != plan.warnings.end();
    });
    print_warnings(result.warnings);
    result.warnings.insert(result.warnings.begin(), plan.warnings.begin(), plan.warnings.end());
  }
  print_errors(errors_of(result));
  if (arguments.wants_json()) {
    print_json(result);
  } else {
    print_result(render_result(result, Painter(Stream::results)));
  }
  return result.failed() ? exit_failure : exit_success;
}

int apply_input(std::vector<input::Source> sources, const Arguments& arguments, const SavedPlan* saved) {
  const Declaration declared = declare(std::exchange(sources, {}), arguments, Purpose::run);
  if (!arguments.yes) require_terminal("apply");
  const std::unique_ptr<Ledger> ledger = lock_ledger(declared.stack.name, arguments);
  const Pass pass = [&](const engine::Options& options) {
    return engine::reconcile(declared.stack, declared.toolkit.drivers, *ledger, options);
  };
  return plan_then_write({pass, "Apply this plan?", declared.warnings, saved}, arguments);
}

}  // namespace

int run_plan(const Arguments& arguments) {
  return reporting_failure(arguments, [&] {
    std::vector<input::Source> sources = read_input(arguments);
    const Declaration declared = declare(sources, arguments, Purpose::run);
    const std::unique_ptr<Ledger> ledger = read_ledger(declared.stack.name, arguments);
    const Pass pass = [&](const engine::Options& options) {
      return engine::reconcile(declared.stack, declared.toolkit.drivers, *ledger, options);
    };
    Report plan = run_pass(pass, options_from(arguments));
    plan.warnings.insert(plan.warnings.begin(), declared.warnings.begin(), declared.warnings.end());
    if (!plan.failed() && !arguments.plan_out.empty())
      save_plan(arguments.plan_out, std::move(sources), arguments, plan);
    print_warnings(plan.warnings);
    if (arguments.wants_json()) {
      print_json(plan);
    } else {
      print_result(render_plan(plan, Painter(Stream::results)));
    }
    print_errors(errors_of(plan));
    if (plan.failed()) return exit_failure;
    return arguments.detailed_exit_code && plan.has_changes() ? exit_changes_pending : exit_success;
  });
}

int run_apply(const Arguments& arguments) {
  return reporting_failure(arguments, [&] {
    if (arguments.plan_in.empty()) return apply_input(read_input(arguments), arguments, nullptr);
    const SavedPlan saved = read_saved_plan(arguments.plan_in);
    return apply_input(saved.sources, arguments_for(saved, arguments), &saved);
  });
}

int run_destroy(const Arguments& arguments) {
  return reporting_failure(arguments, [&] {
    const StackName stack = named_stack(arguments);
    if (!arguments.yes) require_terminal("destroy");
    const wiring::Toolkit toolkit = wiring::make_toolkit(arguments.kube());
    const std::unique_ptr<Ledger> ledger = lock_ledger(stack, arguments);
    Course course{
        [&](const engine::Options& options) { return engine::destroy(stack, toolkit.drivers, *ledger, options); },
        "Destroy this stack?"};
    if (ledger->is_new()) course.warnings.push_back(missing_ledger(stack, arguments));
    return plan_then_write(course, arguments);
  });
}

}  // namespace graft::cli
