#include "controller/uninstall/spare_account.h"

#include "controller/settings.h"
#include "core/encoding.h"
#include "core/files.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::controller {
namespace {

constexpr const char* spare_name = "graft-uninstall";  // catalog/controller/install.yaml allows this name alone
constexpr const char* rbac_api = "rbac.authorization.k8s.io/v1";
constexpr int token_seconds = 7200;

Value spare_rule(std::string_view group, const std::string& plural, const std::vector<std::string>& verbs) {
  return Value::map(
      {{"apiGroups", Value::list({group})}, {"resources", Value::list({plural})}, {"verbs", Value::strings(verbs)}});
}

}  // namespace

bool runs_as_installed_account(const kube::Client& client) {
  const kube::Config& config = client.config();
  std::string subject;
  Diagnostics().attempt({}, [&] {
    const auto parts = split(config.token_file.empty() ? config.authorization : read_file(config.token_file), '.');
    if (parts.size() != 3) return;
    const std::string claims = base64_decode(replace_all(replace_all(parts[1], "-", "+"), "_", "/")).value_or("");
    subject = input::parse_json(claims, "the token")["sub"].str();
  });
  return subject == fmt::format("system:serviceaccount:{}:graft", home_namespace);
}

bool may_patch(const kube::Client& client, const kube::ApiResource& kind) {
  const Value access =
      Value::map({{"group", kube::group_of(kind.api_version)}, {"resource", kind.plural}, {"verb", "patch"}});
  const Value review = client.call({.method = "POST",
                                    .path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                                    .body = Value::map({{"spec", Value::map({{"resourceAttributes", access}})}})});
  return review["status"]["allowed"].is_true();
}

kube::Client spare_account(const kube::Client& client, const std::vector<kube::ApiResource>& kinds) {
  const Value home = client.call({.path = fmt::format("/api/v1/namespaces/{}", home_namespace)});
  const Value owner = Value::map(
      {{"apiVersion", "v1"}, {"kind", "Namespace"}, {"name", home_namespace}, {"uid", home["metadata"]["uid"]}});
  const auto apply = [&](const kube::ApiResource& resource, Value object) {
    object.set("apiVersion", resource.api_version);
    object.set("kind", resource.kind);
    object.set("metadata", Value::map({{"name", spare_name}, {"ownerReferences", Value::list({owner})}}));
    client.call({.method = "PATCH",
                 .path = resource.path(home_namespace, spare_name) + "?fieldManager=graft-controller&force=true",
                 .body = std::move(object),
                 .content_type = kube::apply_patch});
  };
  Value rules = Value::list({spare_rule("", "namespaces", {"get"}),
                             spare_rule("apiextensions.k8s.io", "customresourcedefinitions", {"get"})});
  for (const kube::ApiResource& kind : kinds) {
    rules.push_back(spare_rule(kube::group_of(kind.api_version), kind.plural, {"get", "list", "patch"}));
  }
  const kube::ApiResource accounts{"v1", "ServiceAccount", "serviceaccounts", true};
  const Value subject = Value::map({{"kind", accounts.kind}, {"name", spare_name}, {"namespace", home_namespace}});
  const Value role =
      Value::map({{"apiGroup", kube::group_of(rbac_api)}, {"kind", "ClusterRole"}, {"name", spare_name}});
  apply(accounts, {});
  apply({rbac_api, "ClusterRole", "clusterroles"}, Value::map({{"rules", rules}}));
  apply({rbac_api, "ClusterRoleBinding", "clusterrolebindings"},
        Value::map({{"roleRef", role}, {"subjects", Value::list({subject})}}));

  const Value granted =
      client.call({.method = "POST",
                   .path = accounts.path(home_namespace, spare_name) + "/token",
                   .body = Value::map({{"spec", Value::map({{"expirationSeconds", token_seconds}})}})});
  kube::Config config = client.config();
  config.token_file.clear();
  config.authorization = "Bearer " + granted["status"]["token"].str();
  return kube::Client(std::move(config));
}

}  // namespace graft::controller
