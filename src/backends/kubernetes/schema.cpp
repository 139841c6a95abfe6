#include "backends/kubernetes/schema.h"

#include <algorithm>

#include "input/json.h"

namespace graft::kubernetes {
namespace {

constexpr const char* any_metadata = R"({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {
  "name": {"type": "string"}, "namespace": {"type": "string"},
  "finalizers": {"type": "array", "x-kubernetes-list-type": "set"},
  "ownerReferences": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["uid"],
                      "items": {"type": "object", "x-kubernetes-map-type": "atomic"}}}})";

Value essential_node(const Value& node) {
  if (!node.is_map()) return node;
  Value kept = Value::map();
  for (const auto& [key, value] : node.members()) {
    if (key == "properties") {
      for (const Member& field : value.members()) kept.edit(key).set(field.key, essential_node(field.value));
    } else if (key == "items" || key == "additionalProperties") {
      kept.set(key, essential_node(value));
    } else if (key == "allOf" && value.size() == 1 && value.items()[0].contains("$ref")) {
      kept.set("$ref", value.items()[0]["$ref"]);
    } else if (key == "type" || key == "$ref" || (key == "default" && value != Value::map()) ||
               (key == "format" && value.str() == "int-or-string") ||
               (key.starts_with("x-kubernetes-") && key != "x-kubernetes-validations")) {
      kept.set(key, value);
    }
  }
  return kept;
}

Type::Kind kind_of_node(const Value& node) {
  if (node["x-kubernetes-int-or-string"].is_true() || node["format"].str() == "int-or-string") {
    return Type::Kind::int_or_string;
  }
  static const std::map<std::string, Type::Kind> kinds{{"string", Type::Kind::string}, {"integer", Type::Kind::integer},
                                                       {"number", Type::Kind::number}, {"boolean", Type::Kind::boolean},
                                                       {"object", Type::Kind::map},    {"array", Type::Kind::list}};
  const auto found = kinds.find(node["type"].str());
  return found != kinds.end() ? found->second : Type::Kind::any;
}

void read_list_type(Type& type, const Value& node) {
  const std::string& list_type = node["x-kubernetes-list-type"].str();
  if (list_type.empty()) {  // older types say it the way of a strategic merge patch
    type.atomic = node["x-kubernetes-patch-strategy"].str().find("merge") == std::string::npos;
    const std::string& key = node["x-kubernetes-patch-merge-key"].str();
    if (!type.atomic && !key.empty()) type.keys = {key};
    return;
  }
  type.atomic = list_type == "atomic";
  for (const Value& key : node["x-kubernetes-list-map-keys"].items()) type.keys.push_back(key.str());
}

}  // namespace

const Type& Type::any() {
  static const Type anything;
  return anything;
}

const Type* Type::member(std::string_view key) const {
  if (const auto found = fields.find(key); found != fields.end()) return found->second;
  return kind == Kind::any ? &any() : element;
}

const Type& Type::member_or_any(std::string_view key) const {
  const Type* found = member(key);
  return found != nullptr ? *found : any();
}

bool Type::merges(const Value& value) const {
  return !atomic && (value.is_map() || (value.is_list() && kind == Kind::list));
}

Value Schema::essence_of(const Value& document) {
  Value essence = Value::map();
  for (const Member& definition : document["components"]["schemas"].members()) {
    essence.set(definition.key, essential_node(definition.value));
  }
  return essence;
}

Schema::Schema(const Value& essence) {
  for (const Member& definition : essence.members()) {
    for (const Value& served : definition.value["x-kubernetes-group-version-kind"].items()) {
      const std::string& group = served["group"].str();
      const std::string api_version = (group.empty() ? "" : group + "/") + served["version"].str();
      kinds_[{api_version, served["kind"].str()}] = named(definition.key, essence);
    }
  }
}

std::shared_ptr<const Type> Schema::custom(const Value& open_api) {
  Value root = open_api.is_map() ? open_api : Value::map();
  if (root["properties"].size() == 0) root.set("x-kubernetes-preserve-unknown-fields", true);
  root.set("type", "object");
  Value& fields = root.edit("properties");
  fields.set("apiVersion", Value::map());
  fields.set("kind", Value::map());
  fields.set("metadata", input::parse_json(any_metadata, "the schema of metadata"));
  const auto schema = std::make_shared<Schema>(Value());
  return {schema, schema->compile(root, {})};
}

const Type* Schema::find(const std::string& api_version, const std::string& kind) const {
  const auto found = kinds_.find({api_version, kind});
  return found != kinds_.end() ? found->second : nullptr;
}

const Type* Schema::named(const std::string& name, const Value& definitions) {
  if (const auto found = named_.find(name); found != named_.end()) return found->second;
  Type& type = types_.emplace_back();
  named_[name] = &type;  // before its parts, which may refer to it
  fill(type, definitions[name], definitions);
  if (name.ends_with(".resource.Quantity")) type.kind = Type::Kind::quantity;
  if (name.ends_with(".runtime.RawExtension")) type = Type::any();
  return &type;
}

const Type* Schema::compile(const Value& node, const Value& definitions) {
  const std::string& reference = node["$ref"].str();
  if (reference.empty()) {
    Type& type = types_.emplace_back();
    fill(type, node, definitions);
    return &type;
  }
  const Type* target = named(reference.substr(reference.rfind('/') + 1), definitions);
  if (!node.contains("x-kubernetes-map-type")) return target;
  Type& variant = types_.emplace_back(*target);
  variant.atomic = node["x-kubernetes-map-type"].str() == "atomic";
  return &variant;
}

void Schema::fill(Type& type, const Value& node, const Value& definitions) {
  type.kind = kind_of_node(node);
  type.fallback = node["default"];
  if (type.kind == Type::Kind::map) fill_map(type, node, definitions);
  if (type.kind == Type::Kind::list) {
    type.element = compile(node["items"], definitions);
    read_list_type(type, node);
  }
}

void Schema::fill_map(Type& type, const Value& node, const Value& definitions) {
  type.atomic = node["x-kubernetes-map-type"].str() == "atomic";
  for (const Member& field : node["properties"].members()) type.fields[field.key] = compile(field.value, definitions);
  if (node["x-kubernetes-embedded-resource"].is_true()) {
    for (const char* key : {"apiVersion", "kind", "metadata"}) type.fields[key] = &Type::any();
  }
  const Value& others = node["additionalProperties"];
  if (others.is_map()) {
    type.element = compile(others, definitions);
  } else if (others.is_true() || node["x-kubernetes-preserve-unknown-fields"].is_true() ||
             node["properties"].size() == 0) {
    type.element = &Type::any();
  }
}

}  // namespace graft::kubernetes
