#pragma once

#include <string>

#include "core/mutex.h"
#include "engine/engine.h"

namespace graft::engine {

class Job;
struct Write;

// What a pass does about something that is not so yet.
enum class Patience { assumes_it, leaves_it, waits };

// A plan and an apply walk the same graph with the same jobs. They differ in this, and in the ledger that they get.
class Pass {
 public:
  virtual ~Pass() = default;

  virtual void carry_out(Job& job, Write write) const = 0;
  virtual void tolerate_unknown(Position position, const std::string& reason) const = 0;  // or throws
  virtual Patience patience() const = 0;
};

class Planning final : public Pass {
 public:
  void carry_out(Job& job, Write write) const override;
  void tolerate_unknown(Position /*position*/, const std::string& /*reason*/) const override {}
  Patience patience() const override { return Patience::assumes_it; }
};

class Applying final : public Pass {
 public:
  explicit Applying(bool waits) : waits_(waits) {}

  void carry_out(Job& job, Write write) const override;
  void tolerate_unknown(Position position, const std::string& reason) const override;
  Patience patience() const override { return waits_ ? Patience::waits : Patience::leaves_it; }

 private:
  bool waits_;
};

// The ledger that a plan gets: it reads the real one, and keeps what it is given to itself.
class DraftLedger final : public Ledger {
 public:
  explicit DraftLedger(const Ledger& real) : real_(real) {}

  bool is_new() const override { return real_.is_new(); }
  std::vector<std::shared_ptr<const Record>> records() const override { return real_.records(); }
  std::vector<std::shared_ptr<const Record>> history() const override { return real_.history(); }
  std::vector<Peer> peers(const std::vector<std::string>& keys, Ticket /*since*/) const override {
    return real_.peers(keys, 0);
  }
  bool has_unread_gift(const std::string& /*slot*/, Ticket /*since*/) const override { return false; }
  Value outputs() const override { return real_.outputs(); }
  Ticket put(std::shared_ptr<const Record> record) override;
  Ticket erase(const std::string& slot) override;
  Ticket set_outputs(Value /*outputs*/) override { return 0; }
  Ticket bequeath(const StackName& heir, Record gift) override;
  void expect(std::vector<std::string> keys) override;
  void commit_through(Ticket /*ticket*/) override {}
  void commit() override {}
  void finish() override {}

  RecordChanges take_changes();
  std::vector<std::string> take_expected();

 private:
  const Ledger& real_;
  Mutex mutex_;
  RecordChanges changes_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::string> expected_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::engine
