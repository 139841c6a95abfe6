#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clients/aws/profiles.h"
#include "clients/process/process.h"
#include "core/value.h"

namespace graft::aws {

// What a target's config, the environment and the shared files say, in that order of precedence.
// The config has the keys of Terraform's aws provider.
class Settings {
 public:
  Settings(Value config, process::Environment environment);

  const Value& config() const { return config_; }
  const process::Environment& environment() const { return environment_; }
  std::string variable(const std::string& name) const;  // empty if it is not set

  std::string profile_name() const;
  const Profile* find_profile(const std::string& name) const;

  std::string region() const;
  // With no slash at its end. A service may have several names.
  std::optional<std::string> custom_endpoint(const std::vector<std::string>& names) const;
  // Whether a service with no custom endpoint may yet be at another address than its usual one.
  bool may_hide_endpoints() const;

 private:
  void read_shared_files(SharedFile file, const char* key, const char* variable_name, const char* usual_name);
  std::string from_profile(const std::string& key) const;

  Value config_;
  process::Environment environment_;
  Profiles profiles_;
};

// A provider's block is written as a list of maps, or as one map.
Value::Items blocks_in(const Value& block);
std::string text_or_empty(const Value& scalar);
std::string setting_of(const Profile& profile, const std::string& key);  // empty if it is not set
std::string default_host(const std::string& service, const std::string& region);

}  // namespace graft::aws
