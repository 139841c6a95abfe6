#include "generate/hints.h"

#include "catalog/catalog.h"
#include "core/keys.h"

namespace graft::generate {
namespace {

Hints read_hints(const Value& entry) {
  Diagnostics diagnostics;
  const Value& parent = entry["parent"];
  check_keys(entry, "a type", {"list", "parent", "instead", "skip", "omit", "keep", "usual", "offers", "target"},
             diagnostics);
  check_keys(parent, "a parent", {"type", "field", "mirrors"}, diagnostics);
  diagnostics.throw_if_any();
  return {.list = provider::read_search(entry["list"]),
          .parent = {parent["type"].str(), parent["field"].str(), provider::read_names(parent["mirrors"])},
          .instead = entry["instead"].str(),
          .skip = entry["skip"],
          .omit = provider::read_names(entry["omit"]),
          .keep = provider::read_names(entry["keep"]),
          .usual = entry["usual"],
          .offers = provider::read_names(entry["offers"]),
          .target = entry["target"]};
}

}  // namespace

const std::map<std::string, Hints>& all_hints() {
  static const auto all = [] {
    std::map<std::string, Hints> read;
    const Value entries = catalog::load("generate.yaml");
    for (const Member& entry : entries.members()) read[entry.key] = read_hints(entry.value);
    return read;
  }();
  return all;
}

const Hints& hints_for(const std::string& name) {
  static const Hints blank;
  const auto found = all_hints().find(name);
  return found == all_hints().end() ? blank : found->second;
}

}  // namespace graft::generate
