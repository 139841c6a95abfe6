#include "engine/evaluation.h"

#include <algorithm>
#include <unordered_set>

#include "core/encoding.h"
#include "core/json_writer.h"

namespace graft::engine {
namespace {

bool is_iterator_of(const Resource& resource, const std::string& name) {
  return std::any_of(resource.for_each.begin(), resource.for_each.end(),
                     [&](const Iterator& iterator) { return iterator.name == name; });
}

std::string digest_key(const Value& item) { return sha256_hex(to_json(item)).substr(0, 8); }

// A scalar is its own key. A map goes by its name if that tells the items apart, else by its content.
std::vector<std::string> keys_of(const Value::Items& items) {
  const auto named_by = [&](const auto& name_of_item) {
    std::vector<std::string> keys;
    std::unordered_set<std::string> seen;
    for (const Value& item : items) {
      const Value& name = name_of_item(item);
      if (!name.is_scalar() || name.sensitive()) break;
      keys.push_back(name.is_string() ? name.str() : to_json(name));
      if (!seen.insert(keys.back()).second) return std::vector<std::string>();
    }
    return keys.size() == items.size() ? keys : std::vector<std::string>();
  };
  std::vector<std::string> keys = named_by([](const Value& item) -> const Value& { return item; });
  if (keys.empty()) keys = named_by([](const Value& item) -> const Value& { return item["name"]; });
  if (keys.empty()) keys = named_by([](const Value& item) -> const Value& { return item["metadata"]["name"]; });
  if (keys.empty()) keys = named_by([](const Value& item) -> const Value& { return item["id"]; });
  if (!keys.empty()) return keys;

  std::unordered_set<std::string> seen;
  for (const Value& item : items) {
    // An id is shown, and even a digest would help to guess a secret.
    const std::string key = item.contains_sensitive() ? std::to_string(keys.size()) : digest_key(item);
    keys.push_back(seen.insert(key).second ? key : fmt::format("{}-{}", key, keys.size()));
  }
  return keys;
}

// Returns false if a list is unknown.
bool add_items(const Resource& resource, std::size_t depth, const Item& outer, const cel::Scope& scope,
               std::vector<Item>& items) {
  if (depth == resource.for_each.size()) {
    if (items.size() == most_resources_in({})) fail_too_many_resources(resource.position);
    items.push_back(outer);
    return true;
  }
  const Iterator& iterator = resource.for_each[depth];
  const Value list = iterator.list.evaluate(with_bindings(outer.bindings, scope));
  if (list.contains_unknown()) return false;
  if (!list.is_list()) {
    fail_at(iterator.list.source().position(),
            fmt::format("forEach needs a list for \"{}\", and this is {}", iterator.name, list.kind_name()));
  }
  const std::vector<std::string> keys = keys_of(list.items());
  for (std::size_t index = 0; index < keys.size(); ++index) {
    Item item{fmt::format("{}[{}]", outer.suffix, keys[index]), outer.bindings};
    item.bindings.set(iterator.name, list.items()[index]);
    if (!add_items(resource, depth + 1, item, scope, items)) return false;
  }
  return true;
}

}  // namespace

std::size_t most_resources_in(const StackName& stack) { return stack.space.empty() ? 200'000 : 20'000; }

void fail_too_many_resources(Position position, const StackName& stack) {
  if (!stack.space.empty()) {
    fail_at(position, "a stack has at most 20,000 resources with the cluster ledger", "split it, or use a file ledger");
  }
  fail_at(position, "a stack has at most 200,000 resources", "split it into several stacks");
}

cel::Scope with_bindings(const Value& bindings, const cel::Scope& outer) {
  return [&bindings, &outer](std::string_view name) {
    const Value* bound = bindings.find(name);
    return bound != nullptr ? bound : outer(name);
  };
}

Value evaluate_conditions(const std::vector<cel::Template>& conditions, const cel::Scope& scope) {
  Value all = true;
  for (const cel::Template& condition : conditions) {
    const Value result = condition.evaluate(scope);
    if (result.is_unknown()) {
      all = result;
    } else if (!result.is_bool()) {
      fail_at(condition.source().position(),
              fmt::format("a condition gives true or false, not {}", result.kind_name()));
    } else if (!result.is_true()) {
      return false;
    }
  }
  return all;
}

Value is_included_whole(const Resource& resource, const cel::Scope& scope) {
  if (resource.for_each.empty()) return evaluate_conditions(resource.include_when, scope);
  std::vector<cel::Template> conditions = resource.include_when;
  std::erase_if(conditions, [&](const cel::Template& condition) {
    return std::any_of(condition.references().begin(), condition.references().end(),
                       [&](const cel::Reference& reference) { return is_iterator_of(resource, reference.name); });
  });
  return evaluate_conditions(conditions, scope);
}

bool reads(const Resource& resource, const Graph& graph, const std::string& name) {
  const auto mentions = [&](const cel::Template& expressions) {
    return std::any_of(expressions.references().begin(), expressions.references().end(),
                       [&](const cel::Reference& reference) { return reference.name == name; });
  };
  return mentions(resource.body) || (!resource.target.empty() && mentions(graph.targets.at(resource.target))) ||
         std::any_of(resource.include_when.begin(), resource.include_when.end(), mentions) ||
         std::any_of(resource.for_each.begin(), resource.for_each.end(),
                     [&](const Iterator& iterator) { return mentions(iterator.list); });
}

std::optional<std::vector<Item>> evaluate_items(const Resource& resource, const cel::Scope& scope) {
  std::vector<Item> items;
  if (!add_items(resource, 0, {}, scope, items)) return std::nullopt;
  return items;
}

Subject evaluate_subject(const Resource& resource, const Graph& graph, const Value& inherited_target,
                         const cel::Scope& scope) {
  Diagnostics reported_by_validation;
  return {.kind = resource.kind,
          .type = resource.type,
          .body = resource.body.evaluate(scope),
          .target = resource.target.empty() ? inherited_target : graph.targets.at(resource.target).evaluate(scope),
          .lifecycle = read_lifecycle(resource.lifecycle, reported_by_validation),
          .folder = resource.folder,
          .position = resource.position};
}

std::string unmet_readiness(const Resource& resource, const Value& value, const Value& variables) {
  const cel::Scope scope = [&](std::string_view name) {
    return name == resource.id || name == "each" ? &value : variables.find(name);
  };
  for (const cel::Template& condition : resource.ready_when) {
    Value result;
    try {
      result = condition.evaluate(scope);
    } catch (const Failure& failure) {
      // Status fields appear over time, so a missing one means "not yet".
      return fmt::format("readyWhen {}: {}", condition.source().as_text(), failure.error().message);
    }
    if (!result.is_bool() && !result.is_unknown()) {
      fail_at(condition.source().position(),
              fmt::format("a condition gives true or false, not {}", result.kind_name()));
    }
    if (!result.is_true()) return "readyWhen " + condition.source().as_text();
  }
  return {};
}

}  // namespace graft::engine
