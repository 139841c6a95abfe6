#include "controller/runtime/work_queue.h"

#include <gmock/gmock.h>

#include <future>
#include <latch>

namespace graft::controller {
namespace {

using namespace std::chrono_literals;
using Lane = WorkQueue::Lane;

TEST(WorkQueue, RunsEachKeyOnceAndUrgentOnesFirst) {
  std::vector<std::string> order;
  std::latch done(3);
  WorkQueue queue(
      [&](const std::string& key) {
        order.push_back(key);
        done.count_down();
      },
      {.busy = 1, .patience = 1h});
  const Clock::time_point past = Clock::now() - 1min;
  queue.add("routine", past, Lane::routine);
  queue.add("raised", past + 1h, Lane::routine);
  queue.add("urgent", past + 1s, Lane::urgent);
  queue.add("urgent", past + 1h, Lane::routine);
  queue.add("raised", past + 2s, Lane::urgent);
  queue.add("future", past + 1h, Lane::urgent);
  EXPECT_EQ(queue.backlog(), 3U);
  queue.set_paused(false);
  done.wait();
  ASSERT_TRUE(queue.wait_until_idle(Clock::now() + 1min));
  EXPECT_THAT(order, testing::ElementsAre("urgent", "raised", "routine"));
}

TEST(WorkQueue, ASlowKeyHoldsUpOnlyItself) {
  std::latch started(1);
  std::latch release(1);
  std::latch finished(2);
  std::promise<int> slow_runs_meanwhile;
  std::future<int> seen = slow_runs_meanwhile.get_future();
  std::atomic<int> slow_runs = 0;
  WorkQueue queue(
      [&](const std::string& key) {
        if (key == "quick") return slow_runs_meanwhile.set_value(slow_runs);
        if (++slow_runs == 1) started.count_down();
        release.wait();
        finished.count_down();
      },
      {.busy = 1, .patience = 10ms});
  queue.set_paused(false);
  queue.add("slow", Clock::now(), Lane::urgent);
  started.wait();
  queue.add("slow", Clock::now(), Lane::urgent);
  queue.add("quick", Clock::now(), Lane::urgent);
  EXPECT_EQ(seen.get(), 1);
  release.count_down();
  finished.wait();
}

}  // namespace
}  // namespace graft::controller
