#pragma once

// The stored form of a ledger. docs/ledger.md describes it; every later release has to read what this one writes.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.h"
#include "model/record.h"

namespace graft::ledger {

inline constexpr int format_version = 2;

// A slot's record from now on; with none, the slot is erased.
struct Update {
  std::string slot;
  std::shared_ptr<const Record> record;
};

// The content of a head or of a segment. A segment has only updates.
struct Page {
  std::vector<std::string> segments;  // oldest first
  Value outputs;
  std::vector<Update> updates;
  int format = format_version;  // that it was read in
};

std::string encode(const Page& page);
// Throws a terminal error that begins with `what` if the bytes are damaged or come from a newer format.
Page decode(std::string_view bytes, std::string_view what);

}  // namespace graft::ledger
