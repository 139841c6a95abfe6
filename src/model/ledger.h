#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/value.h"
#include "model/record.h"
#include "model/stack.h"

namespace graft {

// Another stack's record, in the same store.
struct Peer {
  StackName stack;
  std::shared_ptr<const Record> record;
  bool is_leaving = false;  // its release or delete has been journalled
};

// The slots of the history's records begin with this, and no others do.
inline constexpr char history_mark = '~';

// One stack's records. Changes are staged, and many become durable in one commit. Threads may share it.
class Ledger {
 public:
  using Ticket = std::uint64_t;

  virtual ~Ledger() = default;

  virtual bool is_new() const = 0;  // nothing was stored when it was opened
  virtual std::vector<std::shared_ptr<const Record>> records() const = 0;
  virtual std::vector<std::shared_ptr<const Record>> history() const = 0;  // both are sorted by slot
  virtual Value outputs() const = 0;

  // The records that have one of these store keys. What was read before `since` became durable is read again.
  virtual std::vector<Peer> peers(const std::vector<std::string>& keys, Ticket since) const = 0;
  // Whether another stack has left something to that record since this ledger was opened.
  virtual bool has_unread_gift(const std::string& slot, Ticket since) const = 0;

  // Staging what is already there changes nothing, and causes no write.
  virtual Ticket put(std::shared_ptr<const Record> record) = 0;
  virtual Ticket erase(const std::string& slot) = 0;
  virtual Ticket set_outputs(Value outputs) = 0;
  // For the record of `heir` whose slot is the gift's id. That stack accepts it when its ledger is next opened.
  virtual Ticket bequeath(const StackName& heir, Record gift) = 0;
  virtual void expect(std::vector<std::string> keys) = 0;  // of records to come, so that one commit announces all

  // Returns once that change, and all that were staged before it, are durable. Throws if they cannot be made so.
  virtual void commit_through(Ticket ticket) = 0;
  virtual void commit() = 0;
  virtual void finish() = 0;  // a run's last commit, which also tidies what the store's stacks share
};

}  // namespace graft
