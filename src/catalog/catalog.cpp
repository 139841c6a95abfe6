#include "catalog/catalog.h"

#include "input/yaml.h"

namespace graft::catalog {

Value load(std::string_view prefix) {
  Value all = Value::map();
  for (const File& file : files()) {
    if (!file.name.starts_with(prefix)) continue;
    const Value document = input::parse_yaml(file.text, fmt::format("catalog/{}", file.name));
    for (const Member& member : document.members()) {
      if (all.contains(member.key)) fail_at(member.value.position(), member.key + " is in the catalog twice");
      all.set(member.key, member.value);
    }
  }
  return all;
}

}  // namespace graft::catalog
