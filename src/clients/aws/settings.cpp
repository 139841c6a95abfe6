#include "clients/aws/settings.h"

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "core/files.h"

namespace graft::aws {
namespace {

std::string first_set(std::initializer_list<std::string> choices) {
  const auto* found = std::find_if(choices.begin(), choices.end(), [](const std::string& s) { return !s.empty(); });
  return found == choices.end() ? "" : *found;
}

}  // namespace

Value::Items blocks_in(const Value& block) { return block.is_map() ? Value::Items{block} : block.items(); }

std::string text_or_empty(const Value& scalar) { return scalar.is_null() ? "" : scalar.as_text(); }

std::string setting_of(const Profile& profile, const std::string& key) {
  const auto found = profile.find(key);
  return found == profile.end() ? "" : found->second;
}

std::string default_host(const std::string& service, const std::string& region) {
  // The region becomes part of a host name, to which signed requests go.
  if (region.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    fail(ErrorKind::terminal, fmt::format("\"{}\" is not an AWS region", region));
  }
  return fmt::format("{}.{}.amazonaws.com{}", service, region, region.starts_with("cn-") ? ".cn" : "");
}

Settings::Settings(Value config, process::Environment environment)
    : config_(std::move(config)), environment_(std::move(environment)) {
  read_shared_files(SharedFile::config, "shared_config_files", "AWS_CONFIG_FILE", "~/.aws/config");
  read_shared_files(SharedFile::credentials, "shared_credentials_files", "AWS_SHARED_CREDENTIALS_FILE",
                    "~/.aws/credentials");
}

void Settings::read_shared_files(SharedFile file, const char* key, const char* variable_name, const char* usual_name) {
  std::vector<std::string> paths;
  for (const Value& path : config_[key].items()) paths.push_back(path.as_text());
  if (paths.empty()) paths.push_back(first_set({variable(variable_name), usual_name}));
  for (std::string& path : paths) {
    if (path.starts_with("~/")) path.replace(0, 1, variable("HOME"));
    if (const auto text = read_file_if_present(path)) read_profiles(*text, file, profiles_);
  }
}

std::string Settings::variable(const std::string& name) const { return setting_of(environment_, name); }

std::string Settings::profile_name() const {
  return first_set({text_or_empty(config_["profile"]), variable("AWS_PROFILE"), "default"});
}

const Profile* Settings::find_profile(const std::string& name) const {
  const auto found = profiles_.find(name);
  return found == profiles_.end() ? nullptr : &found->second;
}

std::string Settings::from_profile(const std::string& key) const {
  const Profile* profile = find_profile(profile_name());
  return profile == nullptr ? "" : setting_of(*profile, key);
}

std::string Settings::region() const {
  return first_set({text_or_empty(config_["region"]), variable("AWS_REGION"), variable("AWS_DEFAULT_REGION"),
                    from_profile("region"), "us-east-1"});
}

bool Settings::may_hide_endpoints() const {
  const bool wants_fips = config_["use_fips_endpoint"].is_true() || variable("AWS_USE_FIPS_ENDPOINT") == "true" ||
                          from_profile("use_fips_endpoint") == "true";
  // Where even STS is elsewhere, the target is likely an emulator.
  return wants_fips || !from_profile("services").empty() || custom_endpoint({"sts"}).has_value();
}

std::optional<std::string> Settings::custom_endpoint(const std::vector<std::string>& names) const {
  std::string url;
  for (const Value& endpoints : blocks_in(config_["endpoints"])) {
    for (const std::string& service : names) url = first_set({url, text_or_empty(endpoints[service])});
  }
  for (const std::string& service : names) {
    std::string name = "AWS_ENDPOINT_URL_";
    for (const char letter : service) name += static_cast<char>(std::toupper(letter));
    url = first_set({url, variable(name)});
  }
  url = first_set({url, variable("AWS_ENDPOINT_URL"), from_profile("endpoint_url")});
  while (url.ends_with('/')) url.pop_back();
  return url.empty() ? std::nullopt : std::optional(url);
}

}  // namespace graft::aws
