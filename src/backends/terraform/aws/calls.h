#pragma once

// The few AWS calls that reading a state takes.

#include <map>
#include <optional>
#include <string>

#include "backends/terraform/aws/settings.h"
#include "clients/http/http.h"

namespace graft::terraform::aws {

struct Credentials {
  std::string access_key;
  std::string secret_key;
  std::string session_token;
};

using Parameters = std::map<std::string, std::string>;

// Each throws an error that names the call, of the kind that AWS's answer calls for.
class Calls {
 public:
  explicit Calls(const Settings& settings);

  Credentials assume_role(const Credentials& source, Parameters parameters);
  Credentials assume_role_with_web_identity(Parameters parameters);
  std::string account_of(const Credentials& credentials);
  // Nothing if the bucket has no such key. It follows the bucket to its own region.
  std::optional<std::string> get_object(const Credentials& credentials, std::string region, const std::string& bucket,
                                        const std::string& key);

  http::Client& client() { return client_; }

 private:
  std::string call_sts(const std::string& action, Parameters parameters, const Credentials* credentials);
  std::string object_url(const std::string& region, const std::string& bucket, const std::string& key) const;

  const Settings& settings_;
  http::Client client_;
};

}  // namespace graft::terraform::aws
