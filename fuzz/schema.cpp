// The input is YAML with `fields` and `types` in kro's schema language, and a `spec` to check.

#include "dialects/kro/conform.h"
#include "dialects/kro/simple_schema.h"
#include "input/yaml.h"
#include "target.h"

namespace graft::fuzz {

void try_input(std::string_view bytes) {
  namespace kro = dialects::kro;
  const Value document = input::parse_yaml(bytes);
  Diagnostics diagnostics;
  const Value schema = kro::read_simple_schema(document["fields"], document["types"], diagnostics);
  diagnostics.throw_if_any();
  kro::has_transition_rule(schema);
  const Value spec = kro::conform(document["spec"], schema, "spec", diagnostics);
  diagnostics.throw_if_any();
  require(kro::conform(spec, schema, "spec", diagnostics) == spec, "a spec that conforms stays as it is");
}

}  // namespace graft::fuzz
