#include "controller/last_rules.h"

#include <algorithm>
#include <map>
#include <set>

#include "backends/kubernetes/address.h"
#include "dialects/lifecycle_defaults.h"
#include "engine/engine.h"
#include "policy/gate.h"

namespace graft::controller {
namespace {

struct LastRule {
  Lifecycle lifecycle;
  std::string sort;  // the type, or the Kubernetes kind
};
using LastRules = std::map<std::string, LastRule>;  // by id

// Learns the lifecycle of each resource that the engine would check, those that a dialect expands to included.
class RuleCollector final : public Driver {
 public:
  RuleCollector(Traits traits, LastRules& rules) : traits_(std::move(traits)), rules_(rules) {}

  Traits traits() const override { return traits_; }
  std::shared_ptr<Backend> connect(const Subject& /*subject*/) override { return nullptr; }
  Outline inspect(const Subject& subject, Diagnostics& /*diagnostics*/) override {
    rules_[subject.id] = {subject.lifecycle, subject.type + subject.body["kind"].str()};
    return {};
  }

 private:
  Traits traits_;
  LastRules& rules_;
};

// Whoever wrote a lifecycle that cannot be read may have meant to protect something.
Lifecycle cautiously(const Value& keys) {
  Diagnostics faults;
  Lifecycle lifecycle = read_lifecycle(keys, faults);
  if (!faults.errors().empty() && !lifecycle.on_delete) lifecycle.on_delete = Teardown::abandon;
  return lifecycle;
}

void keep_at_least(std::optional<Teardown> wanted, Record& record) {
  const Teardown recorded = policy::teardown_for({record.lifecycle, record.origin, record.holds_data}).teardown;
  if (wanted && *wanted != Teardown::remove && *wanted >= recorded) record.lifecycle.on_delete = wanted;
}

void narrow_by(const Lifecycle& last, Record& record) {
  if (!last.on_delete && record.lifecycle.on_delete == Teardown::remove) record.lifecycle.on_delete.reset();
  record.lifecycle.cascade = record.lifecycle.cascade && last.cascade;
  keep_at_least(last.on_delete, record);
}

std::string sort_of(const Record& record) {
  const bool has_kind = record.kind == ResourceKind::kubernetes && !record.address.empty();
  return has_kind ? kubernetes::Address::parse(record.address).kind : record.type;
}

}  // namespace

void honour_last_rules(const Stack& last, const Drivers& drivers, Ledger& ledger) {
  LastRules exact;
  Drivers collectors;
  for (const auto& [kind, driver] : drivers)
    collectors[kind] = std::make_shared<RuleCollector>(driver->traits(), exact);
  Diagnostics ignored;
  engine::validate(last, collectors, ignored);

  std::map<std::string, const Resource*> declared;
  for (const Resource& resource : last.graph.resources) declared.emplace(resource.id, &resource);
  const auto records = ledger.records();
  std::set<std::string> recorded_ids;
  for (const auto& record : records) recorded_ids.insert(record->id);
  // A resource with no record may be one with another id.
  std::multimap<std::string, Teardown> of_newcomers;
  for (const auto& [id, rule] : exact) {
    if (!recorded_ids.contains(id) && rule.lifecycle.on_delete)
      of_newcomers.emplace(rule.sort, *rule.lifecycle.on_delete);
  }

  for (const auto& stored : records) {
    if (!stored->parent_slot.empty()) continue;  // a part has its parent's lifecycle
    Record record = *stored;
    const auto own = exact.find(record.id);
    const auto outermost = declared.find(record.parents.empty() ? record.id : record.parents.front());
    if (own != exact.end()) narrow_by(own->second.lifecycle, record);
    if (outermost == declared.end()) {
      keep_at_least(cautiously(last.lifecycle).on_delete, record);
      for (auto [at, end] = of_newcomers.equal_range(sort_of(record)); at != end; ++at)
        keep_at_least(at->second, record);
    } else if (own == exact.end() || !outermost->second->expander) {
      keep_at_least(cautiously(dialects::inherited_lifecycle(last.lifecycle, outermost->second->lifecycle)).on_delete,
                    record);
    }
    if (record != *stored) ledger.put(std::make_shared<const Record>(std::move(record)));
  }
}

}  // namespace graft::controller
