#include "backends/terraform/module/declaration.h"

#include <algorithm>
#include <cctype>

#include "backends/terraform/hcl/scanner.h"
#include "core/json_writer.h"
#include "core/keys.h"
#include "core/text.h"

namespace graft::terraform {
namespace {

template <typename Convert>
Value map_scalars(const Value& value, const Convert& convert) {
  Value result = value.is_scalar() ? convert(value) : value;
  if (value.is_list()) {
    for (Value& item : result.edit_items()) item = map_scalars(item, convert);
  } else if (value.is_map()) {
    for (Member& member : result.edit_members()) member.value = map_scalars(member.value, convert);
  }
  if (value.sensitive()) result.mark_sensitive();
  return result;
}

std::string type_of_variable(const ModuleBlocks& module, const std::string& name) {
  const hcl::Block* variable = module.find("variable", name);
  const std::string* type = variable != nullptr ? variable->argument("type") : nullptr;
  return type == nullptr ? "any" : hcl::unquote(*type).value_or(*type);
}

bool type_mentions(const std::string& type, std::string_view word) {
  hcl::Scanner scanner(type, "a variable's type");
  for (scanner.skip_blank(); !scanner.at_end(); scanner.skip_blank()) {
    const std::string_view name = scanner.identifier();
    if (name == word) return true;
    if (name.empty()) scanner.take_character();
  }
  return false;
}

// Unquoted 1.30 in a string is that text. tofu converts text to a number where the type has both.
Value typed_variable(const Value& value, const std::string& type) {
  if (!type_mentions(type, "string") || type_mentions(type, "any")) return value;
  const bool has_bools = type_mentions(type, "bool");
  const bool has_numbers = type_mentions(type, "number");
  return map_scalars(value, [&](const Value& scalar) -> Value {
    const bool stays = scalar.is_bool() ? has_bools : has_numbers && scalar.spelling().empty();
    return stays ? scalar : scalar.as_text();
  });
}

// As with `-var`, a string that is given for a collection is a literal in HCL.
bool is_collection_literal(const Member& variable, const ModuleBlocks& module) {
  return variable.value.is_string() && type_of_variable(module, variable.key).find('(') != std::string::npos;
}

std::string collection_literal(const Member& variable) {
  std::string text = "(\n" + variable.value.str() + "\n)";
  hcl::Scanner scanner(text, "vars." + variable.key);
  if (scanner.expression() != text) scanner.fail("a list or a map is wanted here");
  return text;
}

void check_variables(const Value& vars, const ModuleBlocks& module, Diagnostics& diagnostics) {
  if (vars.is_unknown()) return;
  std::vector<std::string> declared;
  for (const hcl::Block* variable : module.all("variable")) declared.push_back(name_of(*variable));
  for (const Member& given : vars.members()) {
    if (module.find("variable", given.key) != nullptr) continue;
    diagnostics.error(given.value.position(), fmt::format("the module has no variable \"{}\"", given.key),
                      suggest(given.key, declared));
  }
}

void check_text_map(const Value& map) {
  if (map.is_unknown()) return;
  for (const Member& member : map.members()) {
    if (!member.value.is_unknown()) member.value.as_text();
  }
}

void check_text_list(const Value& list) {
  if (list.is_unknown()) return;
  for (const Value& item : list.items()) {
    if (!item.is_unknown()) item.as_string();
  }
}

void check_imports(const Value& imports) {
  check_text_map(imports);
  if (imports.is_unknown()) return;
  for (const Member& import : imports.members()) {
    if (import.value.sensitive()) fail_at(import.value.position(), "an import id cannot be a secret");
    Address::parse(import.key);
  }
}

// It becomes the name of a folder.
void check_workspace(const Value& workspace) {
  if (workspace.is_null() || workspace.is_unknown()) return;
  const std::string name = workspace.as_text();
  const auto fits = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  if (workspace.sensitive() || name.empty() || name.starts_with('.') || !std::all_of(name.begin(), name.end(), fits)) {
    fail_at(workspace.position(), "a workspace's name has letters, digits, -, _ and dots, and is no secret");
  }
}

void check_backend(const Value& backend) {
  if (backend.is_null() || backend.is_unknown()) return;
  if (!backend.is_map() || backend.size() != 1) {
    fail_at(backend.position(), "backend takes one type of backend, with its settings",
            "backend: {s3: {bucket: states, key: dns.tfstate}}");
  }
  if (const Value& settings = backend.members().front().value; !settings.is_unknown()) settings.members();
}

void check_source(const Subject& subject, Diagnostics& diagnostics) {
  const Value& body = subject.body;
  if (body.contains("source") == body.contains("inline")) {
    fail_at(subject.position, "a module takes one of source and inline");
  }
  const Value& given = body.contains("source") ? body["source"] : body["inline"];
  if (given.contains_sensitive()) {
    fail_at(given.position(), "a module's source cannot hold a secret", "pass the secret in vars");
  }
  if (given.is_unknown()) return;
  const bool at_hand = is_at_hand(body);
  if (at_hand && body.contains("version"))
    fail_at(body["version"].position(), "only a registry's module has a version");
  if (at_hand) {
    diagnostics.attempt(given.position(),
                        [&] { check_variables(body["vars"], source_of(subject, {}).root_blocks(), diagnostics); });
  }
}

Value located_backend(const Subject& subject) {
  Value backend = with_numbers_as_text(subject.body["backend"]);
  if (!backend.contains("local")) return backend;
  const Value& path = backend["local"]["path"];
  if (!path.is_string()) fail_at(subject.body["backend"].position(), "a local backend needs a path");
  const std::string absolute = std::filesystem::absolute(std::filesystem::path(subject.folder) / path.str());
  backend.edit("local").set("path", absolute);
  return backend;
}

}  // namespace

Value with_numbers_as_text(const Value& value) {
  return map_scalars(value, [](const Value& scalar) {
    return scalar.is_number() && !scalar.spelling().empty() ? Value(scalar.spelling()) : scalar;
  });
}

void check_declaration(const Subject& subject, Diagnostics& diagnostics) {
  const Value& body = subject.body;
  const std::vector<std::string> keys = {"source", "inline",  "version",   "vars",   "tfvars",
                                         "env",    "backend", "workspace", "imports"};
  if (body.is_unknown() || !check_keys(body, "a module", keys, diagnostics)) return;
  if (subject.target.contains("kubernetes")) {
    diagnostics.error(subject.position, "a module's target must be a provider's, not a cluster's",
                      "use {provider: kubernetes, config: {config_context: NAME}}");
  }
  diagnostics.attempt(subject.position, [&] { check_source(subject, diagnostics); });
  diagnostics.attempt(body["imports"].position(), [&] { check_imports(body["imports"]); });
  diagnostics.attempt(subject.position, [&] { check_backend(body["backend"]); });
  diagnostics.attempt(subject.position, [&] { check_workspace(body["workspace"]); });
  diagnostics.attempt(subject.position, [&] { check_text_map(body["env"]); });
  diagnostics.attempt(subject.position, [&] { check_text_list(body["tfvars"]); });
}

bool is_at_hand(const Value& body) { return body.contains("inline") || is_local_source(body["source"].as_string()); }

std::string describe_module(const Value& body) {
  if (body.contains("inline")) return "inline module";
  // A URL may hold a password, or a key in its query.
  std::string source = body["source"].str();
  source = source.substr(0, source.find('?'));
  const std::size_t scheme = source.find("://");
  if (const std::size_t at = source.rfind('@'); scheme != std::string::npos && at != std::string::npos && at > scheme) {
    source.erase(scheme + 3, at - scheme - 2);
  }
  return source.empty() ? "module" : "module " + source;
}

Source source_of(const Subject& subject, const process::Environment& environment) {
  const Value& body = subject.body;
  if (body.contains("inline")) return Source::from_text(body["inline"].as_string());
  const std::string& source = body["source"].as_string();
  if (is_local_source(source)) return Source::from_folder(std::filesystem::path(subject.folder) / source);
  return Source::download(source, body.contains("version") ? body["version"].as_text() : "", environment);
}

Value inputs_of(const Subject& subject, const ModuleBlocks& module) {
  const Value& body = subject.body;
  Diagnostics diagnostics;
  check_variables(body["vars"], module, diagnostics);
  diagnostics.throw_if_any();
  Value vars = Value::map();
  for (const Member& given : body["vars"].members()) {
    vars.set(given.key, typed_variable(given.value, type_of_variable(module, given.key)));
  }
  const auto as_text = [](const Value& scalar) { return Value(scalar.as_text()); };
  return Value::map({{"vars", vars},
                     {"tfvars", body["tfvars"]},
                     {"env", map_scalars(body["env"], as_text)},
                     {"backend", located_backend(subject)},
                     {"workspace", map_scalars(body["workspace"], as_text)},
                     {"imports", map_scalars(body["imports"], as_text)}});
}

std::vector<std::pair<std::string, std::string>> variable_files(const Value& inputs, const ModuleBlocks& module) {
  Value plain = Value::map();
  std::string literals;
  for (const Member& variable : inputs["vars"].members()) {
    if (is_collection_literal(variable, module)) {
      literals += fmt::format("{} = {}\n", variable.key, collection_literal(variable));
    } else {
      plain.set(variable.key, variable.value);
    }
  }
  std::vector<std::pair<std::string, std::string>> files;
  for (const Value& text : inputs["tfvars"].items()) {
    files.emplace_back(fmt::format("file{}.tfvars{}", files.size() + 1, hcl::is_json(text.str()) ? ".json" : ""),
                       text.str());
  }
  files.emplace_back("vars.tfvars.json", to_json(plain));
  files.emplace_back("vars.tfvars", literals);
  return files;
}

}  // namespace graft::terraform
