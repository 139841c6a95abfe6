#include "dialects/kro/simple_schema.h"

#include <algorithm>

#include "core/text.h"
#include "dialects/kro/conform.h"
#include "dialects/kro/markers.h"

namespace graft::dialects::kro {
namespace {

constexpr int deepest_schema = 64;
constexpr int most_schema_types = 20'000;  // named types can double one another

Value open_object() { return Value::map({{"type", "object"}, {"x-kubernetes-preserve-unknown-fields", true}}); }

class SchemaReader {
 public:
  SchemaReader(const Value& types, Diagnostics& diagnostics) : types_(types), diagnostics_(diagnostics) {}

  // A faulty field takes any value, so that its fault is the only one reported.
  Value field(const Value& declared, int depth) {
    Value schema = Value::map();
    if (count_ > most_schema_types) return schema;
    diagnostics_.attempt(declared.position(), [&] {
      spend(depth);
      if (!declared.is_map() && !declared.is_string()) {
        fail_at({}, fmt::format("expected a type or a map of fields, found {}", declared.kind_name()),
                R"(as in string | default=a; a list's type needs quotes, as in "[]string")");
      }
      schema = declared.is_map() ? structure(declared, depth) : marked_type(declared.str(), depth);
    });
    return schema;
  }

 private:
  void spend(int depth) {
    if (++count_ > most_schema_types) fail_at({}, "the schema has more than 20,000 fields with its types expanded");
    if (depth > deepest_schema) fail_at({}, fmt::format("the schema is more than {} levels deep", deepest_schema));
  }

  Value structure(const Value& fields, int depth) {
    Value schema = Value::map({{"type", "object"}, {"properties", Value::map()}});
    bool has_defaults = false;
    bool needs_a_value = false;
    for (const Member& member : fields.members()) {
      Value property = field(member.value, depth + 1);
      if (property["isRequired"].is_true()) {
        schema.edit("required").push_back(member.key);
        needs_a_value |= !property.contains("default");
      }
      property.erase("isRequired");
      has_defaults |= property.contains("default");
      schema.edit("properties").set(member.key, std::move(property));
    }
    // Without this, the defaults inside an object that an instance leaves out would not apply.
    if (has_defaults && !needs_a_value) schema.set("default", Value::map());
    return schema;
  }

  Value marked_type(std::string_view text, int depth) {
    const std::size_t bar = std::min(text.find('|'), text.size());
    Value schema = type(trim(text.substr(0, bar)), depth);
    if (!schema.contains("type")) return schema;
    bool sets_default = false;
    for (const Marker& marker : parse_markers(text.substr(std::min(bar + 1, text.size())))) {
      apply_marker(marker, schema);
      sets_default |= marker.name == "default";
    }
    if (sets_default) check_default(schema);
    return schema;
  }

  static void check_default(Value& schema) {
    Diagnostics faults;
    Value typed = conform(schema["default"], schema, "the default", faults);
    if (!faults.errors().empty()) fail_at({}, faults.errors().front().message, faults.errors().front().hint);
    schema.set("default", std::move(typed));
  }

  Value type(std::string_view name, int depth) {
    constexpr std::string_view map_prefix = "map[string]";
    spend(depth);
    if (name == "string" || name == "integer" || name == "boolean") return Value::map({{"type", name}});
    if (name == "float" || name == "number") return Value::map({{"type", "number"}});
    if (name == "object") return open_object();
    if (name.starts_with("[]")) return Value::map({{"type", "array"}, {"items", element(name.substr(2), depth)}});
    if (name.starts_with(map_prefix)) {
      return Value::map({{"type", "object"}, {"additionalProperties", element(name.substr(map_prefix.size()), depth)}});
    }
    return named_type(std::string(name), depth);
  }

  Value element(std::string_view name, int depth) {
    Value schema = type(name, depth + 1);
    schema.erase("isRequired");
    schema.erase("default");
    return schema;
  }

  Value named_type(const std::string& name, int depth) {
    if (!types_.contains(name)) fail_on_unknown_type(name);
    if (std::count(expanding_.begin(), expanding_.end(), name) != 0) {
      fail_at({}, fmt::format("these types hold one another: {} -> {}", join(expanding_, " -> "), name));
    }
    expanding_.push_back(name);
    Value schema = field(types_[name], depth + 1);
    expanding_.pop_back();
    return schema;
  }

  [[noreturn]] void fail_on_unknown_type(const std::string& name) const {
    std::vector<std::string> names = {"string", "integer", "boolean", "float", "object"};
    for (const Member& member : types_.members()) names.push_back(member.key);
    const std::string nearest = suggest(name, names);
    fail_at({}, fmt::format("unknown type \"{}\"", name),
            nearest.empty() ? fmt::format("the types are []T, map[string]T, {}", join_some(names, 12)) : nearest);
  }

  const Value& types_;
  Diagnostics& diagnostics_;
  std::vector<std::string> expanding_;
  int count_ = 0;
};

}  // namespace

Value read_simple_schema(const Value& fields, const Value& types, Diagnostics& diagnostics) {
  if (!diagnostics.attempt({}, [&] { types.members(); }) || !diagnostics.attempt({}, [&] { fields.members(); })) {
    return Value::map();
  }
  SchemaReader reader(types, diagnostics);
  for (const Member& type : types.members()) reader.field(placed(type.key, type.value.position()), 0);
  return reader.field(fields.is_null() ? Value::map() : fields, 0);
}

}  // namespace graft::dialects::kro
