// A sample of what `make simulate` plays.

#include <gmock/gmock.h>

#include "simulation/history.h"

namespace graft::simulation {
namespace {

TEST(Simulation, RandomHistoriesKeepThePromises) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) ASSERT_EQ(simulate(seed), "");
}

TEST(Simulation, RandomHistoriesKeepThePromisesWithThreads) {
  for (std::uint64_t seed = 0; seed < 25; ++seed) ASSERT_EQ(simulate(seed, true), "");
}

TEST(Simulation, ASeedAlwaysTellsTheSameStory) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const std::string story = replay(random_history(seed), false, true).story;
    EXPECT_THAT(story, testing::EndsWith("destroy\n"));
    EXPECT_EQ(replay(random_history(seed), false, true).story, story);
  }
}

}  // namespace
}  // namespace graft::simulation
