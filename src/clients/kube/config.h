#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clients/http/http.h"
#include "core/clock.h"
#include "core/value.h"

namespace graft::kube {

// A program that prints credentials.
struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> environment;
  std::string install_hint;
  std::string interactive_mode;
  Value cluster;  // what it is told of the cluster; null unless it asks
};

// A confined kubeconfig may name no program and no file; one that does is a denial.
enum class Trust { full, confined };

// How to reach one cluster, and as whom.
struct Config {
  std::string server;  // with no slash at its end
  std::string name;    // for people: the context's, or the server's address
  std::string space = "default";
  http::Settings transport;

  std::string authorization;  // the header's value, if it is fixed
  std::filesystem::path token_file;
  std::optional<ExecPlugin> exec;
  http::Headers impersonation;
  Trust trust = Trust::full;    // what the server of a confined one says is shared with no other client
  Time* time = &system_time();  // for the client, and for all that works through it

  std::string digest() const;  // the same for two only if they reach one cluster in one way, as one user
};

// What --kubeconfig, --context and -n say. Each may be empty.
struct Selection {
  std::string kubeconfig;
  std::string context;
  std::string space;
};

// As kubectl does: the named file, else those in KUBECONFIG merged, else ~/.kube/config, else the Pod's own account.
Config load_config(const Selection& selection);
bool has_config(const Selection& selection);  // whether there is anything for load_config to read

Config parse_config(std::string_view text, std::string_view source, const std::string& context, Trust trust);

// From the `cluster` and `user` maps of a kubeconfig. Relative paths start from `folder`.
Config config_from(const Value& cluster, const Value& user, const std::filesystem::path& folder);

}  // namespace graft::kube
