#include "backends/provider/name_pattern.h"

#include <re2/re2.h>

namespace graft::provider {
namespace {

// Terraform's SDK adds a time of 18 digits and a counter of 8. Some types must keep an ending of their own.
constexpr const char* made_up_ending = R"(\d{18}[0-9a-f]{8}(?:\.fifo)?)";

}  // namespace

bool NamePattern::fits(const std::string& name) const { return RE2::FullMatch(name, "(?i)" + regex); }

Names NamePattern::names_in(const std::string& text) const {
  const RE2 wanted("(?i)(" + regex + ")");
  re2::StringPiece rest(text);
  Names names;
  for (std::string name; RE2::FindAndConsume(&rest, wanted, &name) && !name.empty();) names.push_back(name);
  return names;
}

std::string as_regex(const std::string& text) { return RE2::QuoteMeta(text); }

std::string field_made_from(const ResourceType& type, const std::string& prefix_field) {
  constexpr std::string_view ending = "_prefix";
  if (!prefix_field.ends_with(ending)) return {};
  const Field* field = type.root().part(prefix_field.substr(0, prefix_field.size() - ending.size()));
  return field != nullptr && field->optional && field->computed ? field->name : "";
}

std::optional<NamePattern> prefix_pattern(const ResourceType& type, const Value& fields) {
  if (!fields.is_map()) return std::nullopt;
  for (const Member& prefix : fields.members()) {
    const std::string field = prefix.value.str().empty() ? "" : field_made_from(type, prefix.key);
    if (field.empty() || !fields[field].is_null()) continue;
    return NamePattern{field, as_regex(prefix.value.str()) + made_up_ending, prefix.key};
  }
  return std::nullopt;
}

bool has_another_prefix(const ResourceType& type, const Value& fields, const Value& state) {
  const std::optional<NamePattern> declared = prefix_pattern(type, fields);
  if (!declared) return false;
  const std::string& name = state[declared->field].str();
  return NamePattern{.regex = std::string(".*") + made_up_ending}.fits(name) && !declared->fits(name);
}

}  // namespace graft::provider
