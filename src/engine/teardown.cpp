#include "engine/teardown.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "engine/ordering.h"

namespace graft::engine {
namespace {

// A record's teardown, or a gate that stands for an id: dependants come before the gate, and the records of that id and
// of its parts come after it.
struct TeardownStep {
  std::unique_ptr<TeardownJob> job;
  std::size_t pending = 0;
  std::string stuck_on;  // the id of an earlier step that failed or is still waited for
  bool failed = false;
  bool follows_write = false;
};

class TeardownGraph {
 public:
  TeardownGraph(Run& run, Rows& rows, std::vector<RecordBook::Shared> records, const JobMaker& make_job)
      : run_(run), rows_(rows), records_(std::move(records)) {
    for (const RecordBook::Shared& record : records_) {
      steps_.push_back({make_job(record, rows.unique_id(*record), fates_)});
    }
    link();
  }

  void run() {
    survey();
    remaining_ = steps_.size();
    for (std::size_t index = 0; index < steps_.size(); ++index) {
      if (steps_[index].pending == 0) run_.loop.post([this, index] { begin(index); });
    }
    run_.drive_until([this] { return remaining_ == 0; });
    run_.join_workers();
    for (const std::size_t index : order_) rows_.add(std::move(steps_[index].job->row()), records_[index]->row);
  }

 private:
  // What an abandoned object needs is told by the live objects, so all that may matter is looked at before any goes.
  void survey() {
    std::vector<std::vector<ownership::Leaver>> on_record;
    std::set<std::string> places;  // where something could be needed
    for (std::size_t index = 0; index < records_.size(); ++index) {
      for (const ownership::Leaver& leaver : on_record.emplace_back(steps_[index].job->leavers_on_record())) {
        const bool may_go = leaver.teardown == Teardown::remove ||
                            (leaver.teardown == Teardown::release && !leaver.record->lifecycle.on_delete);
        if (may_go) places.insert(leaver.record->place.id);
      }
    }
    const auto matters = [&](const ownership::Leaver& leaver) {
      return places.contains(leaver.record->place.id) && !leaver.record->lifecycle.only_watches();
    };
    for (std::size_t index = 0; index < records_.size(); ++index) {
      if (std::ranges::none_of(on_record[index], matters)) continue;
      ++remaining_;
      steps_[index].job->survey([this] { --remaining_; });
    }
    run_.drive_until([this] { return remaining_ == 0; });
    settle_fates();
    for (std::size_t index = 0; index < records_.size(); ++index) {
      if (steps_[index].job->row().error) stop_for_unseen(index, on_record);
    }
  }

  // What has to stay is recorded as such, since the object that needs it may be forgotten first.
  void settle_fates() {
    std::vector<ownership::Leaver> leavers;
    for (std::size_t index = 0; index < records_.size(); ++index) {
      const std::vector<ownership::Leaver>& own = steps_[index].job->leavers();
      leavers.insert(leavers.end(), own.begin(), own.end());
    }
    fates_.needed = ownership::needed_by_abandoned(leavers);
    for (const ownership::Leaver& leaver : leavers) {
      const RecordBook::Shared stored = run_.records.find(leaver.record->slot);
      if (fates_.needed.contains(leaver.record->slot) && stored) {
        Record kept = *stored;
        kept.lifecycle.on_delete = Teardown::abandon;
        run_.records.put(std::make_shared<const Record>(std::move(kept)));
      } else if (leaver.teardown == Teardown::remove) {
        for (const std::string& id : leaver.links->ids) fates_.add_deletion(id);
      }
    }
  }

  // If one that is to be abandoned cannot be read, anything in its place may be what it needs.
  void stop_for_unseen(std::size_t unseen, const std::vector<std::vector<ownership::Leaver>>& on_record) {
    for (const ownership::Leaver& kept : on_record[unseen]) {
      if (kept.teardown != Teardown::abandon) continue;
      const auto may_be_needed = [&](const ownership::Leaver& leaver) {
        return leaver.record->place.id == kept.record->place.id && !leaver.record->lifecycle.on_delete;
      };
      for (std::size_t index = 0; index < records_.size(); ++index) {
        if (index == unseen || std::ranges::none_of(on_record[index], may_be_needed)) continue;
        steps_[index].stuck_on = steps_[unseen].job->row().id;
        steps_[index].failed = true;
      }
    }
  }

  void link() {
    std::unordered_map<std::string_view, std::size_t> gates;
    later_.resize(records_.size());
    for (std::size_t index = 0; index < records_.size(); ++index) {
      for (const std::string& id : records_[index]->depends_on) {
        later_[index].push_back(gates.emplace(id, records_.size() + gates.size()).first->second);
      }
    }
    later_.resize(records_.size() + gates.size());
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
    std::vector<Ranking> rankings;
    rankings.reserve(records_.size());
    for (const auto& record : records_) rankings.push_back(run_.drivers.at(record->kind)->rank_at_teardown(*record));
    for (const Gate& gate : gates_for(rankings, later_)) add_as_node(gate, later_);
    steps_.resize(later_.size());
    for (const std::vector<std::size_t>& list : later_) {
      for (const std::size_t next : list) ++steps_[next].pending;
    }
  }

  void begin(std::size_t index) {
    TeardownStep& step = steps_[index];
    if (!step.job) return end(index);
    order_.push_back(index);
    if (step.stuck_on.empty() || step.job->row().error) {
      return step.job->tear_down([this, index] { end(index); }, step.follows_write);
    }
    mark_blocked(step.job->row(), step.stuck_on + " has to go first", step.failed);
    end(index);
  }

  void end(std::size_t index) {
    TeardownStep& step = steps_[index];
    if (step.job && step.stuck_on.empty() && (step.job->row().error || !step.job->row().waiting_for.empty())) {
      step.stuck_on = step.job->row().id;
      step.failed = step.job->row().error.has_value();
    }
    for (const std::size_t next : later_[index]) {
      steps_[next].follows_write |= step.follows_write || (step.job && step.job->has_written());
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
  Fates fates_;
  std::vector<TeardownStep> steps_;  // the records, then the gates
  Edges later_;
  std::vector<std::size_t> order_;
  std::size_t remaining_ = 0;
};

}  // namespace

void run_backwards(Run& run, Rows& rows, std::vector<RecordBook::Shared> records, const JobMaker& make_job) {
  TeardownGraph(run, rows, std::move(records), make_job).run();
}

void tear_down_left_over(Run& run, Rows& rows) {
  std::vector<RecordBook::Shared> records = run.records.left_over();
  const std::string awaited = !records.empty() && run.options.teardown_awaits ? run.options.teardown_awaits() : "";
  for (RecordBook::Shared& record : records) {
    record = run.records.find(record->slot);
    if (!awaited.empty()) {
      Row row{.id = rows.unique_id(*record), .label = record->label};
      mark_blocked(row, awaited, false);
      rows.add(std::move(row), record->row);
    } else if (record->is_superseded && run.records.is_declared(record->id)) {
      Record replaced = *record;
      replaced.lifecycle.on_delete = Teardown::remove;
      record = std::make_shared<const Record>(std::move(replaced));
      run.records.put(record);
    }
  }
  if (!awaited.empty()) return;
  run_backwards(run, rows, std::move(records), [&](const RecordBook::Shared& record, std::string row_id, Fates& fates) {
    return std::make_unique<TeardownJob>(run, record, std::move(row_id), fates);
  });
}

}  // namespace graft::engine
