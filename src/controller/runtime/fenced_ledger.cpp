#include "controller/runtime/fenced_ledger.h"

#include "core/error.h"

namespace graft::controller {
namespace {

class FencedLedger final : public Ledger {
 public:
  FencedLedger(std::unique_ptr<Ledger> inner, std::function<bool()> may_write)
      : inner_(std::move(inner)), may_write_(std::move(may_write)) {}

  bool is_new() const override { return inner_->is_new(); }
  std::vector<std::shared_ptr<const Record>> records() const override { return inner_->records(); }
  Value outputs() const override { return inner_->outputs(); }
  Ticket put(std::shared_ptr<const Record> record) override { return inner_->put(std::move(record)); }
  Ticket erase(const std::string& slot) override { return inner_->erase(slot); }
  Ticket set_outputs(Value outputs) override { return inner_->set_outputs(std::move(outputs)); }

  void commit_through(Ticket ticket) override {
    check();
    inner_->commit_through(ticket);
    check();  // a commit can take long, and a write follows it
  }

  void commit() override {
    check();
    inner_->commit();
  }

 private:
  void check() const {
    if (!may_write_()) fail(ErrorKind::transient, "this replica no longer leads, so it leaves the ledger alone");
  }

  std::unique_ptr<Ledger> inner_;
  std::function<bool()> may_write_;
};

}  // namespace

std::unique_ptr<Ledger> fenced(std::unique_ptr<Ledger> ledger, std::function<bool()> may_write) {
  return std::make_unique<FencedLedger>(std::move(ledger), std::move(may_write));
}

}  // namespace graft::controller
