#include "clients/plugin/supervisor.h"

#include <gmock/gmock.h>

#include <future>
#include <latch>

#include "manual_time.h"
#include "thrown.h"

namespace graft::plugin {
namespace {

// Processes that answer a request with itself. A request that begins with "panic" or "exit" ends the process.
class Provider {
 public:
  // The first process answers nothing before it has that many calls in flight.
  explicit Provider(int gathered = 0) : gathering_(gathered) {}

  Supervisor supervisor{[this] { return std::make_shared<Process>(*this, starts++ == 0); }};
  std::atomic<int> starts = 0;
  std::atomic<int> writes = 0;

 private:
  class Process final : public Callee {
   public:
    Process(Provider& provider, bool is_first) : provider_(provider), is_first_(is_first) {}
    bool alive() const override { return alive_; }

    std::vector<std::string> call(Method method, const std::string& request, Patience /*patience*/) override {
      if (method == Method::apply) ++provider_.writes;
      if (request.starts_with("panic")) panicked_ = true;
      if (request.starts_with("exit")) exited_ = true;
      if (is_first_ && !provider_.gathering_.try_wait()) provider_.gathering_.arrive_and_wait();
      if (!panicked_ && !exited_) return {request};
      alive_ = false;
      throw Crash({ErrorKind::transient, "crashed"}, panicked_);
    }

   private:
    Provider& provider_;
    bool is_first_;
    std::atomic<bool> alive_ = true;
    std::atomic<bool> panicked_ = false;
    std::atomic<bool> exited_ = false;
  };

  std::latch gathering_;
};

// The reply, or the kind of the error.
std::string outcome_of(Provider& provider, Method method, const std::string& request) {
  try {
    Supervisor& supervisor = provider.supervisor;
    return (method == Method::apply ? supervisor.write(request, request) : supervisor.read(method, request)).at(0);
  } catch (const Failure& failure) {
    return failure.error().kind == ErrorKind::transient ? "transient" : "terminal";
  }
}

std::vector<std::string> at_once(Provider& provider, Method method, const std::vector<std::string>& requests) {
  std::vector<std::future<std::string>> calls;
  calls.reserve(requests.size());
  for (const std::string& request : requests) {
    calls.push_back(std::async(std::launch::async, outcome_of, std::ref(provider), method, request));
  }
  std::vector<std::string> outcomes;
  outcomes.reserve(calls.size());
  for (auto& call : calls) outcomes.push_back(call.get());
  return outcomes;
}

using testing::ElementsAre;

TEST(Supervisor, ReadsThatCrashTheProviderFailAlone) {
  Provider provider(6);
  EXPECT_THAT(at_once(provider, Method::read, {"a", "panic 1", "b", "panic 2", "exit", "c"}),
              ElementsAre("a", "terminal", "b", "terminal", "terminal", "c"));
}

TEST(Supervisor, AnInterruptedWriteIsNotSentAgainAndItsNextAttemptRunsAlone) {
  Provider provider(4);
  const std::vector<std::string> requests{"a", "panic 1", "b", "panic 2"};
  EXPECT_THAT(at_once(provider, Method::apply, requests), testing::Each("transient"));
  EXPECT_EQ(provider.writes, 4);
  EXPECT_THAT(at_once(provider, Method::apply, requests), ElementsAre("a", "terminal", "b", "terminal"));
}

TEST(Supervisor, AKnownCulpritLeavesTheSharedProcessAlone) {
  Provider provider;
  EXPECT_EQ(outcome_of(provider, Method::read, "panic"), "terminal");
  EXPECT_EQ(outcome_of(provider, Method::read, "a"), "a");
  const int before = provider.starts;
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(outcome_of(provider, Method::read, "panic"), "terminal");
    EXPECT_EQ(outcome_of(provider, Method::read, "a"), "a");
  }
  EXPECT_EQ(provider.starts, before + 10);  // the spares
}

TEST(Supervisor, NoNumberOfCulpritsStopsTheOthers) {
  Provider provider;
  for (int culprit = 0; culprit < 20; ++culprit) {
    EXPECT_EQ(outcome_of(provider, Method::plan, fmt::format("panic {}", culprit)), "terminal");
    EXPECT_EQ(outcome_of(provider, Method::plan, "a"), "a");
  }
}

TEST(Supervisor, CallersShareOneFailedStartForAWhile) {
  ManualTime time;
  int starts = 0;
  const auto start = [&]() -> std::shared_ptr<Callee> {
    ++starts;
    fail(ErrorKind::denied, "no credentials");
  };
  Supervisor supervisor(start, time);
  const auto call = [&] { return thrown_by([&] { supervisor.read(Method::read, ""); }); };
  for (int round = 0; round < 3; ++round) EXPECT_THAT(call(), testing::HasSubstr("no credentials"));
  EXPECT_EQ(starts, 1);
  time.sleep_for(std::chrono::seconds(3));
  call();
  EXPECT_EQ(starts, 2);
}

}  // namespace
}  // namespace graft::plugin
