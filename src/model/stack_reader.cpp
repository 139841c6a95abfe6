#include "model/stack_reader.h"

#include <algorithm>
#include <cctype>

#include "core/keys.h"
#include "core/text.h"
#include "model/keep_marks.h"

namespace graft {
namespace {

const std::vector<std::string> resource_keys{"id",          "template",  "type",           "fields",    "find",
                                             "module",      "target",    "terraformState", "lifecycle", "dependsOn",
                                             "includeWhen", "readyWhen", "forEach",        "data"};

bool is_name_of(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::all_of(text.begin(), text.end(), [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || punctuation.find(letter) != std::string_view::npos;
  });
}

// A list, or the one item that a person wrote in its place.
Value::Items as_items(const Value& value) {
  if (value.is_null()) return {};
  return value.is_list() ? value.items() : Value::Items{value};
}

std::string read_text(const Value& value, Diagnostics& diagnostics) {
  std::string text;
  if (!value.is_null()) diagnostics.attempt(value.position(), [&] { text = value.as_text(); });
  return text;
}

// Lifecycle annotations are instructions to graft. On the live object they would be read as break glass.
Value take_lifecycle_annotations(Value& manifest) {
  Value keys = lifecycle_keys_in(manifest["metadata"]["annotations"]);
  if (keys.is_null()) return keys;
  Value& metadata = manifest.edit("metadata");
  std::erase_if(metadata.edit("annotations").edit_members(),
                [](const Member& member) { return lifecycle_key_of(member.key).has_value(); });
  if (metadata["annotations"].size() == 0) metadata.erase("annotations");
  keys.set_position(keys.members().front().value.position());
  return keys;
}

void honour_keep_mark(const Value& manifest, Value& lifecycle) {
  const bool has_room = lifecycle.is_null() || (lifecycle.is_map() && !lifecycle.contains("delete"));
  if (has_room && keep_mark_in(manifest)) lifecycle.set("delete", "abandon");
}

void read_template(const Value& item, Resource& resource, Diagnostics& diagnostics) {
  Value manifest = item["template"];
  if (!manifest.is_map() && !manifest.is_string()) {
    diagnostics.error(manifest.position(), fmt::format("a template must be a manifest, not {}", manifest.kind_name()));
  }
  const Value annotated = take_lifecycle_annotations(manifest);
  for (const Member& member : annotated.members()) {
    const bool has_room = resource.lifecycle.is_null() || resource.lifecycle.is_map();
    if (has_room && !resource.lifecycle.contains(member.key)) resource.lifecycle.set(member.key, member.value);
  }
  honour_keep_mark(manifest, resource.lifecycle);
  resource.body = cel::Template::compile(manifest, diagnostics);
}

void read_typed(const Value& item, Resource& resource, Diagnostics& diagnostics) {
  resource.kind = item.contains("data") ? ResourceKind::data : ResourceKind::provider;
  const Value& type = item[item.contains("data") ? "data" : "type"];
  if (!type.is_string()) {
    return diagnostics.error(type.position(), fmt::format("expected a type's name, found {}", type.kind_name()),
                             "name it as its provider does, such as aws_vpc, and put its arguments under fields");
  }
  resource.type = type.str();
  Value body = placed(Value::map(), type.position());
  body.set("fields", item["fields"].is_null() ? placed(Value::map(), body.position()) : item["fields"]);
  if (item.contains("find")) body.set("find", item["find"]);
  resource.body = cel::Template::compile(body, diagnostics);
}

void read_body(const Value& item, Resource& resource, Diagnostics& diagnostics) {
  std::vector<std::string> given;
  for (const char* key : {"template", "type", "data", "terraformState", "module"}) {
    if (item.contains(key)) given.emplace_back(key);
  }
  if (given.size() != 1) {
    diagnostics.error(
        item.position(),
        fmt::format("resource \"{}\" has {}", resource.id, given.empty() ? "no body" : join(given, " and ")),
        "give exactly one of template, type, data, terraformState and module");
    return;
  }
  for (const std::string_view key : {"fields", "find"}) {
    const bool fits = given[0] == "type" || (given[0] == "data" && key == "fields");
    if (!fits && item.contains(key)) {
      diagnostics.error(item[key].position(), fmt::format("{} goes with type, not with {}", key, given[0]));
    }
  }
  if (given[0] == "template") {
    read_template(item, resource, diagnostics);
  } else if (given[0] == "type" || given[0] == "data") {
    read_typed(item, resource, diagnostics);
  } else {
    resource.kind = given[0] == "module" ? ResourceKind::module : ResourceKind::terraform_state;
    resource.body = cel::Template::compile(item[given[0]], diagnostics);
  }
}

std::vector<cel::Template> read_conditions(const Value& conditions, Diagnostics& diagnostics) {
  std::vector<cel::Template> compiled;
  for (const Value& condition : as_items(conditions)) {
    if (!condition.is_bool() && !trim(condition.str()).starts_with("${")) {
      diagnostics.error(condition.position(), "a condition must be an expression", "write it as ${...}");
      continue;
    }
    compiled.push_back(cel::Template::compile(
        condition.is_bool() ? condition : placed(trim(condition.str()), condition.position()), diagnostics));
  }
  return compiled;
}

std::vector<Iterator> read_iterators(const Value& for_each, Diagnostics& diagnostics) {
  std::vector<Iterator> iterators;
  for (const Value& item : as_items(for_each)) {
    if (!item.is_map() || item.size() != 1 || !is_name_of(item.members()[0].key, "_")) {
      diagnostics.error(item.position(), "each item of forEach maps one name to a list", "as in - zone: ${vars.zones}");
      continue;
    }
    iterators.push_back({item.members()[0].key, cel::Template::compile(item.members()[0].value, diagnostics)});
  }
  return iterators;
}

// The members of an optional map, or none and a fault.
Value read_map(const Value& spec, std::string_view key, Diagnostics& diagnostics) {
  const Value& value = spec[key];
  if (value.is_map()) return value;
  if (!value.is_null()) {
    diagnostics.error(value.position(), fmt::format("{} must be a map, not {}", key, value.kind_name()));
  }
  return Value::map();
}

void read_controller_settings(const Value& spec, Stack& stack, Diagnostics& diagnostics) {
  if (!spec["suspend"].is_null()) diagnostics.attempt({}, [&] { stack.suspend = spec["suspend"].as_bool(); });
  stack.service_account = read_text(spec["serviceAccountName"], diagnostics);
  const std::string approval = read_text(spec["approval"], diagnostics);
  stack.manual_approval = approval == "manual";
  if (!approval.empty() && approval != "manual" && approval != "automatic") {
    diagnostics.error(spec["approval"].position(), fmt::format("approval cannot be \"{}\"", approval),
                      "it is one of automatic, manual");
  }
}

}  // namespace

bool is_stack_document(const Value& document) {
  const std::string& api_version = document["apiVersion"].str();
  return api_version == "graft.dev" || api_version.starts_with("graft.dev/");
}

Resource read_resource(const Value& item, const std::string& folder, Diagnostics& diagnostics) {
  Resource resource{.position = item.position(), .folder = folder};
  if (!check_keys(item, "a resource", resource_keys, diagnostics)) return resource;
  resource.id = read_text(item["id"], diagnostics);
  if (!is_name_of(resource.id, "_-.")) {
    diagnostics.error(item.contains("id") ? item["id"].position() : item.position(),
                      resource.id.empty() ? "a resource needs an id" : fmt::format("\"{}\" is not an id", resource.id),
                      "use letters, digits and _; an id with - or . works, but expressions cannot refer to it");
  }
  resource.target = read_text(item["target"], diagnostics);
  resource.lifecycle = item["lifecycle"];
  read_body(item, resource, diagnostics);
  for (const Value& id : as_items(item["dependsOn"])) resource.depends_on.push_back(read_text(id, diagnostics));
  resource.include_when = read_conditions(item["includeWhen"], diagnostics);
  resource.ready_when = read_conditions(item["readyWhen"], diagnostics);
  resource.for_each = read_iterators(item["forEach"], diagnostics);
  return resource;
}

Resource read_manifest(std::string id, Value manifest, const std::string& folder) {
  Resource resource{.id = std::move(id), .position = manifest.position(), .folder = folder};
  resource.lifecycle = take_lifecycle_annotations(manifest);
  honour_keep_mark(manifest, resource.lifecycle);
  resource.body = cel::Template::literal(std::move(manifest));
  return resource;
}

Stack read_stack(const Value& document, const std::string& folder, Diagnostics& diagnostics) {
  Stack stack;
  check_keys(document, "a Stack", {"apiVersion", "kind", "metadata", "spec", "status"}, diagnostics);
  if (document["apiVersion"].str() != stack_api_version || document["kind"].str() != "Stack") {
    const bool version_fits = document["apiVersion"].str() == stack_api_version;
    diagnostics.error(
        version_fits && document.contains("kind") ? document["kind"].position() : document.position(),
        fmt::format("graft has no kind \"{}\" in {}", document["kind"].str(), document["apiVersion"].str()),
        fmt::format("write apiVersion: {} and kind: Stack", stack_api_version));
  }
  stack.name = {read_text(document["metadata"]["name"], diagnostics),
                read_text(document["metadata"]["namespace"], diagnostics)};

  const Value& spec = document["spec"];
  check_keys(spec, "a Stack's spec",
             {"vars", "providers", "targets", "resources", "outputs", "suspend", "approval", "serviceAccountName",
              "lifecycle", "wait", "catalog"},
             diagnostics);
  stack.lifecycle = spec["lifecycle"];
  if (!spec["wait"].is_null()) diagnostics.attempt({}, [&] { stack.waits = spec["wait"].as_bool(); });
  stack.graph.variables = Value::map({{"vars", read_map(spec, "vars", diagnostics)}});
  stack.providers = read_map(spec, "providers", diagnostics);
  stack.catalog = read_map(spec, "catalog", diagnostics);
  const Value targets = read_map(spec, "targets", diagnostics);
  for (const Member& target : targets.members()) {
    stack.graph.targets.emplace(target.key, cel::Template::compile(target.value, diagnostics));
  }
  diagnostics.attempt(spec.position(), [&] {
    for (const Value& item : spec["resources"].items()) {
      stack.graph.resources.push_back(read_resource(item, folder, diagnostics));
    }
  });
  stack.outputs = cel::Template::compile(read_map(spec, "outputs", diagnostics), diagnostics);
  read_controller_settings(spec, stack, diagnostics);
  return stack;
}

void check_stack_name(std::string_view name, Position position, Diagnostics& diagnostics) {
  constexpr std::size_t longest = 253;
  const bool fits = is_name_of(name, "-.") && name.size() <= longest && lower(name) == name &&
                    is_name_of(name.substr(0, 1), "") && is_name_of(name.substr(name.size() - 1), "");
  if (fits) return;
  diagnostics.error(position, fmt::format("\"{}\" is not a stack's name", name),
                    "use lower-case letters and digits, with - or . between them");
}

}  // namespace graft
