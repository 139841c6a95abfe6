#include "dialects/crossplane/workspace.h"

#include <algorithm>

#include "core/json_writer.h"
#include "core/keys.h"
#include "core/text.h"
#include "dialects/crossplane/expander.h"
#include "dialects/crossplane/policies.h"
#include "dialects/crossplane/secrets.h"
#include "dialects/crossplane/status.h"

namespace graft::dialects::crossplane {
namespace {

// provider-opentofu is a fork with the same API.
bool is_of_workspace_provider(const Value& manifest) {
  const std::string& version = manifest["apiVersion"].str();
  const std::string group = replace_all(version.substr(0, version.find('/')), ".m.", ".");
  return group == "tf.upbound.io" || group == "opentofu.upbound.io";
}

std::optional<KeyReference> key_reference_in(const Value& item) {
  if (item.contains("secretKeyRef")) return KeyReference{"Secret", "secretKeyRef", item["secretKeyRef"]};
  if (item.contains("configMapKeyRef")) return KeyReference{"ConfigMap", "configMapKeyRef", item["configMapKeyRef"]};
  return std::nullopt;
}

void check_choice(const Value& holder, const char* key, const std::vector<std::string>& choices) {
  const Value& value = holder[key];
  if (value.is_null() || std::find(choices.begin(), choices.end(), value.str()) != choices.end()) return;
  fail_at(value.position(), fmt::format("graft can honour {} only as {}", key, join(choices, " or ")));
}

void check_workspace_keys(const Value& map, std::string_view what, const std::vector<std::string>& keys) {
  Diagnostics diagnostics;
  check_keys(map, what, keys, diagnostics);
  diagnostics.throw_if_any();
}

void check_parameters(const Value& parameters) {
  const std::vector<std::string> refused = {
      "initArgs", "planArgs", "applyArgs", "destroyArgs", "enableTerraformCLILogging", "enableTofuCLILogging"};
  std::vector<std::string> keys = {"module", "source", "inlineFormat", "entrypoint", "remotePullPolicy",
                                   "vars",   "varmap", "varFiles",     "env"};
  keys.insert(keys.end(), refused.begin(), refused.end());
  check_workspace_keys(parameters, "a Workspace's forProvider", keys);
  for (const std::string& key : refused) {
    if (parameters[key].size() == 0 && !parameters[key].is_true()) continue;
    fail_at(parameters[key].position(), "graft cannot honour forProvider." + key,
            "it chooses how tofu runs, so that each change passes the lifecycle and no secret is logged");
  }
  check_choice(parameters, "source", {"Remote", "Inline"});
  check_choice(parameters, "inlineFormat", {"HCL", "JSON"});
  check_choice(parameters, "remotePullPolicy", {"Always"});
}

// All but the values of variables, and the module itself.
bool are_parameters_known(const Value& parameters) {
  Value outline = parameters;
  outline.erase("module");
  if (outline["varmap"].is_map()) outline.erase("varmap");
  for (const char* list : {"vars", "env"}) {
    if (!outline[list].is_list()) continue;
    for (Value& item : outline.edit(list).edit_items()) {
      if (item.is_map()) item.erase("value");
    }
  }
  return !outline.contains_unknown();
}

Value workspace_text(const Value& value) {
  if (value.is_string() || value.is_unknown()) return value;
  const Value text = placed(value.is_null() ? "" : value.as_text(), value.position());
  return value.sensitive() ? sensitive(text) : text;
}

// In an address, `//` sets a folder apart from the package that holds it.
Value with_entrypoint(const Value& address, const std::string& entrypoint) {
  if (entrypoint.empty() || !address.is_string() || address.sensitive()) return address;
  std::string text = address.str();
  const std::size_t end = std::min(text.find('?'), text.size());
  const std::size_t scheme = text.find("://");
  const bool has_folder = text.find("//", scheme < end ? scheme + 3 : 0) < end;
  return placed(text.insert(end, (has_folder ? "/" : "//") + entrypoint), address.position());
}

// Builds a module's body. The user's text reaches it as the variable `given`, and so stays text.
class ModuleBodyBuilder {
 public:
  ModuleBodyBuilder(const SecretPlace& place, Graph& graph) : place_(place), graph_(graph) {}

  cel::Template build(const Value& manifest) {
    const Value& parameters = manifest["spec"]["forProvider"];
    Value body = placed(Value::map(), manifest.position());
    add_source(parameters, manifest.position(), body);
    const Value& external_name = manifest["metadata"]["annotations"][external_name_key];
    body.set("workspace",
             given(workspace_text(external_name.is_null() ? manifest["metadata"]["name"] : external_name)));
    body.set("vars", given(variables_of(parameters)));
    for (const Value& file : parameters["varFiles"].items()) body.edit("tfvars").push_back(variable_file(file));
    for (const Value& variable : parameters["env"].items()) {
      check_workspace_keys(variable, "an item of env", {"name", "value", "configMapKeyRef", "secretKeyRef"});
      const std::optional<KeyReference> key = key_reference_in(variable);
      body.edit("env").set(name_in(variable, "name"), key ? read(*key) : given(workspace_text(variable["value"])));
    }
    Diagnostics diagnostics;
    cel::Template compiled = cel::Template::compile(body, diagnostics);
    diagnostics.throw_if_any();
    return compiled;
  }

 private:
  static std::string name_in(const Value& item, const char* key) {
    if (item[key].is_null()) fail_at(item.position(), fmt::format("this has no {}", key));
    return item[key].as_text();
  }

  static Value variables_of(const Value& parameters) {
    Value variables = Value::map(parameters["varmap"].members());
    for (const Value& variable : parameters["vars"].items()) {
      check_workspace_keys(variable, "an item of vars", {"key", "value"});
      variables.set(name_in(variable, "key"), placed(workspace_text(variable["value"]), variable.position()));
    }
    return variables;
  }

  void add_source(const Value& parameters, Position position, Value& body) {
    const Value& module = parameters["module"];
    const Value& entrypoint = parameters["entrypoint"];
    if (module.is_null()) fail_at(position, "this Workspace has no forProvider.module");
    if (parameters["source"] != "Inline") {
      return body.set("source", given(with_entrypoint(module, workspace_text(entrypoint).str())));
    }
    if (!entrypoint.str().empty()) fail_at(entrypoint.position(), "an inline module has no entrypoint");
    body.set("inline", given(module));
  }

  Value variable_file(const Value& file) {
    check_workspace_keys(file, "an item of varFiles", {"source", "format", "configMapKeyRef", "secretKeyRef"});
    check_choice(file, "format", {"HCL", "JSON"});
    const std::optional<KeyReference> key = key_reference_in(file);
    if (!key) fail_at(file.position(), "an item of varFiles needs configMapKeyRef or secretKeyRef");
    check_choice(file, "source", {key->kind + "Key"});
    return read(*key);
  }

  Value given(const Value& value) {
    Value& all = graph_.variables.edit("given");
    all.push_back(value);
    return placed(fmt::format("${{given[{}]}}", all.size() - 1), value.position());
  }

  Value read(const KeyReference& key) {
    const Position position = key.reference.position();
    const std::string id = fmt::format("input_{}", graph_.resources.size());
    const Value manifest = Value::map(
        {{"apiVersion", "v1"}, {"kind", key.kind}, {"metadata", secret_metadata(key.reference, key.field, place_)}});
    graph_.resources.push_back({.id = id,
                                .position = position,
                                .body = cel::Template::literal(placed(manifest, position)),
                                .target = place_.target,
                                .lifecycle = Value::map({{"role", "watcher"}})});
    const std::string data = fmt::format("{}.data[{}]", id, to_json(name_in(key.reference, "key")));
    return placed("${" + (key.kind == "Secret" ? "string(base64.decode(" + data + "))" : data) + "}", position);
  }

  const SecretPlace& place_;
  Graph& graph_;
};

const Value& outputs_of(const Value& module) { return module.is_unknown() ? module : module["outputs"]; }

// A connection Secret holds every output, and the status those that are not secret.
Value outputs_as_text(const Value& module) {
  Value outputs = outputs_of(module);
  if (!outputs.is_map()) return outputs;
  for (Member& output : outputs.edit_members()) {
    if (output.value.is_string()) continue;
    const Value text = output.value.contains_unknown() ? Value::unknown() : to_json(output.value);
    output.value = output.value.contains_sensitive() ? sensitive(text) : text;
  }
  return outputs;
}

Value public_outputs(const Value& module) {
  Value outputs = outputs_of(module);
  if (!outputs.is_map()) return outputs;
  std::erase_if(outputs.edit_members(), [](const Member& output) { return output.value.contains_sensitive(); });
  return outputs;
}

class WorkspaceExpander : public Expander {
 public:
  WorkspaceExpander(std::shared_ptr<const Kind> kind, std::shared_ptr<const Peers> peers, std::optional<Value> target)
      : kind_(std::move(kind)), peers_(std::move(peers)), target_(std::move(target)) {}

  std::optional<Expansion> expand(const Input& input) const override {
    const Value& manifest = input.body;
    const Value& spec = manifest["spec"];
    Diagnostics diagnostics;
    check_managed_keys(*kind_, manifest, diagnostics);
    diagnostics.throw_if_any();
    if (spec.contains("initProvider")) fail_at(spec["initProvider"].position(), "a Workspace has no initProvider");
    if (!is_outline_known(manifest) || !are_parameters_known(spec["forProvider"])) return std::nullopt;
    check_parameters(spec["forProvider"]);

    Expansion expansion{.one_row = true};
    Graph& graph = expansion.graph;
    graph.targets.emplace("cloud", cel::Template::literal(cloud_target(input, target_)));
    graph.targets.emplace("cluster", cel::Template::literal(cluster_target(input)));
    const SecretPlace place{peers_->namespace_of(manifest["metadata"]), kind_->namespaced, "cluster"};
    cel::Template body = ModuleBodyBuilder(place, graph).build(manifest);
    graph.resources.insert(graph.resources.begin(),
                           {.id = std::string(object_part),
                            .position = input.resource.position,
                            .kind = ResourceKind::module,
                            .body = std::move(body),
                            .target = "cloud",
                            .lifecycle = lifecycle_of_managed(manifest, input.resource.lifecycle),
                            .folder = input.resource.folder});
    if (const Value& secret = spec["writeConnectionSecretToRef"]; !secret.is_null()) {
      graph.resources.push_back(connection_secret(outputs_as_text, secret, place, is_paused(manifest)));
    }
    expansion.summarise = [manifest](const Value& values) {
      Value whole = manifest;
      whole.set("status", managed_status(manifest, Value::map({{"outputs", public_outputs(values[object_part])}})));
      return whole;
    };
    return expansion;
  }

 private:
  std::shared_ptr<const Kind> kind_;
  std::shared_ptr<const Peers> peers_;
  std::optional<Value> target_;
};

}  // namespace

bool is_workspace(const Value& manifest) {
  return manifest["kind"].str() == "Workspace" && is_of_workspace_provider(manifest);
}

bool configures_workspaces(const Value& manifest) {
  return manifest["kind"].str().ends_with("ProviderConfig") && is_of_workspace_provider(manifest);
}

std::shared_ptr<const Kind> workspace_kind(const Value& manifest) {
  const bool namespaced = manifest["apiVersion"].str().find(".m.") != std::string::npos;
  return std::make_shared<const Kind>(Kind{.name = "Workspace", .namespaced = namespaced});
}

std::vector<KeyReference> keys_read_by(const Value& workspace) {
  std::vector<KeyReference> keys;
  for (const char* list : {"varFiles", "env"}) {
    for (const Value& item : workspace["spec"]["forProvider"][list].items()) {
      if (std::optional<KeyReference> key = key_reference_in(item)) keys.push_back(std::move(*key));
    }
  }
  return keys;
}

std::shared_ptr<const Expander> make_workspace_expander(std::shared_ptr<const Kind> kind,
                                                        std::shared_ptr<const Peers> peers,
                                                        std::optional<Value> target) {
  return std::make_shared<WorkspaceExpander>(std::move(kind), std::move(peers), std::move(target));
}

}  // namespace graft::dialects::crossplane
