#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/value.h"
#include "model/record.h"

namespace graft {

// One stack's records. Changes are staged, and many become durable in one commit. Threads may share it.
class Ledger {
 public:
  using Ticket = std::uint64_t;

  virtual ~Ledger() = default;

  virtual bool is_new() const = 0;  // nothing was stored when it was opened
  virtual std::vector<std::shared_ptr<const Record>> records() const = 0;
  virtual Value outputs() const = 0;

  // Staging what is already there changes nothing, and causes no write.
  virtual Ticket put(std::shared_ptr<const Record> record) = 0;
  virtual Ticket erase(const std::string& slot) = 0;
  virtual Ticket set_outputs(Value outputs) = 0;

  // Returns once that change, and all that were staged before it, are durable. Throws if they cannot be made so.
  virtual void commit_through(Ticket ticket) = 0;
  virtual void commit() = 0;
};

}  // namespace graft
