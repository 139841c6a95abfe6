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

World::World(bool uses_threads)
    : drivers_{{ResourceKind::kubernetes, object_driver(estate_, true)},
               {ResourceKind::provider, object_driver(estate_, false)},
               {ResourceKind::module, module_driver(estate_)}},
      uses_threads_(uses_threads) {
  lose_ledger();
}

Outcome World::plan(const Value& declaration, const Fault& fault) {
  return run({.declaration = declaration, .applies = false}, fault, {});
}

Outcome World::apply(const Value& declaration, const Fault& fault, const std::function<void()>& meanwhile) {
  return run({declaration}, fault, meanwhile);
}

Outcome World::undo(const Fault& fault) { return run({.undoes = true}, fault, {}); }

Outcome World::run(const Command& command, const Fault& fault, const std::function<void()>& meanwhile) {
  Stack declared = stack_of(command.declaration);
  declared.name = stack;
  const std::unique_ptr<Ledger> ledger = open_ledger();
  const engine::Work work{stack, command.declaration.is_null() ? nullptr : &declared, drivers_, *ledger,
                          command.undoes};
  const engine::Options options{.deadline = time_.now() + std::chrono::seconds(30),
                                .stop = &estate_.is_killed(),
                                .is_confined = !stack.space.empty() && stack.space != "trusted",
                                .time = &time_,
                                .uses_threads = uses_threads_,
                                .selection = selection};
  estate_.begin_run(fault);
  const engine::Plan plan = engine::plan(work, options);
  if (meanwhile) meanwhile();
  Outcome outcome{plan.report, command.applies ? engine::apply(plan, work, options) : plan.report};
  outcome.trace = estate_.end_run();
  time_.sleep_for(pause_between_runs);
  return outcome;
}

std::unique_ptr<Ledger> World::open_ledger() const {
  return ledger::open(std::make_shared<MemoryStore>(files_, stack));
}

std::vector<std::shared_ptr<const Record>> World::records() const { return open_ledger()->records(); }

// Each write is an occasion for a kill. One of the index alone would come to the same as the next.
void World::lose_ledger() {
  files_ = std::make_shared<MemoryFiles>();
  files_->around_write = [this](const StackName& name, const std::function<void()>& write) {
    if (!name.name.starts_with(".holds/")) return estate_.commit(write);
    if (estate_.is_killed()) fail(ErrorKind::terminal, "killed");
    write();
  };
}

}  // namespace graft::simulation
