#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/backend.h"
#include "model/stack.h"

namespace graft::engine {

// A stack that has a namespace keeps its ledger in a cluster, which holds less.
std::size_t most_resources_in(const StackName& stack);
[[noreturn]] void fail_too_many_resources(Position position, const StackName& stack = {});

// A scope in which the members of the map `bindings` hide the outer names. Both must outlive it.
cel::Scope with_bindings(const Value& bindings, const cel::Scope& outer);

// True if all hold, false if any does not, and otherwise unknown.
Value evaluate_conditions(const std::vector<cel::Template>& conditions, const cel::Scope& scope);

// Whether includeWhen holds, as far as it can be said before forEach has bound its names.
Value is_included_whole(const Resource& resource, const cel::Scope& scope);

// Whether an expression of the resource, or of its target, reads that name.
bool reads(const Resource& resource, const Graph& graph, const std::string& name);

// One round of a forEach.
struct Item {
  std::string suffix;  // "[a]", from the item and not its index, so that it stays when the list changes
  Value bindings;
};

// Every combination of the resource's lists; nothing while one of them is unknown.
std::optional<std::vector<Item>> evaluate_items(const Resource& resource, const cel::Scope& scope);

// All but Subject::stack and Subject::id. `inherited_target` serves if the resource names none.
Subject evaluate_subject(const Resource& resource, const Graph& graph, const Value& inherited_target,
                         const cel::Scope& scope);

// The first readyWhen that does not hold for `value`, as a phrase; empty if all do.
std::string unmet_readiness(const Resource& resource, const Value& value, const Value& variables);

}  // namespace graft::engine
