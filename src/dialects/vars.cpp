#include "dialects/vars.h"

#include "core/text.h"
#include "input/yaml.h"

namespace graft::dialects {
namespace {

// A value takes the form of the one that it overrides: text stays text, and a list or a map is read as YAML.
Value override_value(const std::string& name, const std::string& text, const Value& declared) {
  if (declared.is_string() || text.empty()) return text;
  if (declared.is_list() || declared.is_map()) return input::parse_yaml(text, "--var " + name);
  return input::parse_plain_scalar(text);
}

// Likewise for a file's scalar: unquoted 1.30 is text where text is declared, and "3" a number where a number is.
Value in_declared_form(const Value& given, const Value& declared) {
  if (declared.is_string() && given.is_scalar()) return placed(given.as_text(), given.position());
  if (!given.is_string() || !declared.is_scalar()) return given;
  const Value plain = input::parse_plain_scalar(given.str());
  const bool fits = declared.is_bool() ? plain.is_bool() : plain.is_number();
  return fits ? placed(plain, given.position()) : given;
}

// The same for every way to write a name: db_name, db-name, dbName, vars.DB_NAME.
std::string bare_var_name(const std::string& name) {
  std::string bare = lower(name);
  for (const std::string_view prefix : {"vars.", "var.", "tf_var_"}) {
    if (bare.starts_with(prefix)) bare.erase(0, prefix.size());
  }
  std::erase_if(bare, [](char letter) { return letter == '_' || letter == '-' || letter == '.' || letter == ' '; });
  return bare;
}

bool is_near_miss(const std::string& given, const std::string& declared) {
  const std::string one = bare_var_name(given);
  const std::string other = bare_var_name(declared);
  if (one.size() == 1 && other.size() == 1) return one == other;  // any two letters are one edit apart
  return !suggest(one, {other}).empty() || !suggest(other, {one}).empty();
}

void check_var_names(const Value& given, const Value& declared, Diagnostics& diagnostics) {
  for (const Member& var : given.members()) {
    if (declared.contains(var.key)) continue;
    std::vector<std::string> meant;
    for (const Member& candidate : declared.members()) {
      if (!given.contains(candidate.key) && is_near_miss(var.key, candidate.key)) meant.push_back(candidate.key);
    }
    const Position position = var.value.position();
    const std::string message = fmt::format("{} sets \"{}\", which spec.vars does not declare",
                                            position.known() ? "--var-file" : "--var", var.key);
    if (meant.empty()) {
      diagnostics.warn(position, message);
    } else {
      diagnostics.error(position, message, fmt::format("did you mean \"{}\"?", join(meant, "\" or \"")));
    }
  }
}

}  // namespace

void override_vars(const std::vector<Value>& files, const std::vector<std::string>& assignments, Value& variables,
                   Diagnostics& diagnostics) {
  const Value declared = variables["vars"];
  Value given;
  for (const Value& file : files) {
    for (const Member& var : file.members()) given.set(var.key, in_declared_form(var.value, declared[var.key]));
  }
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0) {
      diagnostics.error({}, "--var takes NAME=VALUE", "as in --var team=net");
      continue;
    }
    const std::string name = assignment.substr(0, equals);
    Value& value = given.edit(name);
    diagnostics.attempt(
        {}, [&] { value = placed(override_value(name, assignment.substr(equals + 1), declared[name]), {}); });
  }
  check_var_names(given, declared, diagnostics);
  for (const Member& var : given.members()) variables.edit("vars").set(var.key, var.value);
}

}  // namespace graft::dialects
