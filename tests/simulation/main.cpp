// Plays random histories on every core, and prints those that break a promise. Usage: simulate [COUNT [FIRST_SEED]]

#include <fmt/core.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "core/clock.h"
#include "core/workers.h"
#include "simulation/history.h"

int main(int count, char** words) {
  constexpr int most_shown = 10;
  const std::size_t histories = count > 1 ? std::strtoull(words[1], nullptr, 10) : 10'000;
  const std::uint64_t first_seed = count > 2 ? std::strtoull(words[2], nullptr, 10) : 0;
  const unsigned threads = std::max(std::thread::hardware_concurrency(), 1U);
  std::atomic<int> broken = 0;
  const graft::Clock::time_point start = graft::system_time().now();
  graft::parallel_for(histories, threads, [&](std::size_t index) {
    namespace simulation = graft::simulation;
    const std::uint64_t seed = first_seed + index;
    const auto cast = seed % 4 == 3 ? simulation::Cast::several_stacks : simulation::Cast::one_stack;
    if (simulation::replay(cast, simulation::random_history(seed)).breach.empty()) return;
    if (broken++ < most_shown) fmt::print("{}\n", simulation::simulate(cast, seed));
  });
  const std::chrono::duration<double> taken = graft::system_time().now() - start;
  fmt::print("{} of {} histories broke a promise; {:.0f} histories a minute on {} threads\n", broken.load(), histories,
             static_cast<double>(histories) * 60 / taken.count(), threads);
  return broken == 0 ? 0 : 1;
}
