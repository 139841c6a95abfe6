#include "documents/meanings.h"

#include <algorithm>
#include <set>

#include "core/json_writer.h"
#include "core/text.h"

namespace graft::documents {
namespace {

// "222222222222" for "arn:aws:iam::222222222222:root". The ARN is no use as the common form, since it has a partition.
std::string account_of(const std::string& principal) {
  const Names parts = split(principal, ':');
  const bool is_root = parts.size() == 6 && parts[0] == "arn" && parts[2] == "iam" && parts[5] == "root";
  return is_root ? parts[4] : principal;
}

// In a statement a list is a set of strings, and a set of one is that string.
Value as_string_set(const Value& value, bool of_accounts = false) {
  std::set<std::string> texts;
  for (const Value& item : value.is_list() ? value.items() : Value::Items{value}) {
    if (!item.is_scalar()) return value;
    const std::string text = item.is_string() ? item.str() : to_json(item);
    texts.insert(of_accounts ? account_of(text) : text);
  }
  return texts.size() == 1 ? Value(*texts.begin()) : Value::strings({texts.begin(), texts.end()});
}

Value principals_meant(Value principals) {
  if (principals == Value("*")) return Value::map({{"AWS", "*"}});
  if (!principals.is_map()) return principals;
  for (Member& kind : principals.edit_members()) kind.value = as_string_set(kind.value, kind.key == "AWS");
  std::erase_if(principals.edit_members(), [](const Member& kind) { return kind.value == Value::list(); });
  return principals;
}

Value conditions_meant(Value conditions) {
  if (!conditions.is_map()) return conditions;
  for (Member& test : conditions.edit_members()) {
    if (!test.value.is_map()) continue;
    for (Member& key : test.value.edit_members()) key.value = as_string_set(key.value);
  }
  return conditions;
}

Value statement_meant(Value statement) {
  if (!statement.is_map()) return statement;
  for (auto& [name, value] : statement.edit_members()) {
    if (name.ends_with("Action") || name.ends_with("Resource")) value = as_string_set(value);
    if (name.ends_with("Principal")) value = principals_meant(value);
    if (name == "Condition") value = conditions_meant(value);
  }
  std::erase_if(statement.edit_members(), [](const Member& member) {
    return member.value.is_null() || member.value == Value("") || member.value == Value::map();
  });
  return statement;
}

// Quotes matter only around spaces, and between the strings that a long value is cut into.
Value txt_meant(const Value& value) {
  if (!value.is_string()) return value;
  const std::string text = replace_all(value.str(), "\" \"", "\"\"");
  const bool is_quoted_word =
      text.size() > 2 && text.starts_with('"') && text.find_first_of("\" ", 1) == text.size() - 1;
  return is_quoted_word ? text.substr(1, text.size() - 2) : text;
}

bool says_nothing(const Value& value) {
  if (value.is_number()) return value.as_double() == 0;
  return !value.is_unknown() && !value.is_true() && value.str().empty() && value.size() == 0;
}

}  // namespace

Value meaning_of(const Rule& rule, const Value& item) {
  if (rule.meaning == Rule::Meaning::aws_statement) return statement_meant(item);
  return rule.meaning == Rule::Meaning::txt ? txt_meant(item) : item;
}

Value without_unset(const Value& block, const Value& unset) {
  Value bare = block;
  if (bare.is_list()) {
    for (Value& item : bare.edit_items()) item = without_unset(item, unset);
    std::erase(bare.edit_items(), Value::map());
  } else if (bare.is_map()) {
    for (Member& field : bare.edit_members()) field.value = without_unset(field.value, unset);
    std::erase_if(bare.edit_members(),
                  [&](const Member& field) { return says_nothing(field.value) || unset[field.key] == field.value; });
  }
  return bare;
}

}  // namespace graft::documents
