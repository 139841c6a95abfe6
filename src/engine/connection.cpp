#include "engine/connection.h"

#include <algorithm>
#include <utility>

#include "engine/job.h"

namespace graft::engine {
namespace {

constexpr std::size_t fewest_readers = 8;
constexpr std::size_t preparers = 4;

}  // namespace

Connection::Connection(Driver& driver, std::size_t parallel)
    : driver_(driver), writers_(std::max<std::size_t>(parallel, 1)), readers_(std::max(parallel, fewest_readers)) {}

void Connection::flush() {
  if (gathered_.empty()) return;
  readers_.submit([this, jobs = std::exchange(gathered_, {})]() mutable { observe(std::move(jobs)); });
}

void Connection::open(const Subject& subject) {
  const std::lock_guard lock(opening_);
  if (backend_) return;
  std::shared_ptr<Backend> backend = driver_.connect(subject);
  place_ = backend->place();
  backend_ = std::move(backend);
}

// A job that fails a step, or has to wait its turn, takes itself out of the batch.
void Connection::observe(std::vector<Job*> jobs) {
  if (const auto failure = failure_of([&] { open(jobs.front()->subject()); })) {
    for (Job* job : jobs) job->on_failure(*failure);
    return;
  }
  parallel_for(jobs.size(), preparers, [&](std::size_t index) {
    if (!jobs[index]->prepare()) jobs[index] = nullptr;
  });
  std::erase_if(jobs, [](Job* job) { return job == nullptr || !job->admit(); });
  if (jobs.empty()) return;

  std::vector<const Subject*> subjects;
  subjects.reserve(jobs.size());
  for (const Job* job : jobs) subjects.push_back(&job->subject());
  std::vector<Observation> observations;
  if (const auto failure = failure_of([&] { observations = backend_->observe(subjects); })) {
    for (Job* job : jobs) job->on_failure(*failure);
    return;
  }
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    jobs[index]->set_observation(std::move(observations.at(index)));
    if (index + 1 < jobs.size()) readers_.submit([job = jobs[index]] { job->on_observed(); });
  }
  jobs.back()->on_observed();
}

}  // namespace graft::engine
