#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cel/template.h"
#include "core/value.h"
#include "model/lifecycle.h"
#include "model/record.h"

namespace graft {

class Expander;

// One name of a `forEach`, and the list that it runs over.
struct Iterator {
  std::string name;
  cel::Template list;
};

struct Resource {
  std::string id;
  Position position;
  ResourceKind kind = ResourceKind::kubernetes;
  std::string type;  // a provider's resource type; empty for the other kinds
  // The manifest; or {fields, find}; or what stands under `terraformState` or `module`.
  cel::Template body;
  std::string target;  // a key of Graph::targets; empty for the parent's target, or the defaults
  Value lifecycle;     // the keys as declared, with a manifest's annotations merged in; see read_lifecycle
  std::vector<std::string> depends_on;
  std::vector<cel::Template> include_when;
  std::vector<cel::Template> ready_when;
  std::vector<Iterator> for_each;
  std::string folder;  // what its relative paths start from; empty for the working directory
  // If set, the evaluated body goes here in place of a backend.
  std::shared_ptr<const Expander> expander;
};

// Resources that can refer to one another.
struct Graph {
  Value variables;  // the other top-level names of its expressions: {vars: ...}
  std::map<std::string, cel::Template> targets;
  std::vector<Resource> resources;
};

// What one resource turns into. Its resources get the ids PARENT/ID, and see only their own graph.
struct Expansion {
  Graph graph;
  bool one_row = false;  // report the parts as the parent's single row
  // The parent's value, from a map of its resources' values by id. While planning they may be unknown, or hold
  // unknown parts. A resource that is not included is missing.
  std::function<Value(const Value& values)> summarise;
};

// Turns a manifest of another tool into resources that the engine knows. It writes nothing. Threads share it.
class Expander {
 public:
  struct Input {
    const Resource& resource;
    const Value& body;          // evaluated; any part of it may be unknown
    const Value& target;        // evaluated; null for the defaults
    const Value& dependencies;  // the values of the resources that it depends on, by id; each may be unknown
  };

  virtual ~Expander() = default;
  // It is also called to validate, with every dependency unknown. Returns nothing if too little is known to name the
  // parts. Throws input errors.
  virtual std::optional<Expansion> expand(const Input& input) const = 0;
};

// Names a stack to the outside: in field managers, markers and the ledger.
struct StackName {
  std::string name;
  std::string space;  // its namespace; empty with a file ledger

  std::string str() const { return space.empty() ? name : space + "/" + name; }
  static StackName parse(const std::string& text) {
    const std::size_t slash = text.find('/');
    return slash == std::string::npos ? StackName{text} : StackName{text.substr(slash + 1), text.substr(0, slash)};
  }
  bool operator==(const StackName&) const = default;
};

struct Stack {
  StackName name;
  Graph graph;
  cel::Template outputs;  // a map
  Value lifecycle;        // the defaults, which dialects::apply_lifecycle_defaults hands to the resources
  Value providers;        // version constraints, by provider
  Value catalog;          // entries that outrank the built-in ones
  bool waits = false;     // for every resource to be ready
  bool suspend = false;
  bool manual_approval = false;
  std::string service_account;
};

}  // namespace graft
