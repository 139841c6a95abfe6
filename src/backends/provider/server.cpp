#include "backends/provider/server.h"

#include <algorithm>

#include "backends/provider/pattern.h"
#include "clients/kube/config.h"
#include "core/encoding.h"
#include "core/text.h"

namespace graft::provider {
namespace {

std::string usual_variable(const std::string& provider, const std::string& setting) {
  std::string name = provider + "_" + setting;
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return name;
}

// A URL without its scheme, its credentials, its query, a default port and a last slash.
std::string bare_address(const std::string& written) {
  std::string address = without_scheme(trim(written));
  address.erase(0, address.rfind('@') + 1);
  address = address.substr(0, address.find('?'));
  while (address.ends_with('/')) address.pop_back();
  const std::size_t path = std::min(address.find('/'), address.size());
  std::string host = lower(address.substr(0, path));
  const std::string usual_port = written.starts_with("https:") ? ":443" : written.starts_with("http:") ? ":80" : "";
  if (host.ends_with(usual_port)) host.resize(host.size() - usual_port.size());
  constexpr std::string_view local = "localhost";
  if (host.substr(0, host.find(':')) == local) host.replace(0, local.size(), "127.0.0.1");
  return host + address.substr(path);
}

Names server_settings(const std::string& provider, const plugin::Field& schema) {
  Names names = provider_entry(provider).server;
  if (!names.empty()) return names;
  for (const plugin::Field& field : schema.parts) {
    if (is_like_any(field.name, any_provider_entry().server)) names.push_back(field.name);
  }
  return names;
}

// The address that a kubeconfig leads to, if the provider is given one and no address of its own.
Value server_in_kubeconfig(const std::string& provider, const Value& config, const process::Environment& environment) {
  const Value& rules = provider_entry(provider).kubeconfig;
  const auto setting = [&](const Value& name) { return setting_of(provider, name.str(), config, environment); };
  Names files;
  for (const Value& name : rules["files"].items()) {
    const Value given = setting(name);
    if (files.empty()) files = given.is_list() ? read_names(given) : split(given.str(), ':');
  }
  Value server;
  for (std::string& file : files) {
    if (file.starts_with("~/") && environment.contains("HOME")) file.replace(0, 1, environment.at("HOME"));
    if (file.empty() || !server.is_null()) continue;
    // The provider reports a kubeconfig that cannot be read.
    Diagnostics().attempt({}, [&] { server = kube::load_config({file, setting(rules["context"]).str()}).server; });
  }
  return server;
}

}  // namespace

Value setting_of(const std::string& provider, const std::string& name, const Value& config,
                 const process::Environment& environment) {
  if (!config[name].is_null() && config[name] != Value("")) return config[name];
  const std::map<std::string, Setting>& known = provider_entry(provider).settings;
  const Setting setting = known.contains(name) ? known.at(name) : Setting{{usual_variable(provider, name)}};
  for (const std::string& variable : setting.variables) {
    const auto found = environment.find(variable);
    if (found != environment.end() && !found->second.empty()) return found->second;
  }
  return setting.fallback;
}

Place server_place(const std::string& provider, const plugin::Field& schema, const Value& config,
                   const process::Environment& environment) {
  Names parts;
  Names shown;
  for (const std::string& name : server_settings(provider, schema)) {
    Value setting = setting_of(provider, name, config, environment);
    if (setting.is_null() && provider_entry(provider).kubeconfig["gives"] == Value(name)) {
      setting = server_in_kubeconfig(provider, config, environment);
    }
    Names addresses;
    for (const Value& item : setting.is_list() ? setting.items() : Value::Items{setting}) {
      if (item.is_string()) addresses.push_back(bare_address(item.str()));
      if (item.is_int()) addresses.push_back(std::to_string(item.as_int()));
    }
    if (addresses.empty()) continue;
    std::ranges::sort(addresses);
    parts.push_back(join(addresses, ","));
    shown.push_back(setting.contains_sensitive() ? fmt::format("(a secret {})", name) : parts.back());
  }
  if (parts.empty()) return {};
  return {provider + ":" + sha256_hex(join(parts, " ")).substr(0, 16), provider + " " + join(shown, ":")};
}

}  // namespace graft::provider
