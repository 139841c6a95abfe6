#include "backends/kubernetes/manifest.h"

#include <algorithm>
#include <span>

#include "backends/kubernetes/builtin_kinds.h"
#include "clients/kube/discovery.h"
#include "core/encoding.h"
#include "core/path.h"
#include "core/secrets.h"
#include "model/lifecycle.h"

namespace graft::kubernetes {
namespace {

constexpr std::string_view last_applied = "kubectl.kubernetes.io/last-applied-configuration";

// A map whose members are entries.
struct EntryMap {
  std::string text;
  Path path = Path::parse(text);
  Field field = field_at(text);
};

std::span<const EntryMap> entry_maps(const Address& address) {
  static const std::vector<EntryMap> maps{{"metadata.annotations"}, {"metadata.labels"}, {"data"}, {"binaryData"}};
  return std::span(maps).first(address.is("", "ConfigMap") ? 4 : address.is_secret() ? 3 : 2);
}

std::string known_text(const Value& value) { return value.is_scalar() ? value.as_text() : ""; }

void check_name(const Value& metadata, std::string_view key, Diagnostics& diagnostics) {
  const Value& value = metadata[key];
  if (value.is_unknown() || value.is_null()) return;
  diagnostics.attempt(value.position(), [&] {
    const std::string name = value.as_text();
    if (value.sensitive()) fail_at(value.position(), fmt::format("metadata.{} cannot hold a secret", key));
    if (name == "." || name == ".." || name.find_first_of("/%") != std::string::npos) {
      fail_at(value.position(), fmt::format("\"{}\" cannot be a {}", name, key),
              "it may not hold / or %, or be . or ..");
    }
  });
}

void check_builtin_kind(const Value& manifest, Diagnostics& diagnostics) {
  const Value& kind = manifest["kind"];
  const BuiltinGroup* group = builtin_group(kube::group_of(manifest["apiVersion"].str()));
  if (!kind.is_string() || !manifest["apiVersion"].is_string() || group == nullptr || group->has(kind.str())) return;
  const std::string usual = usual_api_version(kind.str());
  const std::string hint = usual.empty() ? group->suggest_kind(kind.str()) : "its apiVersion is " + usual;
  if (hint.empty()) return;  // it may be newer than graft
  diagnostics.error(kind.position(), fmt::format("{} has no kind \"{}\"", manifest["apiVersion"].str(), kind.str()),
                    hint);
}

bool is_never_written(std::string_view annotation) {
  return annotation == last_applied || annotation == "deployment.kubernetes.io/revision" ||
         annotation == "deprecated.daemonset.template.generation" || lifecycle_key_of(annotation).has_value();
}

void make_strings(Value& manifest, const Path& path, Diagnostics& diagnostics) {
  const Value* found = path.find_in(manifest);
  if (found == nullptr || !found->is_map()) return;
  const Value entries = *found;
  for (const Member& entry : entries.members()) {
    if (entry.value.is_string() || entry.value.is_unknown()) continue;
    diagnostics.attempt(entry.value.position(), [&] {
      const Value text = placed(entry.value.is_null() ? "" : entry.value.as_text(), entry.value.position());
      path.edit_in(manifest).set(entry.key, entry.value.sensitive() ? sensitive(text) : text);
    });
  }
}

// The server folds stringData into data too, but then never removes a key that was dropped from it.
void fold_string_data(Value& secret, Diagnostics& diagnostics) {
  if (secret["data"].is_map()) {
    for (Member& entry : secret.edit("data").edit_members()) {
      if (!entry.value.is_string()) continue;
      if (const std::optional<std::string> bytes = base64_decode(entry.value.str())) {
        entry.value = placed(base64_encode(*bytes), entry.value.position());
      } else {
        diagnostics.error(entry.value.position(),
                          child_path("data", shown_key(secret["data"], entry)) + " is not base64",
                          "put plain text under stringData");
      }
    }
  }
  const Value plain = secret["stringData"];
  secret.erase("stringData");
  if (plain.is_unknown()) secret.set("data", plain);
  if (!plain.is_map() || secret["data"].is_unknown()) return;
  for (const auto& [key, value] : plain.members()) {
    secret.edit("data").set(key, value.is_string() ? placed(base64_encode(value.str()), value.position()) : value);
  }
  if (plain.sensitive()) secret.edit("data").mark_sensitive();
}

void refuse_secrets(const Value& value, const std::string& path, Diagnostics& diagnostics) {
  if (!value.contains_sensitive()) return;
  if (value.sensitive()) {
    diagnostics.error(value.position(), (path.empty() ? "the manifest" : path) + " would hold a secret",
                      "a sensitive value may go only into a Secret's data or stringData");
  } else if (value.is_map()) {
    for (const Member& member : value.members())
      refuse_secrets(member.value, child_path(path, member.key), diagnostics);
  } else {
    for (std::size_t at = 0; at < value.size(); ++at)
      refuse_secrets(value.items()[at], child_path(path, at), diagnostics);
  }
}

}  // namespace

bool check_identity(const Value& manifest, Diagnostics& diagnostics) {
  if (manifest.is_unknown()) return true;
  const std::size_t before = diagnostics.errors().size();
  for (const char* key : {"apiVersion", "kind"}) {
    const Value& value = manifest[key];
    if (value.is_unknown() || (!value.str().empty() && !value.sensitive())) continue;
    diagnostics.error(value.is_null() ? manifest.position() : value.position(),
                      fmt::format("a Kubernetes manifest needs {} as a string", key));
  }
  const Value& metadata = manifest["metadata"];
  if (!metadata.is_unknown() && (metadata["name"].is_null() || metadata["name"] == Value(""))) {
    diagnostics.error(metadata.is_null() ? manifest.position() : metadata.position(),
                      "a Kubernetes manifest needs metadata.name",
                      metadata.contains("generateName") ? "an object with a generated name cannot be found again" : "");
  }
  check_name(metadata, "name", diagnostics);
  check_name(metadata, "namespace", diagnostics);
  check_builtin_kind(manifest, diagnostics);
  return diagnostics.errors().size() == before;
}

Address declared_address(const Value& manifest) {
  const Value& metadata = manifest["metadata"];
  return {std::string(kube::group_of(manifest["apiVersion"].str())), manifest["kind"].str(),
          known_text(metadata["namespace"]), known_text(metadata["name"])};
}

Value without_server_fields(Value manifest) {
  manifest.erase("status");
  const Value metadata = manifest["metadata"];
  for (const char* key : {"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation",
                          "managedFields", "resourceVersion", "selfLink", "uid"}) {
    if (metadata.contains(key)) manifest.edit("metadata").erase(key);
  }
  if (!metadata["annotations"].is_map()) return manifest;
  for (const Member& annotation : metadata["annotations"].members()) {
    if (is_never_written(annotation.key)) manifest.edit("metadata").edit("annotations").erase(annotation.key);
  }
  return manifest;
}

void normalise_entries(Value& manifest, const Address& address, Diagnostics& diagnostics) {
  for (const EntryMap& map : entry_maps(address)) {
    make_strings(manifest, map.path, diagnostics);
    const Value* entries = map.path.find_in(manifest);
    if (entries == nullptr || entries->is_unknown()) continue;
    if (entries->is_list() || entries->is_scalar()) diagnostics.error(entries->position(), map.text + " takes a map");
    if (!entries->is_map() || entries->size() == 0) map.path.erase_in(manifest);
  }
  if (!address.is_secret()) return refuse_secrets(manifest, "", diagnostics);

  make_strings(manifest, Path() / "stringData", diagnostics);
  fold_string_data(manifest, diagnostics);
  Value outside = manifest;
  outside.erase("data");
  refuse_secrets(outside, "", diagnostics);
  mark_secrets(manifest, address);
}

void mark_secrets(Value& object, const Address& address) {
  if (!address.is_secret()) return;
  if (object["data"].is_unknown()) object.edit("data").mark_sensitive();
  if (object["data"].is_map()) {
    for (Member& entry : object.edit("data").edit_members()) entry.value.mark_sensitive();
  }
  if (object["metadata"]["annotations"].contains(last_applied)) {
    object.edit("metadata").edit("annotations").edit(last_applied).mark_sensitive();
  }
}

bool is_entry_map(const Field& field, const Address& address) {
  return std::ranges::any_of(entry_maps(address), [&](const EntryMap& map) { return map.field == field; });
}

Value entries_of(const Value& object, const Address& address) {
  std::size_t count = 0;
  for (const EntryMap& map : entry_maps(address)) {
    if (const Value* found = map.path.find_in(object)) count += found->size();
  }
  Value::Members entries;
  entries.reserve(count);
  for (const EntryMap& map : entry_maps(address)) {
    const Value* found = map.path.find_in(object);
    if (found == nullptr || !found->is_map()) continue;
    for (const Member& entry : found->members()) entries.push_back({child_path(map.text, entry.key), entry.value});
  }
  return Value::map(std::move(entries));
}

std::vector<std::string> reserved_entries(const Value& object) {
  constexpr std::string_view name_label = "kubernetes.io/metadata.name";
  std::vector<std::string> paths;
  if (object["metadata"]["labels"].contains(name_label)) paths.push_back(child_path("metadata.labels", name_label));
  for (const Member& annotation : object["metadata"]["annotations"].members()) {
    if (is_never_written(annotation.key)) paths.push_back(child_path("metadata.annotations", annotation.key));
  }
  return paths;
}

std::vector<std::string> unknown_entry_maps(const Value& manifest, const Address& address) {
  std::vector<std::string> paths;
  for (const EntryMap& map : entry_maps(address)) {
    const Value* found = map.path.find_in(manifest);
    const bool hidden = manifest.is_unknown() || (manifest["metadata"].is_unknown() && map.path.steps().size() > 1);
    if (hidden || (found != nullptr && found->is_unknown())) paths.push_back(map.text);
  }
  return paths;
}

Value without_entries(Value manifest, const Address& address) {
  for (const EntryMap& map : entry_maps(address)) {
    const Value* found = map.path.find_in(manifest);
    if (found != nullptr && !found->is_unknown()) map.path.erase_in(manifest);
  }
  return manifest;
}

Value without_identity(Value manifest) {
  manifest.erase("apiVersion");
  manifest.erase("kind");
  if (manifest["metadata"].is_map()) {
    Value& metadata = manifest.edit("metadata");
    metadata.erase("name");
    metadata.erase("namespace");
    if (metadata.size() == 0) manifest.erase("metadata");
  }
  return manifest;
}

}  // namespace graft::kubernetes
