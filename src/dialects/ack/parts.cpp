#include "dialects/ack/parts.h"

#include <memory>
#include <utility>

#include "core/json_writer.h"
#include "dialects/ack/neighbours.h"
#include "model/lifecycle.h"

namespace graft::dialects::ack {
namespace {

Lifecycle lifecycle_from(const Value& keys) {
  Diagnostics reported_by_validation;
  return read_lifecycle(keys, reported_by_validation);
}

// As at the gate, a break-glass key that makes no sense allows least.
bool live_key_narrows(const Value& live_keys, std::string_view key) {
  return live_keys.contains(key) && live_keys[key] != "always";
}

// Empty if it is not known yet.
std::string part_id(const std::string& name, const Value& part, const Value& fields) {
  std::string id = name;
  for (const Value& key : part["named_by"].items()) {
    const Value& value = fields.is_unknown() ? fields : fields[key.str()];
    if (value.is_unknown()) return {};
    if (value.sensitive()) fail_at(value.position(), fmt::format("{} would hold a secret", key.str()));
    if (!value.is_null()) id += "-" + (value.is_string() ? value.str() : to_json(value));
  }
  return id;
}

class PartsExpander : public Expander {
 public:
  PartsExpander(const Kind& kind, Value owner_lifecycle) : kind_(kind), owner_lifecycle_(std::move(owner_lifecycle)) {}

  std::optional<Expansion> expand(const Input& input) const override {
    const Value& owner = input.dependencies[object_id];
    const Value of_tie = tie_lifecycle(owner_lifecycle_, owner["tags"]);
    Expansion expansion;
    for (const Member& declared : input.body.members()) {
      const Value& part = kind_.entry["parts"][declared.key];
      const bool is_setting = part["setting"].is_true();
      if (is_setting && of_tie["role"] == "watcher") continue;
      if (declared.value.is_unknown()) return std::nullopt;
      for (const Value& item : declared.value.items()) {
        Value fields = part.contains("item") ? placed(Value::map({{part["item"].str(), item}}), item.position()) : item;
        const std::string id = part_id(declared.key, part, fields);
        if (id.empty() || fields.is_unknown()) return std::nullopt;
        if (!fields.position().known()) fields.set_position(input.resource.position);
        for (const Member& link : part["link"].members()) {
          if (!fields.contains(link.key)) fields.set(link.key, part_at(Path::parse(link.value.str()), owner));
        }
        Resource& resource = expansion.graph.resources.emplace_back(cloud_resource(id, part["type"].str(), fields));
        // A setting goes with its object. To delete it alone would strip a bucket that is kept of its protection.
        // A shared one is given back entry by entry.
        resource.lifecycle = is_setting && !part["shared"].is_true() ? Value::map({{"role", "donor"}}) : of_tie;
        if (const Value* exclusive = owner_lifecycle_.find("exclusive"))
          resource.lifecycle.set("exclusive", *exclusive);
        if (input.body.contains(part["after"].str())) resource.depends_on.push_back(part["after"].str());
      }
    }
    return expansion;
  }

 private:
  const Kind& kind_;
  Value owner_lifecycle_;
};

}  // namespace

Resource cloud_resource(std::string id, std::string type, const Value& fields, const Value& find) {
  Value body = placed(Value::map({{"fields", fields}}), fields.position());
  if (!find.is_null()) body.set("find", find);
  return {.id = std::move(id),
          .position = fields.position(),
          .kind = ResourceKind::provider,
          .type = std::move(type),
          .body = cel::Template::literal(std::move(body))};
}

std::optional<Resource> take_parts(const Kind& kind, Value& fields, const Value& owner_lifecycle) {
  Value declared = Value::map();
  for (const Member& part : kind.entry["parts"].members()) {
    const Value& items = fields.is_unknown() ? fields : fields[part.key];
    if (items.is_unknown() || items.size() != 0) declared.set(part.key, items);
    if (fields.is_map()) fields.erase(part.key);
  }
  if (declared.size() == 0) return std::nullopt;
  // A part cannot tell whether its object is new, and on an object that exists, to add one is an update.
  if (const Lifecycle owner = lifecycle_from(owner_lifecycle); !owner.update && owner.create != Create::never) {
    const Member& first = declared.members().front();
    fail_at(fields.position(),
            fmt::format("graft cannot honour update: never for the {} of an ACK {}", first.key, kind.object.kind),
            "it is written after the object is made; allow updates, or set create: never too");
  }
  return Resource{.id = "parts",
                  .position = fields.position(),
                  .body = cel::Template::literal(std::move(declared)),
                  .depends_on = {std::string(object_id)},
                  .expander = std::make_shared<PartsExpander>(kind, owner_lifecycle)};
}

Value tie_lifecycle(const Value& owner_lifecycle, const Value& live_tags) {
  const Lifecycle owner = lifecycle_from(owner_lifecycle);
  const Value live_keys = lifecycle_keys_in(live_tags);
  if (!owner.update || live_key_narrows(live_keys, "update") || !lifecycle_from(live_keys).update) {
    return Value::map({{"role", "watcher"}});
  }
  Value keys = Value::map({{"replace", "whenNeeded"}});
  const bool live_protects = live_key_narrows(live_keys, "delete") ||
                             lifecycle_from(live_keys).on_delete.value_or(Teardown::remove) != Teardown::remove;
  if (live_protects || owner.on_delete == Teardown::abandon) {
    keys.set("delete", "abandon");
  } else if (owner.on_delete == Teardown::remove) {
    keys.set("delete", "always");
  }
  return keys;
}

}  // namespace graft::dialects::ack
