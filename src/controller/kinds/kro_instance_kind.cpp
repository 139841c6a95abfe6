#include "controller/kinds/kro_instance_kind.h"

#include <optional>

#include "controller/conditions.h"
#include "core/mutex.h"
#include "dialects/kro/crd.h"
#include "dialects/kro/instance.h"

namespace graft::controller {
namespace {

namespace kro = dialects::kro;

const char* instance_state(const Value& object, const Outcome& outcome) {
  if (outcome.state == Outcome::State::stalled) return "ERROR";
  if (object["metadata"].contains("deletionTimestamp")) return "DELETING";
  return outcome.is_ready() ? "ACTIVE" : "IN_PROGRESS";
}

class KroInstanceKind final : public Kind {
 public:
  using Kind::Kind;

  Controls controls(const Value& object) const override {
    const std::string& wish = object["metadata"]["annotations"]["kro.run/reconcile"].str();
    return {.suspend = wish == "suspended" || wish == "disabled"};
  }

  // An instance of another definition inside it is a plain object, and so a stack of its own. Its rows then do not
  // depend on which definitions this replica has seen so far.
  Stack declare(const Value& object, Surroundings& surroundings) const override {
    return kro::instance_stack(compiled(read_definition(surroundings)), object, surroundings.context());
  }

  // Without its definition, its own annotations still count.
  Stack last_declared(const Value& object, Surroundings& surroundings) const override {
    Stack stack{.lifecycle = lifecycle_keys_in(object["metadata"]["annotations"])};
    Diagnostics().attempt({}, [&] { stack = declare(object, surroundings); });
    return stack;
  }

  bool is_defined() const override { return true; }

  Value status(const Value& object, const Outcome& outcome) const override {
    Value status = outcome.report ? shown_outputs(*outcome.report) : object["status"];
    status.set("conditions", standard_conditions(object, outcome));
    status.set("observedGeneration", object["metadata"]["generation"]);
    status.set("state", instance_state(object, outcome));
    return status;
  }

 private:
  Value read_definition(Surroundings& surroundings) const {
    static const kube::ApiResource definitions{std::string(kro::definition_api_version),
                                               std::string(kro::definition_kind), "resourcegraphdefinitions"};
    const Value crd = surroundings.read(crd_resource, "", name(), Surroundings::Rights::controller).value_or(Value());
    const std::string& owner = crd["metadata"]["annotations"][definition_annotation].str();
    if (owner.empty()) throw Waiting(fmt::format("a definition to own the CRD {}", name()));
    std::optional<Value> definition = surroundings.read(definitions, "", owner, Surroundings::Rights::controller);
    if (!definition || kro::crd_of(kro::names_in(*definition))["metadata"]["name"] != name()) {
      throw Waiting("its definition " + owner);
    }
    return *definition;
  }

  std::shared_ptr<const kro::Definition> compiled(const Value& manifest) const {
    const Value& metadata = manifest["metadata"];
    const Value version = Value::list({metadata["uid"], metadata["generation"]});
    const Lock lock(mutex_);
    if (version == compiled_version_) return compiled_;
    Diagnostics diagnostics;
    auto definition = kro::compile_definition(manifest, "", diagnostics);
    if (!definition) {
      fail(ErrorKind::input, fmt::format("its definition {} has a fault: {}", metadata["name"].str(),
                                         diagnostics.errors().front().str()));
    }
    compiled_version_ = version;
    return compiled_ = std::move(definition);
  }

  mutable Mutex mutex_;
  mutable Value compiled_version_ ABSL_GUARDED_BY(mutex_);
  mutable std::shared_ptr<const kro::Definition> compiled_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<const Kind> kro_instance_kind(const kro::Definition& names) {
  return std::make_shared<KroInstanceKind>(kro::crd_of(names));
}

}  // namespace graft::controller
