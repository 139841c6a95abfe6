// The input is a YAML or JSON file.

#include "core/json_writer.h"
#include "input/json.h"
#include "input/yaml.h"
#include "target.h"

namespace graft::fuzz {

void try_input(std::string_view bytes) {
  Diagnostics diagnostics;
  for (const Value& document : input::parse_documents(bytes, "input", diagnostics)) {
    constexpr std::size_t largest_rewritten = 100'000;
    const std::string json = to_json(document);
    if (json.size() > largest_rewritten) continue;
    Value from_yaml;
    diagnostics.attempt({}, [&] { from_yaml = input::parse_yaml(input::to_yaml(document)); });
    require(from_yaml == document, "written YAML reads back");
    require(diagnostics.attempt({}, [&] { input::parse_json(json, "it"); }), "written JSON is valid");
  }
  input::parse_json(std::string(bytes), "input");
}

}  // namespace graft::fuzz
