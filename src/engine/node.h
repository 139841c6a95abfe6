#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/hash_table.h"
#include "engine/converge_job.h"
#include "model/stack.h"

namespace graft::engine {

struct Node;

// One graph's resources in a run: the stack's own, or those that a resource expanded to.
struct Frame {
  const Graph* graph = nullptr;
  Value target;  // for its resources that name none
  int depth = 0;
  HashMap<std::string_view, Node*> nodes;  // by their ids in the graph
};

// An engine::Gate in a run.
struct ClosedGate {
  std::size_t unmet = 0;
  std::vector<Node*> later;
};

// A resource, or one round of its forEach. It has a job, or children, or neither if it never got that far.
struct Node {
  enum class Outcome {
    pending,
    ready,
    excluded,  // by includeWhen, its own or that of something that it depends on
    stalled,   // still waited for, in a run that does not wait
    failed,
  };

  std::string id;
  const Resource* resource = nullptr;
  Frame* frame = nullptr;
  Node* parent = nullptr;
  std::optional<Value> bindings;  // set for a round of forEach

  std::vector<Node*> dependencies;
  std::vector<Node*> dependants;
  std::size_t unmet = 0;
  std::vector<ClosedGate*> gates;  // that it holds shut
  bool has_given_way = false;

  std::unique_ptr<ConvergeJob> job;
  std::unique_ptr<Expansion> expansion;
  std::vector<Node*> children;
  std::size_t open_children = 0;
  int polls = 0;

  Outcome outcome = Outcome::pending;
  bool changes = false;      // while planning: it, or something that it depends on, has yet to be written
  bool is_resolved = false;  // it is known which objects it names
  Value value;
  std::unique_ptr<Row> row;
};

}  // namespace graft::engine
