#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/clock.h"
#include "model/stack.h"

namespace graft::ledger {

// Where one stack's ledger is kept: a small head that is swapped atomically, and segments that never change.
// One thread uses it at a time. Reading creates nothing.
class Store {
 public:
  virtual ~Store() = default;

  virtual std::string location() const = 0;  // for messages

  // Waits until this process is the stack's only writer, and holds that until the store is destroyed or the process
  // dies. `waiting` is called now and then with who holds it, and may throw to give up.
  virtual void lock(Clock::time_point deadline, const std::function<void(const std::string& holder)>& waiting) = 0;
  // Throws if that hold is known to be lost. It is cheap, and any thread may call it at any time.
  virtual void check_hold() {}

  virtual std::optional<std::string> read_head() = 0;
  // Both fail if another writer has changed the head since this store last read or wrote it.
  virtual void swap_head(std::string_view bytes) = 0;
  virtual void remove_head() = 0;

  // A name is lower-case letters and digits. A segment may be of any size.
  virtual std::optional<std::string> read_segment(const std::string& name) = 0;
  virtual void write_segment(const std::string& name, std::string_view bytes) = 0;
  virtual void remove_segment(const std::string& name) = 0;
  virtual std::vector<std::string> list_segments() = 0;

  // Any thread may call these three.
  virtual StackName stack() const = 0;
  // Another stack's place in the same store. A name that begins with a dot is no stack's, but something that they
  // share, such as ".holds/07"; it may hold slashes.
  virtual std::shared_ptr<Store> beside(const StackName& other) const = 0;
  virtual std::vector<StackName> stacks() const = 0;  // those that have a ledger, in any order

  // Reads, edits and writes the head as one step, with no lock held before. Nothing stands for no head.
  // `edit` may be called more than once, and a result that equals its input is not written.
  using Bytes = std::optional<std::string>;
  virtual void update_head(const std::function<Bytes(const Bytes&)>& edit) = 0;
};

}  // namespace graft::ledger
