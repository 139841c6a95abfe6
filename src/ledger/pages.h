#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/hash_table.h"
#include "ledger/store.h"
#include "model/record.h"

namespace graft::ledger {

using Slots = std::set<std::string>;
using Records = HashMap<std::string, std::shared_ptr<const Record>>;

struct Segment {
  std::string name;
  std::vector<std::string> slots;
};

// What is durable.
struct Stored {
  bool exists = false;
  bool is_outdated = false;  // its pages have an older format
  Records records;
  Value outputs;
  std::vector<Segment> segments;
  Slots in_head;
};

// Reads the head and its segments, and upgrades an older format. Throws if they cannot be read whole.
Stored read_stored(Store& store);

}  // namespace graft::ledger
