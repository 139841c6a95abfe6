#include "engine/teardown.h"

#include <unordered_map>

#include "engine/ordering.h"
#include "engine/teardown_job.h"

namespace graft::engine {
namespace {

// A record's teardown, or a gate that stands for an id: dependants come before the gate, and the records of that id and
// of its parts come after it.
struct TeardownStep {
  std::unique_ptr<TeardownJob> job;
  std::size_t pending = 0;
  std::string stuck_on;  // the id of an earlier step that failed or is still waited for
  bool failed = false;
};

class TeardownGraph {
 public:
  TeardownGraph(Run& run, Rows& rows) : run_(run), rows_(rows), records_(run.records.unclaimed()) {
    for (const RecordBook::Shared& record : records_) {
      steps_.push_back({std::make_unique<TeardownJob>(run, record, rows.unique_id(*record), deletions_)});
    }
    link();
  }

  void run() {
    remaining_ = steps_.size();
    for (std::size_t index = 0; index < steps_.size(); ++index) {
      if (steps_[index].pending == 0) run_.loop.post([this, index] { begin(index); });
    }
    run_.drive_until([this] { return remaining_ == 0; });
    run_.join_workers();
    for (const std::size_t index : order_) rows_.add(std::move(steps_[index].job->row()), records_[index]->row);
  }

 private:
  void link() {
    std::unordered_map<std::string_view, std::size_t> gates;
    later_.resize(records_.size());
    for (std::size_t index = 0; index < records_.size(); ++index) {
      for (const std::string& id : records_[index]->depends_on) {
        later_[index].push_back(gates.emplace(id, records_.size() + gates.size()).first->second);
      }
    }
    later_.resize(records_.size() + gates.size());
    steps_.resize(later_.size());
    for (std::size_t index = 0; index < records_.size(); ++index) {
      const auto follow_gate = [&](const std::string& id) {
        if (const auto gate = gates.find(id); gate != gates.end()) later_[gate->second].push_back(index);
      };
      follow_gate(records_[index]->id);
      for (const std::string& parent : records_[index]->parents) follow_gate(parent);
    }
    // Records from before and after a half-applied change of order can point at one another.
    for (auto cycles = find_cycles(later_); !cycles.empty(); cycles = find_cycles(later_)) {
      for (const std::vector<std::size_t>& cycle : cycles) std::erase(later_[cycle.back()], cycle.front());
    }
    for (const std::vector<std::size_t>& list : later_) {
      for (const std::size_t next : list) ++steps_[next].pending;
    }
  }

  void begin(std::size_t index) {
    TeardownStep& step = steps_[index];
    if (!step.job) return end(index);
    order_.push_back(index);
    if (!step.stuck_on.empty()) {
      mark_blocked(step.job->row(), step.stuck_on + " has to go first", step.failed);
    } else if (!step.job->abandon_unseen()) {
      return step.job->start([this, index] { end(index); });
    }
    end(index);
  }

  void end(std::size_t index) {
    TeardownStep& step = steps_[index];
    if (step.job && step.stuck_on.empty() && (step.job->row().error || !step.job->row().waiting_for.empty())) {
      step.stuck_on = step.job->row().id;
      step.failed = step.job->row().error.has_value();
    }
    for (const std::size_t next : later_[index]) {
      if (!step.stuck_on.empty() && !steps_[next].failed) {
        steps_[next].stuck_on = step.stuck_on;
        steps_[next].failed = step.failed;
      }
      if (--steps_[next].pending == 0) run_.loop.post([this, next] { begin(next); });
    }
    --remaining_;
  }

  Run& run_;
  Rows& rows_;
  std::vector<RecordBook::Shared> records_;
  Deletions deletions_;
  std::vector<TeardownStep> steps_;  // the records, then the gates
  Edges later_;
  std::vector<std::size_t> order_;
  std::size_t remaining_ = 0;
};

}  // namespace

void tear_down_unclaimed(Run& run, Rows& rows) { TeardownGraph(run, rows).run(); }

}  // namespace graft::engine
