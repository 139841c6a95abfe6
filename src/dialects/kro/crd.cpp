#include "dialects/kro/crd.h"

#include "core/text.h"
#include "input/yaml.h"

namespace graft::dialects::kro {
namespace {

constexpr std::string_view crd_outline = R"(
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  versions:
    - served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: State, type: string, jsonPath: .status.state}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
)";

}  // namespace

std::string plural_of(const Definition& definition) {
  std::string name = lower(definition.kind);
  for (const std::string_view ending : {"ss", "us", "x", "z", "ch", "sh"}) {
    if (name.ends_with(ending)) return name + "es";
  }
  if (name.ends_with('s')) return name;
  const bool consonant_and_y =
      name.size() > 1 && name.ends_with('y') && name.find_first_of("aeiou", name.size() - 2) == std::string::npos;
  return consonant_and_y ? name.substr(0, name.size() - 1) + "ies" : name + "s";
}

Value crd_of(const Definition& definition) {
  const Value& declared = definition.declared;
  Value crd = input::parse_yaml(crd_outline);
  crd.set("metadata", declared["metadata"]);
  crd.edit("metadata").set("name", fmt::format("{}.{}", plural_of(definition), definition.group));

  Value& spec = crd.edit("spec");
  spec.set("group", definition.group);
  spec.set("scope", definition.namespaced ? "Namespaced" : "Cluster");
  spec.set("names", Value::map({{"kind", definition.kind},
                                {"listKind", definition.kind + "List"},
                                {"plural", plural_of(definition)},
                                {"singular", lower(definition.kind)}}));
  for (const char* key : {"shortNames", "categories"}) {
    if (declared[key].size() != 0) spec.edit("names").set(key, declared[key]);
  }

  Value& version = spec.edit("versions").edit_items().front();
  version.set("name", definition.version);
  if (const Value& columns = declared["additionalPrinterColumns"]; columns.size() != 0) {
    version.set("additionalPrinterColumns", columns);
  }
  version.edit("schema").edit("openAPIV3Schema").edit("properties").set("spec", definition.spec_schema);
  return crd;
}

}  // namespace graft::dialects::kro
