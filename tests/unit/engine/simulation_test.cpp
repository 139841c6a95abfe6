// A sample of what `make simulate` plays.

#include <gmock/gmock.h>

#include "simulation/history.h"

namespace graft::simulation {
namespace {

TEST(Simulation, RandomHistoriesKeepThePromises) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) ASSERT_EQ(simulate(Cast::one_stack, seed), "");
}

TEST(Simulation, RandomHistoriesKeepThePromisesWithThreads) {
  for (std::uint64_t seed = 0; seed < 25; ++seed) ASSERT_EQ(simulate(Cast::one_stack, seed, true), "");
}

TEST(Simulation, SeveralStacksLoseNothingAndLeaveNothing) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) ASSERT_EQ(simulate(Cast::several_stacks, seed, seed % 6 == 0), "");
}

TEST(Simulation, ASeedAlwaysTellsTheSameStory) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const std::string story = replay(Cast::one_stack, random_history(seed), false, true).story;
    EXPECT_THAT(story, testing::EndsWith("destroy\n"));
    EXPECT_EQ(replay(Cast::one_stack, random_history(seed), false, true).story, story);
  }
}

}  // namespace
}  // namespace graft::simulation
