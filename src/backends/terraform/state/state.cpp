#include "backends/terraform/state/state.h"

#include <algorithm>
#include <cstdio>
#include <map>
#include <optional>
#include <set>

#include "backends/terraform/hcl/syntax.h"
#include "backends/terraform/state/flat.h"
#include "backends/terraform/state/outline.h"
#include "core/error.h"
#include "core/json_writer.h"
#include "core/path.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::terraform {
namespace {

constexpr int state_format = 4;

[[noreturn]] void refuse_state(std::string_view what, std::string_view cause, std::string hint = {}) {
  fail(ErrorKind::terminal, fmt::format("{} {}", what, cause), std::move(hint));
}

std::string_view state_content(std::string_view text, std::string_view what) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.starts_with("\xFF\xFE")) refuse_state(what, "is UTF-16", "save it as UTF-8, which Terraform itself needs");
  const std::string_view content = trim(text);
  if (content.empty()) refuse_state(what, "is empty", "a Terraform that was killed leaves that; restore its backup");
  if (!content.starts_with('{')) refuse_state(what, "is not a Terraform state: it is no JSON object");
  return content;
}

Value parse_state_part(std::string text, std::string_view what) {
  try {
    return input::parse_json(std::move(text), "it");
  } catch (const Failure& failure) {
    refuse_state(what, "is cut off or damaged: " + failure.error().message, "restore it from a backup");
  }
}

void check_state_format(const Value& document, std::string_view what) {
  if (document.contains("encrypted_data")) {
    refuse_state(what, "is encrypted", "read it with `dir`, so that OpenTofu decrypts it");
  }
  if (document.contains("format_version")) {
    refuse_state(what, "is the output of `show -json`, not a state", "`terraform state pull` prints the state");
  }
  if (document.contains("backend") && !document.contains("resources")) {
    refuse_state(what, "holds a backend's settings, not a state", "read the folder above .terraform with `dir`");
  }
  if (!document["version"].is_int()) refuse_state(what, "is not a Terraform state: it has no version");
  const std::int64_t version = document["version"].as_int();
  if (version != state_format) {
    refuse_state(what, fmt::format("has format version {}, and graft reads version {}", version, state_format),
                 version < state_format ? "it is from before Terraform 0.12; a later release upgrades it on apply"
                                        : "use a newer graft");
  }
}

std::string address_in_state(const Value& resource, const Value& instance) {
  std::string address = resource["module"].str();
  if (!address.empty()) address += '.';
  if (resource["mode"].str() == "data") address += "data.";
  address += resource["type"].str() + "." + resource["name"].str();
  const Value& key = instance["index_key"];
  if (key.is_null()) return address;
  return fmt::format("{}[{}]", address, key.is_string() ? hcl::quote(key.str()) : to_json(key));
}

// The type and the name stay, so what is before them is the module, and what is after them the key.
void give_address(const std::string& address, Value& resource, Value& instance) {
  const std::string own = resource["type"].str() + "." + resource["name"].str();
  const std::size_t start = address.starts_with(own) ? 0 : address.find("." + own) + 1;
  resource.erase("module");
  if (start != 0) resource.set("module", address.substr(0, start - 1));
  const std::string brackets = address.substr(start + own.size());
  instance.erase("index_key");
  if (brackets.empty()) return;
  const std::string key = brackets.substr(1, brackets.size() - 2);
  const std::optional<std::string> text = hcl::unquote(key);
  instance.set("index_key", text ? Value(*text) : Value(std::stoll(key)));
}

std::string next_state(Value document) {
  document.set("serial", document["serial"].int_or(0) + 1);
  return to_json(document);
}

// Marks the deepest part that the path reaches: it cannot reach into a set.
void mark_state_path(Value& attributes, const Value& steps) {
  Path path;
  for (const Value& step : steps.items()) {
    const Value& key = step["type"].str() == "index" ? step["value"]["value"] : step["value"];
    Path next = key.is_int() ? path / static_cast<std::size_t>(key.as_int()) : path / key.str();
    if (next.find_in(attributes) == nullptr) break;
    path = std::move(next);
  }
  if (!path.steps().empty()) path.edit_in(attributes).mark_sensitive();
}

// An attribute that can be of any type is stored as {value, type}.
bool is_dynamic_value(const Value& attribute) {
  if (attribute.size() != 2 || !attribute.contains("value")) return false;
  const Value& type = attribute["type"];
  if (type.is_list()) return type.size() >= 2 && type.items().front().is_string();
  return type.str() == "string" || type.str() == "number" || type.str() == "bool";
}

Value take_attributes(Value& instance) {
  Value attributes = instance.contains("attributes_flat") ? unflatten(instance["attributes_flat"])
                                                          : std::move(instance.edit("attributes"));
  for (Member& attribute : attributes.edit_members()) {
    if (is_dynamic_value(attribute.value)) attribute.value = Value(attribute.value["value"]);
  }
  // Most resources have their tags twice, and a copy shares its memory.
  if (const Value tags = attributes["tags"]; tags.is_map() && tags == attributes["tags_all"]) {
    attributes.set("tags_all", tags);
  }
  for (const Value& steps : instance["sensitive_attributes"].items()) mark_state_path(attributes, steps);
  return attributes;
}

// `step` takes the parsed text for what a state should hold, and throws where it is not.
template <typename Step>
void read_or_refuse(std::string_view what, const Step& step) {
  try {
    step();
  } catch (const Failure& failure) {
    refuse_state(what, "is damaged: " + failure.error().message);
  }
}

void add_outputs(const Value& document, State& state) {
  for (const Member& output : document["outputs"].members()) {
    const Value& value = output.value["value"];
    state.outputs.set(output.key, output.value["sensitive"].is_true() ? sensitive(value) : value);
  }
}

void add_instances(Value& resource, State& state) {
  for (Value& instance : resource.edit("instances").edit_items()) {
    if (instance.contains("deposed")) continue;
    state.instances.push_back({address_in_state(resource, instance), resource["type"].str(),
                               resource["mode"].str() != "data", take_attributes(instance)});
  }
}

bool records_provider_secrets(const std::string& writer_version) {
  std::pair<int, int> release{};
  return std::sscanf(writer_version.c_str(), "%d.%d", &release.first, &release.second) == 2 &&
         release >= std::pair(1, 11);
}

bool has_secret(const Shape& shape) {
  return shape.sensitive || std::any_of(shape.parts.begin(), shape.parts.end(), has_secret);
}

// Leaves only the ways to secrets, since to walk a value for editing is to copy what it shares.
void prune_to_secrets(Shape& shape) {
  std::erase_if(shape.parts, [](const Shape& part) { return !has_secret(part); });
  for (Shape& part : shape.parts) prune_to_secrets(part);
}

void mark_by_shape(Value& value, const Shape& shape) {
  if (shape.sensitive) return value.mark_sensitive();
  if (shape.parts.empty()) return;
  if (value.is_list()) {
    for (Value& item : value.edit_items()) mark_by_shape(item, shape.parts.front());
  } else if (value.is_map() && shape.kind == Shape::Kind::map) {
    for (Member& member : value.edit_members()) mark_by_shape(member.value, shape.parts.front());
  } else if (value.is_map()) {
    for (const Shape& field : shape.parts) {
      if (value.contains(field.name)) mark_by_shape(value.edit(field.name), field);
    }
  }
}

void mark_by_name(Value& value) {
  if (value.is_list()) {
    for (Value& item : value.edit_items()) mark_by_name(item);
  } else if (value.is_map()) {
    for (Member& member : value.edit_members()) {
      const std::string_view name = member.key;
      const bool secret = name.ends_with("password") || name.ends_with("secret") || name.ends_with("token") ||
                          name.ends_with("secret_string") || name.ends_with("access_key") ||
                          name.ends_with("connection_string") || name.starts_with("private_key");
      if (secret && member.value.is_string()) member.value.mark_sensitive();
      mark_by_name(member.value);
    }
  }
}

std::optional<Shape> shape_if_installed(Schemas& schemas, const std::string& type) {
  try {
    Shape shape = schemas.shape_of(type);
    prune_to_secrets(shape);
    return shape;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the caller's text is freed on return
State read_state(std::string text, std::string_view what) {
  StateOutline outline = outline_of(state_content(text, what));
  const Value document = parse_state_part(std::move(outline.rest), what);
  check_state_format(document, what);
  State state{.writer_version = document["terraform_version"].str()};
  read_or_refuse(what, [&] {
    add_outputs(document, state);
    if (document["resources"].items().size() != outline.resources.size()) {
      fail(ErrorKind::terminal, "one of its resources is no object");
    }
  });
  for (const std::string_view part : outline.resources) {
    Value resource = parse_state_part(std::string(part), what);
    read_or_refuse(what, [&] { add_instances(resource, state); });
  }
  return state;
}

void mark_provider_secrets(State& state, Schemas& schemas) {
  if (records_provider_secrets(state.writer_version)) return;
  std::map<std::string, std::optional<Shape>> shapes;
  for (Instance& instance : state.instances) {
    const auto [known, is_new] = shapes.try_emplace(instance.type);
    if (is_new) known->second = shape_if_installed(schemas, instance.type);
    if (known->second) mark_by_shape(instance.attributes, *known->second);
    // The shape is that of the resource type; a data source of that name may have more attributes.
    if (!known->second || !instance.managed) mark_by_name(instance.attributes);
  }
}

Value to_value(State state) {
  Value::Members resources;
  resources.reserve(state.instances.size());
  for (Instance& instance : state.instances) {
    resources.push_back({std::move(instance.address), std::move(instance.attributes)});
  }
  return Value::map({{"outputs", std::move(state.outputs)}, {"resources", Value::map(std::move(resources))}});
}

std::string without_instances(std::string text, const std::vector<std::string>& addresses) {
  const std::set<std::string> dropped(addresses.begin(), addresses.end());
  Value document = parse_state_part(std::move(text), "the module's state");
  Value::Items& resources = document.edit("resources").edit_items();
  for (Value& resource : resources) {
    std::erase_if(resource.edit("instances").edit_items(),
                  [&](const Value& instance) { return dropped.contains(address_in_state(resource, instance)); });
  }
  std::erase_if(resources, [](const Value& resource) { return resource["instances"].size() == 0; });
  return next_state(std::move(document));
}

std::string with_moves(std::string text, const std::map<std::string, std::string>& moves) {
  Value document = parse_state_part(std::move(text), "the module's state");
  std::map<std::string, Value> resources;  // by the address of an instance with no key
  for (const Value& listed : document["resources"].items()) {
    for (Value instance : listed["instances"].items()) {
      Value resource = listed;
      const auto move = moves.find(address_in_state(resource, instance));
      if (move != moves.end() && !instance.contains("deposed")) give_address(move->second, resource, instance);
      resource.erase("instances");
      resources.try_emplace(address_in_state(resource, {}), resource)
          .first->second.edit("instances")
          .push_back(instance);
    }
  }
  document.set("resources", Value::list());
  for (auto& [address, resource] : resources) document.edit("resources").push_back(std::move(resource));
  return next_state(std::move(document));
}

std::string with_attributes(std::string text, const std::map<std::string, Value>& attributes) {
  Value document = parse_state_part(std::move(text), "the module's state");
  for (Value& resource : document.edit("resources").edit_items()) {
    for (Value& instance : resource.edit("instances").edit_items()) {
      const auto wanted = attributes.find(address_in_state(resource, instance));
      if (wanted == attributes.end() || instance.contains("deposed")) continue;
      for (const Member& each : wanted->second.members()) instance.edit("attributes").set(each.key, each.value);
    }
  }
  return next_state(std::move(document));
}

}  // namespace graft::terraform
