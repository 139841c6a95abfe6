#include "simulation/world.h"

#include "ledger/stored_ledger.h"
#include "model/stack_reader.h"
#include "simulation/objects.h"

namespace graft::simulation {
namespace {

Value with_defaults(const std::string& id, const Value& declared) {
  Value whole = Value::map(declared.members());
  if (!whole.contains("type")) whole.set("type", "named");
  if (!whole.contains("name")) whole.set("name", id);
  return whole;
}

Value resource_item(const std::string& id, const Value& declared) {
  Value item = Value::map({{"id", id}});
  Value fields = with_defaults(id, declared);
  for (const char* key : {"lifecycle", "dependsOn", "readyWhen", "includeWhen"}) {
    if (fields.contains(key)) item.set(key, fields[key]);
    fields.erase(key);
  }
  const std::string type = fields["type"].str();
  fields.erase("type");
  if (declared.contains("parts")) {
    item.set("module", Value::map());
    for (const Member& part : declared["parts"].members()) {
      const Value whole = with_defaults(part.key, part.value);
      item.edit("module").set(whole["type"].str() + "_" + part.key, whole);  // as in Terraform, an address has its type
    }
  } else if (type_named(type).is_in_cluster) {
    item.set("template", fields);
  } else {
    item.set("type", "memory_" + type);
    item.set("fields", fields);
  }
  return item;
}

}  // namespace

Stack stack_of(const Value& declaration) {
  Value resources = Value::list();
  for (const Member& each : declaration.members()) resources.push_back(resource_item(each.key, each.value));
  Diagnostics diagnostics;
  Stack stack = read_stack(Value::map({{"apiVersion", stack_api_version},
                                       {"kind", "Stack"},
                                       {"metadata", Value::map({{"name", "story"}})},
                                       {"spec", Value::map({{"resources", resources}})}}),
                           "", diagnostics);
  diagnostics.throw_if_any();
  return stack;
}

std::string Outcome::errors() const {
  std::string text;
  for (const Row& row : report.rows) {
    if (row.error) text += fmt::format("{}: {}\n", row.id, row.error->message);
  }
  for (const Error& error : report.errors) text += error.message + "\n";
  return text;
}

// Each write is an occasion for a kill.
class World::LedgerStore final : public ledger::Store {
 public:
  explicit LedgerStore(Estate& estate) : estate_(estate) {}

  std::string location() const override { return "memory"; }
  void lock(Clock::time_point, const std::function<void(const std::string&)>&) override {}
  std::optional<std::string> read_head() override { return head_; }
  void swap_head(std::string_view bytes) override {
    estate_.commit([&] { head_ = bytes; });
  }
  void remove_head() override {
    estate_.commit([&] { head_.reset(); });
  }

  std::optional<std::string> read_segment(const std::string& name) override {
    const auto found = segments_.find(name);
    return found == segments_.end() ? std::nullopt : std::optional(found->second);
  }
  void write_segment(const std::string& name, std::string_view bytes) override {
    estate_.commit([&] { segments_[name] = bytes; });
  }
  void remove_segment(const std::string& name) override {
    estate_.commit([&] { segments_.erase(name); });
  }
  std::vector<std::string> list_segments() override {
    std::vector<std::string> names;
    names.reserve(segments_.size());
    for (const auto& [name, bytes] : segments_) names.push_back(name);
    return names;
  }

 private:
  Estate& estate_;
  std::optional<std::string> head_;
  std::map<std::string, std::string> segments_;
};

World::World(bool uses_threads)
    : store_(std::make_shared<LedgerStore>(estate_)),
      drivers_{{ResourceKind::kubernetes, object_driver(estate_, true)},
               {ResourceKind::provider, object_driver(estate_, false)},
               {ResourceKind::module, module_driver(estate_)}},
      uses_threads_(uses_threads) {}

Outcome World::plan(const Value& declaration, const Fault& fault) { return run(declaration, fault, false, {}); }

Outcome World::apply(const Value& declaration, const Fault& fault, const std::function<void()>& meanwhile) {
  return run(declaration, fault, true, meanwhile);
}

Outcome World::run(const Value& declaration, const Fault& fault, bool applies, const std::function<void()>& meanwhile) {
  const Stack stack = stack_of(declaration);
  const std::unique_ptr<Ledger> ledger = ledger::open(store_);
  const engine::Work work{stack.name, declaration.is_null() ? nullptr : &stack, drivers_, *ledger};
  const engine::Options options{.deadline = time_.now() + std::chrono::seconds(30),
                                .stop = &estate_.is_killed(),
                                .time = &time_,
                                .uses_threads = uses_threads_,
                                .selection = selection};
  estate_.begin_run(fault);
  const engine::Plan plan = engine::plan(work, options);
  if (meanwhile) meanwhile();
  Outcome outcome{plan.report, applies ? engine::apply(plan, work, options) : plan.report};
  outcome.trace = estate_.end_run();
  time_.sleep_for(std::chrono::minutes(1));
  return outcome;
}

std::vector<std::shared_ptr<const Record>> World::records() const { return ledger::open(store_)->records(); }

void World::lose_ledger() { store_ = std::make_shared<LedgerStore>(estate_); }

}  // namespace graft::simulation
