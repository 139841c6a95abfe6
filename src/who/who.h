#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "backends/provider/providers.h"
#include "backends/terraform/state/state.h"
#include "clients/kube/client.h"
#include "model/stack.h"
#include "who/census.h"

namespace graft::who {

struct StackRecord {
  StackName stack;
  std::shared_ptr<const Record> record;
  bool only_watches = false;  // and so does not hold it

  Holder holder() const { return {Holder::Kind::stack, stack.name, stack.space, record->id, record->origin}; }
  bool declares(const std::string& entry) const;
  void add_to(HeldObject& object) const;
};

struct StateFile {
  std::string name;
  terraform::State state;
};

// Where holders are looked for, beside the objects themselves.
struct Sources {
  std::vector<StackRecord> records;
  std::vector<StateFile> states;

  void add_stack(const StackName& stack, const std::vector<std::shared_ptr<const Record>>& its_records);
};

using OnProgress = std::function<void(std::string doing)>;  // called from any thread

// The live objects of these types that carry all of `tags`. Throws an input error for a type that cannot be listed.
Census in_cloud(provider::Providers& providers, const std::vector<std::string>& types, const Value& tags,
                const Sources& sources, const OnProgress& on_progress);

// A Namespace and what it holds: of those kinds, or with none, of all.
Census in_namespace(const kube::Client& client, const std::string& space, const std::vector<std::string>& kinds,
                    const Sources& sources, const OnProgress& on_progress);

}  // namespace graft::who
