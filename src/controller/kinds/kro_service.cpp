#include "controller/kinds/kro_service.h"

#include <map>

#include "catalog/catalog.h"
#include "controller/conditions.h"
#include "controller/kinds/kro_instance_kind.h"
#include "core/mutex.h"
#include "dialects/kro/crd.h"
#include "model/stack_reader.h"

namespace graft::controller {
namespace {

namespace kro = dialects::kro;

// Whom the CRD of that name belongs to, unless it is missing or this definition's.
std::string other_owner(const std::optional<Value>& crd, const Value& definition) {
  if (!crd) return {};
  const Value& owner = (*crd)["metadata"]["annotations"][definition_annotation];
  if ((*crd)["metadata"]["labels"][served_label] != "true" || owner.is_null()) return "graft did not make it";
  return owner == definition["metadata"]["name"] ? "" : "it belongs to the definition " + owner.str();
}

// The first that is listed, or null. It needs the rights that serving the kind needs. The installed ones list any kind.
Value some_instance(const kube::Client& client, const Kind& kind) {
  try {
    client.get(kind.resource().collection("") + "/any");
    const Value page = client.get(kind.resource().collection("") + "?limit=1").value_or(Value());
    return page["items"].size() == 0 ? Value() : page["items"].items().front();
  } catch (const Failure& failure) {
    if (failure.error().kind != ErrorKind::denied) throw;
    fail(ErrorKind::denied, fmt::format("the controller may not read {}", kind.name()),
         fmt::format("let it get, list, watch and patch {0} and {0}/status", kind.resource().plural));
  }
}

Stack crd_stack(const kro::Definition& definition, const Value& name) {
  Value crd = kro::crd_of(definition);
  crd.edit("metadata").edit("labels").set(served_label, "true");
  crd.edit("metadata").edit("annotations").set(definition_annotation, name);
  Stack stack{.outputs = cel::Template::literal(Value::map())};
  Resource& resource = stack.graph.resources.emplace_back(read_manifest("crd", std::move(crd), ""));
  if (!resource.lifecycle.contains("delete")) resource.lifecycle.set("delete", "always");
  Diagnostics always_valid;
  resource.ready_when.push_back(cel::Template::compile(
      "${crd.status.conditions.exists(c, c.type == 'Established' && c.status == 'True')}", always_valid));
  return stack;
}

class KroDefinitionKind final : public Kind {
 public:
  using Kind::Kind;

  Stack declare(const Value& object, Surroundings& surroundings) const override {
    Diagnostics diagnostics;
    const auto definition = kro::compile_definition(object, "", diagnostics);
    if (definition) surroundings.context().validate(kro::sample_stack(*definition), diagnostics);
    diagnostics.throw_if_any();

    const auto kind = kro_instance_kind(*definition);
    if (is_built_in(kind->name()))
      fail(ErrorKind::input, fmt::format("{} is reserved for graft's own kinds", kind->name()));
    const std::optional<Value> crd =
        surroundings.read(crd_resource, "", kind->name(), Surroundings::Rights::controller);
    if (const std::string owner = other_owner(crd, object); !owner.empty()) {
      fail(ErrorKind::terminal, fmt::format("the CRD {} exists, and {}", kind->name(), owner),
           "give the definition another kind or group");
    }
    some_instance(surroundings.client(), *kind);
    return crd_stack(*definition, object["metadata"]["name"]);
  }

  // Deleting the CRD would delete the instances, and so all that they stand for.
  void before_teardown(const Value& object, Surroundings& surroundings) const override {
    const auto kind = kro_instance_kind(kro::names_in(object));
    const std::optional<Value> crd =
        surroundings.read(crd_resource, "", kind->name(), Surroundings::Rights::controller);
    if (!crd || !other_owner(crd, object).empty()) return;
    for (Value instance; !(instance = some_instance(surroundings.client(), *kind)).is_null();) {
      const std::string& space = instance["metadata"]["namespace"].str();
      const std::string& name = instance["metadata"]["name"].str();
      if (!surroundings.read(kind->resource(), space, name, Surroundings::Rights::controller)) continue;
      throw Waiting(fmt::format("its instances to be deleted, such as {}{}{}", space, space.empty() ? "" : "/", name));
    }
  }

  Value status(const Value& object, const Outcome& outcome) const override {
    return Value::map({{"conditions", standard_conditions(object, outcome)},
                       {"observedGeneration", object["metadata"]["generation"]},
                       {"state", outcome.is_ready() ? "Active" : "Inactive"}});
  }

  bool defines_kinds() const override { return true; }

  void on_definition(const std::string& name, const Value& object, Host& host) const override {
    const Lock lock(mutex_);
    const auto before = definitions_.extract(name);
    if (!object.is_null()) {
      const auto kind = kro_instance_kind(kro::names_in(object));
      definitions_.emplace(name, DefinedKind{kind, object["metadata"]["creationTimestamp"].str()});
      serve_oldest_definition(kind->name(), host);
      if (before && before.mapped().kind->name() == kind->name()) return;
    }
    if (before) serve_oldest_definition(before.mapped().kind->name(), host);
  }

 private:
  struct DefinedKind {
    std::shared_ptr<const Kind> kind;
    std::string since;
  };

  // Two definitions of one kind may differ in version or scope, and the older is the one that made the CRD.
  void serve_oldest_definition(const std::string& kind_name, Host& host) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (is_built_in(kind_name)) return;
    const DefinedKind* oldest = nullptr;
    for (const auto& [name, defined] : definitions_) {
      if (defined.kind->name() == kind_name && (oldest == nullptr || defined.since < oldest->since)) oldest = &defined;
    }
    if (oldest == nullptr) return host.retire(kind_name);
    host.serve(oldest->kind);
  }

  // A definition must not take the place of a kind that graft has of itself.
  bool is_built_in(const std::string& kind_name) const {
    return kind_name == name() || kind_name.ends_with(".graft.dev") || kind_name.ends_with(".services.k8s.aws");
  }

  mutable Mutex mutex_;
  mutable std::map<std::string, DefinedKind> definitions_ ABSL_GUARDED_BY(mutex_);  // by the definition's name
};

}  // namespace

Service kro_service() {
  const Value data = catalog::load("controller/kro.yaml");
  return {{std::make_shared<KroDefinitionKind>(data["crd"])}, data["rules"].items()};
}

}  // namespace graft::controller
