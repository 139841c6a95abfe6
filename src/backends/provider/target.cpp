#include "backends/provider/target.h"

#include "backends/provider/cloud.h"
#include "backends/provider/typing.h"
#include "core/keys.h"
#include "model/backend.h"

namespace graft::provider {
namespace {

bool is_for(const Value& target, const std::string& prefix) {
  const std::string& named = target["provider"].str();
  return !target.contains("kubernetes") && (named.empty() || type_prefix_of(named) == prefix);
}

}  // namespace

std::string provider_for(const std::string& type, const Value& target) {
  std::string prefix = provider_of(type);
  const std::string& named = target["provider"].str();
  if (is_for(target, prefix)) return named.empty() ? prefix : named;
  if (provider_entry(prefix).ledger_only) return prefix;  // it is nowhere, so no target is wrong for it
  fail(ErrorKind::input,
       fmt::format("{} needs the {} provider, and its target is for {}", type, prefix,
                   named.empty() ? "a Kubernetes cluster" : named),
       fmt::format("give it a target with provider: {}, or none", prefix));
}

Target read_target(const Value& target, const plugin::ProviderSchema& schema, Diagnostics& diagnostics) {
  Target result{.provider = schema.installed().name, .config = Value::map()};
  const std::string prefix = type_prefix_of(result.provider);
  const ProviderEntry& entry = provider_entry(prefix);
  if (is_for(target, prefix) && check_keys(target, "a target", {"provider", "account", "config"}, diagnostics)) {
    const Value& account = target["account"];
    if (!account.is_null() && !account.is_unknown()) {
      diagnostics.attempt(account.position(), [&] { result.account = account.as_text(); });
    }
    result.config = with_types(target["config"], schema.config(), fmt::format("the {} provider", result.provider),
                               Secrets::anywhere, diagnostics);
  }
  if (result.config.is_unknown()) return result;
  for (const Member& setting : entry.config.members()) {
    if (!result.config.contains(setting.key)) result.config.set(setting.key, setting.value);
  }
  if (!entry.default_tags.empty()) {
    const Path path = Path::parse(entry.default_tags);
    if (const Value* tags = path.find_in(result.config)) result.default_tags = *tags;
    result.config.erase(std::get<std::string>(path.steps().front()));
  }
  if (result.default_tags.contains_sensitive())
    diagnostics.error(target.position(), "a default tag would hold a secret");
  return result;
}

}  // namespace graft::provider
