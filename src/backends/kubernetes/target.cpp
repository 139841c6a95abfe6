#include "backends/kubernetes/target.h"

#include "core/encoding.h"
#include "core/keys.h"
#include "core/text.h"

namespace graft::kubernetes {
namespace {

std::string setting(const Value& map, std::string_view key, const std::string& fallback = {}) {
  return map[key].is_null() ? fallback : map[key].as_text();
}

void check_texts(const Value& map, std::initializer_list<const char*> keys, Diagnostics& diagnostics) {
  for (const char* key : keys) {
    if (map[key].is_unknown() || map[key].is_null()) continue;
    diagnostics.attempt(map[key].position(), [&] {
      // An empty one would lead to the default cluster.
      if (map[key].as_text().empty()) fail_at(map[key].position(), fmt::format("{} is empty", key));
    });
  }
}

void require(const Value& map, std::string_view what, const char* key, Diagnostics& diagnostics) {
  if (map.is_map() && map[key].is_null()) diagnostics.error(map.position(), fmt::format("{} needs a {}", what, key));
}

// The key that the target names, else the usual one, else the only one.
const Value& kubeconfig_in(const Value& data, const std::string& key, const std::string& label) {
  if (data.contains(key)) return data[key];
  if (key.empty()) {
    for (const char* usual : {"kubeconfig", "value", "config"}) {
      if (data.contains(usual)) return data[usual];
    }
    if (data.size() == 1) return data.members().front().value;
  }
  std::vector<std::string> keys;
  for (const Member& member : data.members()) keys.push_back(member.key);
  fail(ErrorKind::terminal, fmt::format("{} has no key \"{}\"", label, key.empty() ? "kubeconfig" : key),
       keys.empty() ? "" : "it has " + join_some(keys, 8));
}

void check_cluster(const Value& target, Diagnostics& diagnostics) {
  const std::vector<std::string> keys{
      "context", "kubeconfig", "kubeconfigSecret", "namespace", "server", "certificateAuthorityData", "exec"};
  if (target.is_null() || !check_keys(target, "a Kubernetes target", keys, diagnostics) || !target.is_map()) return;
  for (const Member& member : target.members()) {
    if (member.value.is_null()) diagnostics.error(member.value.position(), member.key + " has no value");
  }
  check_texts(target, {"context", "kubeconfig", "namespace", "server", "certificateAuthorityData"}, diagnostics);

  const bool has_server = target.contains("server");
  const bool has_file = target.contains("kubeconfig");
  const bool has_secret = target.contains("kubeconfigSecret");
  if ((has_file && has_secret) || (has_server && (has_file || has_secret || target.contains("context")))) {
    diagnostics.error(target.position(), "this target names its cluster twice",
                      "give one of kubeconfig, kubeconfigSecret and server; context goes with the first two");
  }
  for (const char* key : {"certificateAuthorityData", "exec"}) {
    if (target.contains(key) && !has_server)
      diagnostics.error(target[key].position(), fmt::format("{} needs server beside it", key));
  }
  const Value& secret = target["kubeconfigSecret"];
  check_keys(secret, "kubeconfigSecret", {"name", "namespace", "key"}, diagnostics);
  check_texts(secret, {"name", "namespace", "key"}, diagnostics);
  require(secret, "kubeconfigSecret", "name", diagnostics);
  check_keys(target["exec"], "exec",
             {"apiVersion", "command", "args", "env", "installHint", "interactiveMode", "provideClusterInfo"},
             diagnostics);
  require(target["exec"], "exec", "command", diagnostics);
}

}  // namespace

void check_target(const Subject& subject, Diagnostics& diagnostics) {
  const Value& target = subject.target;
  if (target.is_null()) return;
  if (target.contains("provider") && !target.contains("kubernetes")) {
    // The parts of an expansion inherit a target that is meant for the cloud resources among them.
    if (subject.id.find('/') != std::string::npos) return;
    return diagnostics.error(subject.position,
                             fmt::format("{} is a Kubernetes object, and its target is a provider's", subject.id),
                             "leave the target out, or name one that has the key kubernetes");
  }
  // A misspelt key must not lead to the default cluster.
  if (!target.contains("provider")) check_keys(target, "a target", {"kubernetes", "provider"}, diagnostics);
  check_cluster(target["kubernetes"], diagnostics);
}

void anchor_target(Subject& subject) {
  if (subject.folder.empty()) return;
  const Value cluster = subject.target["kubernetes"];
  const std::filesystem::path folder = subject.folder;
  if (cluster.contains("kubeconfig")) {
    subject.target.edit("kubernetes").set("kubeconfig", (folder / setting(cluster, "kubeconfig")).string());
  }
  if (const std::string& command = cluster["exec"]["command"].str(); command.find('/') != std::string::npos) {
    subject.target.edit("kubernetes").edit("exec").set("command", (folder / command).string());
  }
}

kube::Config target_config(const Value& target, const std::string& folder, kube::Selection defaults) {
  if (target.contains("server")) {
    const Value cluster =
        Value::map({{"server", target["server"]}, {"certificate-authority-data", target["certificateAuthorityData"]}});
    kube::Config config = kube::config_from(cluster, Value::map({{"exec", target["exec"]}}), folder);
    if (!defaults.space.empty()) config.space = defaults.space;
    return config;
  }
  if (target.contains("kubeconfig")) {
    defaults.kubeconfig = std::filesystem::path(folder) / setting(target, "kubeconfig");
    defaults.context.clear();  // --context names one of the default kubeconfig's
  }
  defaults.context = setting(target, "context", defaults.context);
  return kube::load_config(defaults);
}

kube::Config secret_config(const Value& target, const kube::Client& home, const std::string& space, kube::Trust trust) {
  const Value& reference = target["kubeconfigSecret"];
  const std::string name = setting(reference, "name");
  const std::string where = setting(reference, "namespace", space);
  const std::string label = fmt::format("Secret {}/{}", where, name);
  const std::optional<Value> secret =
      home.get(fmt::format("/api/v1/namespaces/{}/secrets/{}", http::escape(where), http::escape(name)));
  if (!secret) fail(ErrorKind::transient, fmt::format("the target's kubeconfig, {}, does not exist", label));
  const Value& encoded = kubeconfig_in((*secret)["data"], setting(reference, "key"), label);
  try {
    return kube::parse_config(base64_decode(encoded.str()).value_or(""), label, setting(target, "context"), trust);
  } catch (const Failure& failure) {
    if (failure.error().kind != ErrorKind::input) throw;
    // The reader's message may quote the Secret.
    fail(ErrorKind::terminal,
         fmt::format("{} holds no valid kubeconfig: see its line {}", label, failure.error().position.line));
  }
}

}  // namespace graft::kubernetes
