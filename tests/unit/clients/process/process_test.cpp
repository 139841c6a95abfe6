#include "clients/process/process.h"

#include <gtest/gtest.h>

#include <csignal>
#include <memory>
#include <thread>

#include "core/error.h"
#include "core/files.h"

namespace graft::process {
namespace {

using namespace std::chrono_literals;

Command shell(const std::string& script) { return {.program = "sh", .arguments = {"-c", script}}; }

bool ends_soon(const std::string& pid) {
  for (int attempt = 0; attempt < 500; ++attempt) {
    const Outcome state = run(shell("cat /proc/" + pid + "/stat"));
    if (state.code != 0 || state.output.find(") Z ") != std::string::npos) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

TEST(Run, CarriesLargeInputBothWays) {
  const std::string text(1'000'000, 'x');
  const Outcome outcome = run(shell("cat; echo oops >&2; exit 3"), {.input = text});
  EXPECT_EQ(outcome.output, text);
  EXPECT_EQ(outcome.errors, "oops\n");
  EXPECT_EQ(outcome.code, 3);
}

TEST(Run, SurvivesAProgramThatReadsNothing) {
  EXPECT_EQ(run(shell("exit 0"), {.input = std::string(1'000'000, 'x')}).code, 0);
}

TEST(Run, EndsWithTheProgramAndTakesItsLeftoversAlong) {
  EXPECT_TRUE(ends_soon(run(shell("sleep 100 & printf $!")).output));
}

TEST(Run, GivesUpAtTheTimeout) { EXPECT_THROW(run(shell("sleep 100"), {.timeout = 50ms}), Failure); }

TEST(Run, ReportsASignal) { EXPECT_EQ(run(shell("kill -TERM $$")).code, 128 + SIGTERM); }

TEST(Child, RefusesWhatCannotStart) {
  EXPECT_THROW(Child({.program = "no-such-program"}), Failure);
  EXPECT_THROW(Child({.program = "sh", .folder = "/no/such/folder"}), Failure);
}

TEST(Child, OutlivesTheThreadThatStartedIt) {
  std::unique_ptr<Child> child;
  std::thread([&] { child = std::make_unique<Child>(shell("sleep 100")); }).join();
  EXPECT_EQ(child->wait(50ms), std::nullopt);
  child->signal_group(SIGINT);
  EXPECT_EQ(child->wait(10s), 128 + SIGINT);
}

TEST(Child, LeavesNoGrandchildWhenGraftIsKilled) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const std::string note = testing::TempDir() + "graft-grandchild-" + std::to_string(::getsid(0));
  const auto die = [&] {
    run(shell("sleep 100 & printf $! >" + note + "; echo started; wait"),
        {.on_output = [](std::string_view) { (void)std::raise(SIGKILL); }});
  };
  EXPECT_EXIT(die(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_TRUE(ends_soon(read_file(note)));
  std::filesystem::remove(note);
}

}  // namespace
}  // namespace graft::process
