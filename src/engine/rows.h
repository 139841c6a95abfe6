#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/record.h"
#include "model/report.h"

namespace graft::engine {

// Gathers a run's rows, and folds the parts of one manifest into its single row.
class Rows {
 public:
  void reserve(std::size_t count) { rows_.reserve(count); }
  // `whole` is the id of the row that it is a part of, if any.
  void add(Row row, const std::string& whole);
  // The id for a record's teardown row: its own, unless its resource goes on with another object.
  std::string unique_id(const Record& record);

  bool is_complete() const { return complete_; }  // no row so far has failed
  bool any_waits() const { return waits_; }
  std::vector<Row> take();

 private:
  std::vector<Row> rows_;
  std::unordered_map<std::string, std::size_t> wholes_;
  std::unordered_set<std::string> ids_;
  bool ids_known_ = false;
  bool complete_ = true;
  bool waits_ = false;
};

// For a resource that was not tried because another failed, or is still waited for.
void mark_blocked(Row& row, const std::string& why, bool other_failed);

}  // namespace graft::engine
