#include "dialects/kro/conform.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/json_writer.h"
#include "core/keys.h"
#include "core/path.h"
#include "core/utf8.h"

namespace graft::dialects::kro {
namespace {

Value evaluate_with(const cel::Template& expression, const Value& variables) {
  return expression.evaluate([&](std::string_view name) { return variables.find(name); });
}

cel::Template compile_expression(const std::string& text) {
  Diagnostics diagnostics;
  cel::Template compiled = cel::Template::compile(fmt::format("${{{}\n}}", text), diagnostics);
  diagnostics.throw_if_any();
  return compiled;
}

bool reads_old_value(const cel::Template& rule) {
  return std::any_of(rule.references().begin(), rule.references().end(),
                     [](const cel::Reference& reference) { return reference.name == "oldSelf"; });
}

// Checks one value, and by further Conformers its parts.
class Conformer {
 public:
  Conformer(const Value& schema, const std::string& path, Position position, Diagnostics& diagnostics)
      : schema_(schema), path_(path), position_(position), diagnostics_(diagnostics) {}

  Value run(const Value& value) {
    if (value.is_unknown() || !schema_.contains("type")) return value;
    const std::size_t faults_before = diagnostics_.errors().size();
    Value result = Value::unknown();
    diagnostics_.attempt(position_, [&] {
      result = placed(typed(value), position_);
      if (value.sensitive()) result.mark_sensitive();
      check_bounds(result);
      check_choices(result);
      if (diagnostics_.errors().size() == faults_before) check_rules(result);
    });
    return result;
  }

 private:
  [[noreturn]] void must(std::string_view requirement) const {
    fail_at(position_, fmt::format("{} must {}", path_, requirement));
  }

  void require_kind(bool fits, std::string_view wanted, const Value& value) const {
    if (!fits) must(fmt::format("be {}, not {}", wanted, value.kind_name()));
  }

  Value typed(const Value& value) {
    const std::string& type = schema_["type"].str();
    if (type == "object") return typed_object(value);
    if (type == "array") return typed_list(value);
    if (type == "string") {
      require_kind(value.is_scalar(), "a string", value);
      return value.as_text();
    }
    if (type == "boolean") {
      require_kind(value.is_bool(), "true or false", value);
      return value.as_bool();
    }
    if (type == "number") {
      require_kind(value.is_number(), "a number", value);
      return value.as_double();
    }
    if (value.is_int()) return value.as_int();
    const double real = value.is_number() ? value.as_double() : NAN;
    require_kind(real == std::trunc(real) && std::abs(real) < 0x1p53, "an integer", value);
    return static_cast<std::int64_t>(real);
  }

  Value part(const Value& value, const Value& schema, const std::string& path) const {
    return Conformer(schema, path, value.position().known() ? value.position() : position_, diagnostics_).run(value);
  }

  Value typed_list(const Value& value) const {
    require_kind(value.is_list(), "a list", value);
    Value::Items items;
    for (const Value& item : value.items())
      items.push_back(part(item, schema_["items"], child_path(path_, items.size())));
    return Value::list(std::move(items));
  }

  Value typed_object(const Value& value) const {
    require_kind(value.is_map(), "a map", value);
    if (value.open()) return Value::unknown();
    if (!schema_.contains("properties")) {
      Value map = value;
      for (Member& member : map.edit_members()) {
        member.value = part(member.value, schema_["additionalProperties"],
                            value.sensitive() ? path_ : child_path(path_, member.key));
      }
      return map;
    }
    Value::Members members;
    std::vector<std::string> names;
    const Value::Items& required = schema_["required"].items();
    for (const Member& property : schema_["properties"].members()) {
      names.push_back(property.key);
      const std::string path = child_path(path_, property.key);
      const Value& given = value[property.key].is_null() ? property.value["default"] : value[property.key];
      if (!given.is_null()) {
        members.push_back({property.key, part(given, property.value, path)});
      } else if (std::count(required.begin(), required.end(), Value(property.key)) != 0) {
        diagnostics_.error(position_, path + " is required");
      }
    }
    check_keys(value, path_, names, diagnostics_);
    return Value::map(std::move(members));
  }

  void check_range(double amount, std::string_view least, std::string_view most, std::string_view verb,
                   std::string_view unit) const {
    if (schema_.contains(least) && amount < schema_[least].as_double()) {
      must(fmt::format("{} at least {}{}", verb, to_json(schema_[least]), unit));
    }
    if (schema_.contains(most) && amount > schema_[most].as_double()) {
      must(fmt::format("{} at most {}{}", verb, to_json(schema_[most]), unit));
    }
  }

  void check_bounds(const Value& value) const {
    if (value.is_number()) check_range(value.as_double(), "minimum", "maximum", "be", "");
    if (value.is_list()) check_range(static_cast<double>(value.size()), "minItems", "maxItems", "have", " items");
    if (!value.is_string()) return;
    const auto characters = std::count_if(value.str().begin(), value.str().end(), begins_character);
    check_range(static_cast<double>(characters), "minLength", "maxLength", "have", " characters");
    if (schema_.contains("pattern") && !matches_pattern(value.str(), schema_["pattern"].str())) {
      must("match " + schema_["pattern"].str());
    }
  }

  void check_choices(const Value& value) const {
    const Value::Items& choices = schema_["enum"].items();
    if (!choices.empty() && std::count(choices.begin(), choices.end(), value) == 0) {
      must("be one of " + to_json(schema_["enum"]));
    }
    if (schema_["x-kubernetes-list-type"] != "set" || value.contains_unknown()) return;
    std::set<std::string> seen;
    for (const Value& item : value.items()) {
      if (!seen.insert(to_json(item)).second) must("not hold an item twice");
    }
  }

  void check_rules(const Value& value) const {
    for (const Value& validation : schema_["x-kubernetes-validations"].items()) {
      const cel::Template rule = compile_rule(validation["rule"].str());
      if (reads_old_value(rule)) continue;
      const Value outcome = evaluate_with(rule, Value::map({{"self", value}}));
      if (!outcome.is_unknown() && !outcome.is_true()) {
        fail_at(position_, fmt::format("{} must meet the rule {}", path_, validation["rule"].str()),
                validation["message"].str());
      }
    }
  }

  const Value& schema_;
  const std::string& path_;
  Position position_;
  Diagnostics& diagnostics_;
};

}  // namespace

Value conform(const Value& value, const Value& schema, const std::string& path, Diagnostics& diagnostics) {
  return Conformer(schema, path, value.position(), diagnostics).run(value);
}

cel::Template compile_rule(const std::string& rule) {
  cel::Template compiled = compile_expression(rule);
  for (const cel::Reference& reference : compiled.references()) {
    if (reference.name != "self" && reference.name != "oldSelf") {
      fail_at({}, fmt::format("a validation rule cannot read \"{}\"", reference.name), "the field's value is self");
    }
  }
  return compiled;
}

bool matches_pattern(const std::string& text, const std::string& pattern) {
  static const cel::Template matches = compile_expression("text.matches(pattern)");
  return evaluate_with(matches, Value::map({{"text", text}, {"pattern", pattern}})).is_true();
}

bool has_transition_rule(const Value& schema) {
  if (!schema.is_map()) return false;
  const Value::Items& rules = schema["x-kubernetes-validations"].items();
  const Value::Members& properties = schema["properties"].members();
  return std::any_of(rules.begin(), rules.end(),
                     [](const Value& validation) { return reads_old_value(compile_rule(validation["rule"].str())); }) ||
         std::any_of(properties.begin(), properties.end(),
                     [](const Member& property) { return has_transition_rule(property.value); }) ||
         has_transition_rule(schema["items"]) || has_transition_rule(schema["additionalProperties"]);
}

}  // namespace graft::dialects::kro
