#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/rows.h"
#include "engine/run.h"
#include "engine/teardown_job.h"

namespace graft::engine {

using JobMaker = std::function<std::unique_ptr<TeardownJob>(const RecordBook::Shared&, std::string row_id, Fates&)>;

// Runs a job for each record, before those for what it depends on, and adds their rows.
void run_backwards(Run& run, Rows& rows, std::vector<RecordBook::Shared> records, const JobMaker& make_job);

// Tears down the records that no resource has taken.
void tear_down_left_over(Run& run, Rows& rows);

}  // namespace graft::engine
