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
  std::vector<std::shared_ptr<const Record>> history() const override { return inner_->history(); }
  std::vector<Peer> peers(const std::vector<std::string>& keys, Ticket since) const override {
    return inner_->peers(keys, since);
  }
  bool has_unread_gift(const std::string& slot, Ticket since) const override {
    return inner_->has_unread_gift(slot, since);
  }
  Value outputs() const override { return inner_->outputs(); }
  Ticket put(std::shared_ptr<const Record> record) override { return inner_->put(std::move(record)); }
  Ticket erase(const std::string& slot) override { return inner_->erase(slot); }
  Ticket set_outputs(Value outputs) override { return inner_->set_outputs(std::move(outputs)); }
  Ticket bequeath(const StackName& heir, Record gift) override { return inner_->bequeath(heir, std::move(gift)); }
  void expect(std::vector<std::string> keys) override { inner_->expect(std::move(keys)); }

  void commit_through(Ticket ticket) override {
    check();
    inner_->commit_through(ticket);
    check();  // a commit can take long, and a write follows it
  }

  void commit() override {
    check();
    inner_->commit();
  }

  void finish() override {
    check();
    inner_->finish();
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
