#include "backends/provider/pins.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "clients/plugin/constraint.h"
#include "core/keys.h"
#include "core/text.h"

namespace graft::provider {
namespace {

struct Pin {
  std::vector<std::string> source;  // [[HOST,] NAMESPACE,] NAME
  plugin::Constraint constraint;
  Position position;
};

// Terraform's and OpenTofu's own registries serve the same providers, so either one's host is left out.
std::vector<std::string> parts_of_source(std::string_view source) {
  std::vector<std::string> parts = split(lower(source), '/');
  if (parts.size() == 3 && (parts[0] == "registry.terraform.io" || parts[0] == "registry.opentofu.org")) {
    parts.erase(parts.begin());
  }
  return parts;
}

bool is_source_part(const std::string& part) {
  return !part.empty() && std::ranges::all_of(part, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '.' || letter == ':';
  });
}

// A pin is a constraint, or {source, version} as in Terraform's required_providers.
Pin read_pin(const Member& written) {
  const Value& value = written.value;
  if (value.is_map()) {
    Diagnostics diagnostics;
    check_keys(value, "a provider's pin", {"source", "version"}, diagnostics);
    diagnostics.throw_if_any();
  }
  const std::string source = value.contains("source") ? value["source"].as_text() : written.key;
  const std::vector<std::string> parts = parts_of_source(source);
  if (parts.empty() || parts.size() > 3 || !std::ranges::all_of(parts, is_source_part)) {
    fail_at(value.position(), fmt::format("\"{}\" does not name a provider", source),
            "write NAME, NAMESPACE/NAME or HOST/NAMESPACE/NAME");
  }
  const Value version = value.contains("version") ? value["version"] : value.is_map() ? Value(">= 0") : value;
  const std::string text = version.is_scalar() ? version.as_text() : "";
  const std::optional<plugin::Constraint> constraint = plugin::Constraint::parse(text);
  if (!constraint) {
    fail_at(value.position(), fmt::format("the pin of {}, \"{}\", is not a version constraint", source, text),
            R"(write it as in Terraform: "6.46.0", "~> 6.46" or ">= 5.0, < 7")");
  }
  return {parts, *constraint, value.position()};
}

bool comes_from(const plugin::Installed& provider, const std::vector<std::string>& source) {
  const std::vector<std::string> own = split(lower(provider.source), '/');
  return source.size() <= own.size() && std::equal(source.rbegin(), source.rend(), own.rbegin());
}

plugin::Installed first_to_meet(const Pin& pin, const std::vector<plugin::Installed>& installed) {
  std::vector<std::string> names;
  std::vector<std::string> others;
  std::string wanted = join(pin.source, "/");
  for (const plugin::Installed& provider : installed) {
    names.push_back(provider.name);
    if (lower(provider.name) != pin.source.back()) continue;
    if (comes_from(provider, pin.source) && pin.constraint.allows(provider.version)) return provider;
    const std::string source = join(parts_of_source(provider.source), "/");
    if (pin.source.size() == 1 && others.empty()) wanted = source;
    const std::string other = fmt::format("{} {}", source, provider.version);
    if (std::ranges::count(others, other) == 0) others.push_back(other);
  }
  const std::string nearest = others.empty() ? suggest(pin.source.back(), names) : "";
  fail_at(pin.position,
          fmt::format("spec.providers pins {} to {}, and {}", join(pin.source, "/"), pin.constraint.str(),
                      others.empty() ? "it is not installed" : "what is installed is " + join(others, ", ")),
          fmt::format("{}run `graft providers install '{}@{}'`", nearest.empty() ? "" : nearest + " If not, ", wanted,
                      pin.constraint.str()));
}

}  // namespace

std::map<std::string, plugin::Installed> choose_pinned(const Value& pins,
                                                       const std::vector<plugin::Installed>& installed,
                                                       Diagnostics& diagnostics) {
  std::map<std::string, plugin::Installed> chosen;
  std::set<std::string> seen;
  for (const Member& written : pins.members()) {
    diagnostics.attempt(written.value.position(), [&] {
      const Pin pin = read_pin(written);
      const std::string& name = pin.source.back();
      if (!seen.insert(name).second) fail_at(pin.position, fmt::format("the provider {} is pinned twice", name));
      chosen.emplace(name, first_to_meet(pin, installed));
    });
  }
  return chosen;
}

}  // namespace graft::provider
