#include "dialects/kro/markers.h"

#include <array>

#include "core/error.h"
#include "core/text.h"
#include "dialects/kro/conform.h"
#include "input/yaml.h"

namespace graft::dialects::kro {
namespace {

// A value ends at the first blank that is outside quotes and brackets.
std::size_t marker_value_length(std::string_view text) {
  bool quoted = false;
  int brackets = 0;
  std::size_t at = 0;
  for (; at < text.size() && (quoted || brackets > 0 || !trim(text.substr(at, 1)).empty()); ++at) {
    if (text[at] == '"') quoted = !quoted;
    if (quoted && text[at] == '\\') ++at;
    if (quoted) continue;
    if (text[at] == '[' || text[at] == '{') ++brackets;
    if (text[at] == ']' || text[at] == '}') --brackets;
  }
  if (quoted || brackets != 0) fail_at({}, "a marker has a quote or a bracket that is not closed");
  return at;
}

// Only \" and \\ are escapes, so that a pattern's \d needs no doubling.
std::string unquoted(std::string_view text) {
  if (text.size() < 2 || text.front() != '"' || text.back() != '"') return std::string(text);
  std::string plain;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] == '\\' && (text[at + 1] == '"' || text[at + 1] == '\\')) ++at;
    plain += text[at];
  }
  return plain;
}

bool flag_of(const Marker& marker) {
  const Value flag = input::parse_plain_scalar(marker.value);
  if (!flag.is_bool()) fail_at({}, fmt::format("{} must be true or false", marker.name));
  return flag.is_true();
}

void add_rule(Value& schema, const std::string& rule, std::string_view message) {
  schema.edit("x-kubernetes-validations").push_back(Value::map({{"rule", rule}, {"message", message}}));
}

void set_bound(const Marker& marker, Value& schema) {
  Value bound = input::parse_plain_scalar(marker.value);
  const bool counts = marker.name != "minimum" && marker.name != "maximum";
  if (counts ? bound.int_or(-1) < 0 : !bound.is_number()) {
    fail_at({}, fmt::format("{} must be {}", marker.name, counts ? "a whole number, 0 or more" : "a number"));
  }
  schema.set(marker.name, std::move(bound));
}

void set_default(const Marker& marker, Value& schema) {
  try {
    schema.set("default", schema["type"] == "string" ? Value(marker.value) : input::parse_yaml(marker.value));
  } catch (const Failure& failure) {
    fail_at({}, "the default cannot be read: " + failure.error().message, "write a list or a map as JSON");
  }
}

void set_choices(const Marker& marker, Value& schema) {
  for (const std::string& part : split(marker.value, ',')) {
    const Value choice = schema["type"] == "string" ? Value(trim(part)) : input::parse_plain_scalar(trim(part));
    if (trim(part).empty() || (schema["type"] == "integer" && !choice.is_int())) {
      fail_at({}, "enum must list values of the field's type", R"(as in enum="small,large")");
    }
    schema.edit("enum").push_back(choice);
  }
}

void set_text(const Marker& marker, Value& schema) { schema.set(marker.name, marker.value); }

void set_pattern(const Marker& marker, Value& schema) {
  matches_pattern("", marker.value);
  set_text(marker, schema);
}

void set_validation(const Marker& marker, Value& schema) {
  compile_rule(marker.value);
  add_rule(schema, marker.value, "validation failed");
}

struct MarkerKind {
  std::string_view name;
  std::string_view types;  // that it fits; empty for all
  void (*apply)(const Marker& marker, Value& schema);
};

const std::array<MarkerKind, 16> marker_kinds = {{
    {"required", "", [](const Marker& marker, Value& schema) { schema.set("isRequired", flag_of(marker)); }},
    {"default", "", set_default},
    {"description", "", set_text},
    {"validation", "", set_validation},
    {"immutable", "",
     [](const Marker& marker, Value& schema) {
       if (flag_of(marker)) add_rule(schema, "self == oldSelf", "field is immutable");
     }},
    {"enum", "string or integer", set_choices},
    {"minimum", "integer or number", set_bound},
    {"maximum", "integer or number", set_bound},
    {"pattern", "string", set_pattern},
    {"minLength", "string", set_bound},
    {"maxLength", "string", set_bound},
    {"minItems", "array", set_bound},
    {"maxItems", "array", set_bound},
    // A CRD may not say uniqueItems, and a set means the same.
    {"uniqueItems", "array",
     [](const Marker& marker, Value& schema) {
       if (flag_of(marker)) schema.set("x-kubernetes-list-type", "set");
     }},
    {"listType", "array",
     [](const Marker& marker, Value& schema) {
       if (marker.value != "atomic" && marker.value != "set" && marker.value != "map") {
         fail_at({}, "listType is one of atomic, set, map");
       }
       schema.set("x-kubernetes-list-type", marker.value);
     }},
    {"listMapKey", "array",
     [](const Marker& marker, Value& schema) {
       for (const std::string& key : split(marker.value, ',')) schema.edit("x-kubernetes-list-map-keys").push_back(key);
     }},
}};

}  // namespace

std::vector<Marker> parse_markers(std::string_view text) {
  std::vector<Marker> markers;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
      fail_at({}, "a marker is written as NAME=VALUE", "put a value that holds blanks in double quotes");
    }
    const std::string name(trim(text.substr(0, equals)));
    text.remove_prefix(equals + 1);
    const std::size_t length = marker_value_length(text);
    markers.push_back({name, unquoted(text.substr(0, length))});
    text.remove_prefix(length);
  }
  return markers;
}

void apply_marker(const Marker& marker, Value& schema) {
  std::vector<std::string> names;
  for (const MarkerKind& kind : marker_kinds) {
    names.emplace_back(kind.name);
    if (kind.name != marker.name) continue;
    if (!kind.types.empty() && kind.types.find(schema["type"].str()) == std::string_view::npos) {
      fail_at({}, fmt::format("{} fits a field of type {}, not {}", kind.name, kind.types, schema["type"].str()));
    }
    return kind.apply(marker, schema);
  }
  const std::string nearest = suggest(marker.name, names);
  fail_at({}, fmt::format("unknown marker \"{}\"", marker.name),
          nearest.empty() ? "the markers are " + join(names, ", ") : nearest);
}

}  // namespace graft::dialects::kro
