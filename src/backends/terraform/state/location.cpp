#include "backends/terraform/state/location.h"

#include "backends/terraform/tofu.h"
#include "clients/aws/credentials.h"
#include "core/encoding.h"
#include "core/files.h"
#include "core/gzip.h"
#include "core/keys.h"
#include "core/text.h"

namespace graft::terraform {
namespace {

void check_location_text(const Value& value, std::string_view name, Position position, Diagnostics& diagnostics) {
  if (value.contains_sensitive()) {
    diagnostics.error(position, fmt::format("the {} of a Terraform state cannot be a secret", name));
  } else if (!value.is_unknown() && (!value.is_scalar() || value == Value(""))) {
    diagnostics.error(position, fmt::format("a Terraform state needs a {}, as a string", name));
  }
}

// The last of the keys is optional.
void check_location_map(const Member& form, const std::vector<std::string>& keys, Diagnostics& diagnostics) {
  if (form.value.is_unknown() || !check_keys(form.value, form.key, keys, diagnostics)) return;
  for (const std::string& key : keys) {
    if (key == keys.back() && !form.value.contains(key)) continue;
    check_location_text(form.value[key], form.key + "." + key, form.value.position(), diagnostics);
  }
}

std::optional<std::string> fetch_from_s3(const Value& s3, const StateAccess& access) {
  if (const Value& provider = access.target["provider"]; !access.target.is_null() && provider.str() != "aws") {
    fail_at(s3.position(), "a state in S3 needs a target with provider: aws");
  }
  const aws::Settings settings(access.target["config"], access.environment);
  aws::Calls calls(settings);
  const aws::Credentials credentials = aws::find_credentials(settings, calls);
  if (const std::string wanted = aws::text_or_empty(access.target["account"]); !wanted.empty()) {
    if (const std::string account = calls.account_of(credentials); account != wanted) {
      fail(ErrorKind::terminal,
           fmt::format("the target names the account {}, but its credentials lead to {}", wanted, account));
    }
  }
  return calls.get_object(credentials, s3.contains("region") ? s3["region"].as_text() : settings.region(),
                          s3["bucket"].as_text(), s3["key"].as_text());
}

// The backend stores gzip, and goes on in NAME-part-1 and so on where one Secret is too small.
std::optional<std::string> fetch_from_secret(const Value& secret, const kube::Client& cluster) {
  const std::string name = secret["name"].as_text();
  const std::string space = secret.contains("namespace") ? secret["namespace"].as_text() : cluster.config().space;
  const std::string path = fmt::format("/api/v1/namespaces/{}/secrets/{}", http::escape(space), http::escape(name));
  std::string packed;
  for (int part = 0;; ++part) {
    const std::optional<Value> found = cluster.get(part == 0 ? path : fmt::format("{}-part-{}", path, part));
    if (!found && part == 0) return std::nullopt;
    if (!found || !(*found)["data"].contains("tfstate")) {
      fail(ErrorKind::terminal,
           fmt::format("the Secret {}/{} {}", space, name,
                       found ? "has no key tfstate" : "holds a state that is cut off or damaged"),
           "Terraform's kubernetes backend names its Secret tfstate-WORKSPACE-SUFFIX");
    }
    packed += base64_decode((*found)["data"]["tfstate"].str()).value_or("");
    if (packed.starts_with('{')) return packed;
    if (std::optional<std::string> text = gunzip(packed)) return text;
  }
}

std::optional<std::string> fetch_through_tofu(const std::filesystem::path& folder, process::Environment environment) {
  if (!std::filesystem::is_directory(folder)) {
    fail(ErrorKind::terminal, fmt::format("{} is not a folder", folder.string()));
  }
  std::optional<ScratchFolder> data;
  if (!environment.contains("TF_DATA_DIR") && !std::filesystem::exists(folder / ".terraform")) {
    // A fresh checkout is initialised elsewhere, so that nothing is written into it.
    environment["TF_DATA_DIR"] = data.emplace().path().string();
  }
  const Tofu tofu(folder, std::move(environment));
  try {
    if (data) tofu.run({"init", "-lockfile=readonly"});
  } catch (const TofuFailure& failure) {
    fail(failure.error().kind, failure.error().message, fmt::format("run `tofu init` in {} first", folder.string()));
  }
  std::string text = tofu.pull_state();
  return text.empty() ? std::nullopt : std::optional(std::move(text));
}

}  // namespace

void check_location(const Value& location, Position position, Diagnostics& diagnostics) {
  if (location.is_unknown() || !check_keys(location, "terraformState", {"path", "s3", "secret", "dir"}, diagnostics)) {
    return;
  }
  if (location.size() != 1) return diagnostics.error(position, "terraformState takes one of path, s3, secret and dir");
  const Member& form = location.members().front();
  if (form.key == "s3") check_location_map(form, {"bucket", "key", "region"}, diagnostics);
  if (form.key == "secret") check_location_map(form, {"name", "namespace"}, diagnostics);
  if (form.key == "path" || form.key == "dir") {
    check_location_text(form.value, form.key, form.value.position(), diagnostics);
  }
}

std::string describe_location(const Value& location) {
  if (location.contains_unknown()) return "Terraform state";
  if (const Value* s3 = location.find("s3")) {
    return fmt::format("Terraform state s3://{}/{}", (*s3)["bucket"].as_text(), (*s3)["key"].as_text());
  }
  if (const Value* secret = location.find("secret")) return "Terraform state in Secret " + (*secret)["name"].as_text();
  if (const Value* dir = location.find("dir")) return "Terraform state of " + dir->as_text();
  return "Terraform state " + location["path"].as_text();
}

std::optional<std::string> fetch_state(const Value& location, const StateAccess& access) {
  if (const Value* s3 = location.find("s3")) return fetch_from_s3(*s3, access);
  if (const Value* secret = location.find("secret")) return fetch_from_secret(*secret, access.cluster());
  if (const Value* dir = location.find("dir")) {
    return fetch_through_tofu(access.folder / dir->as_text(), access.environment);
  }
  return read_file_if_present(access.folder / location["path"].as_text());
}

}  // namespace graft::terraform
