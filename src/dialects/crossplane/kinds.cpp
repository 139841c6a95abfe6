#include "dialects/crossplane/kinds.h"

#include <algorithm>
#include <cctype>

#include "catalog/catalog.h"
#include "core/error.h"
#include "core/text.h"

namespace graft::dialects::crossplane {
namespace {

using Words = std::vector<std::string>;

std::string api_group_of(const Value& manifest) {
  const std::string& api_version = manifest["apiVersion"].str();
  return api_version.substr(0, api_version.find('/'));
}

const Value& families() { return crossplane_catalog()["manifest"]["families"]; }

// "a_b_c", "b_c", "c"
Words tails_of(const Words& words, std::string_view separator) {
  Words tails;
  for (auto first = words.begin(); first != words.end(); ++first)
    tails.push_back(join({first, words.end()}, separator));
  return tails;
}

std::string bare_type(const Kind& kind) { return kind.type.substr(kind.provider.size() + 1); }

std::string type_with_stem(const Kind& kind, const std::string& stem, std::string_view noun) {
  const auto found = kind.types->find(folded(fmt::format("{}{}{}", kind.provider, stem, noun)));
  return found == kind.types->end() ? "" : found->second;
}

std::string type_in_group(const Kind& kind, std::string_view noun) {
  std::string type = type_with_stem(kind, kind.group, noun);
  for (const Value& stem : kind.rules()["stems"][kind.group].items()) {
    if (type.empty()) type = type_with_stem(kind, stem.str(), noun);
  }
  return type;
}

std::string type_of_kind(const Kind& kind, Position position) {
  const Value& listed = kind.rules()["kinds"][kind.group + "/" + kind.name];
  std::string type = listed.is_null() ? type_in_group(kind, kind.name) : type_with_stem(kind, "", listed.str());
  if (type.empty()) {
    fail_at(position,
            fmt::format("the {} provider has no type for the kind {} of {}.{}", kind.provider, kind.name, kind.group,
                        kind.family),
            "to send it to a cluster that runs Crossplane, annotate it graft.dev/passthrough: \"true\"");
  }
  return type;
}

// `name`, or a field that is called after the type: `function_name` of aws_lambda_function.
std::string own_name_field(const Kind& kind, bool only_required) {
  Words candidates{"name"};
  for (const std::string& tail : tails_of(split(bare_type(kind), '_'), "_")) {
    for (const char* ending : {"_name", "_identifier", "_id"}) candidates.push_back(tail + ending);
  }
  candidates.emplace_back("identifier");
  for (const std::string& name : candidates) {
    const Shape* field = part_named(kind.shape, name);
    if (field != nullptr && field->kind == Shape::Kind::string && (only_required ? field->required : field->settable)) {
      return field->name;
    }
  }
  return {};
}

void read_naming(Kind& kind, const Value& api_version) {
  kind.name_field = kind.exception("name_fields").str();
  const bool is_listed = kind.exception("named").is_true() || kind.exception("named_in") == api_version;
  kind.named = is_listed || !kind.name_field.empty();
  if (kind.name_field.empty() && !kind.exception("assigned").is_true()) {
    kind.name_field = own_name_field(kind, !is_listed);
  }
  kind.named = !kind.name_field.empty() && (kind.named || kind.rules()["named_if_required"].is_true());
}

// `source_security_group_ids` is the noun `source_security_group` with the ending `id`.
struct FieldName {
  Words noun;
  std::string ending;
};

FieldName parse_field_name(const std::string& field) {
  static const Words endings{"id", "arn", "name", "identifier", "url", "email"};
  FieldName name{split(field, '_')};
  std::string& last = name.noun.back();
  if (last.ends_with('s') && !last.ends_with("ss")) last.pop_back();
  if (std::find(endings.begin(), endings.end(), last) != endings.end()) {
    name.ending = last;
    name.noun.pop_back();
  }
  return name;
}

}  // namespace

const Value& crossplane_catalog() {
  static const Value tables = catalog::load("dialects/crossplane");
  return tables;
}

std::string camel_case(std::string_view snake) {
  std::string camel;
  bool begins_word = false;
  for (const char letter : snake) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter != '_') camel += begins_word ? static_cast<char>(std::toupper(code)) : letter;
    begins_word = letter == '_' || std::isdigit(code) != 0;
  }
  return camel;
}

std::string folded(std::string_view name) {
  std::string result = lower(name);
  std::erase(result, '_');
  return result;
}

const Shape* part_named(const Shape& object, std::string_view name) {
  const std::string wanted = folded(name);
  const auto found = std::find_if(object.parts.begin(), object.parts.end(),
                                  [&](const Shape& part) { return folded(part.name) == wanted; });
  return found == object.parts.end() ? nullptr : &*found;
}

bool is_managed_resource(const Value& manifest) {
  const std::string group = api_group_of(manifest);
  if (!group.ends_with(".upbound.io") && !group.ends_with(".crossplane.io")) return false;
  return families().contains(group.substr(group.find('.') + 1));
}

bool is_provider_config(const Value& manifest) {
  return manifest["kind"].str().ends_with("ProviderConfig") && families().contains(api_group_of(manifest));
}

const Value& Kind::rules() const { return crossplane_catalog()[provider]; }

const Value& Kind::exception(std::string_view table) const {
  static const Value listed = true;
  const Value& entries = rules()[table];
  const std::string key = bare_type(*this);
  const auto holds = [&](const Value& item) {
    return item.str().starts_with('*') ? key.ends_with(item.str().substr(1)) : key == item.str();
  };
  return entries.is_list() && std::ranges::any_of(entries.items(), holds) ? listed : entries[key];
}

std::optional<Referent> Kind::referent_of(const std::vector<std::string>& fields) const {
  const auto listed = [&](const std::string& key) -> std::optional<Referent> {
    const Words parts = split(rules()["references"][key].str(), '.');
    if (parts.empty()) return std::nullopt;
    return Referent{provider + "_" + parts.front(), parts.size() > 1 ? parts.back() : ""};
  };
  Words path{bare_type(*this)};
  path.insert(path.end(), fields.begin(), fields.end());
  for (const std::string& tail : tails_of(path, ".")) {
    if (auto referent = listed(tail)) return referent;
  }
  FieldName field = parse_field_name(fields.back());
  // The `arn` in a `target_group` block is a target group's.
  if (field.noun.empty()) field.noun = split(path[path.size() - 2], '_');
  for (const std::string& noun : tails_of(field.noun, "_")) {
    if (auto referent = listed(field.ending.empty() ? noun : noun + "_" + field.ending)) return referent;
    if (std::string found = type_in_group(*this, noun); !found.empty()) return Referent{found};
    if (auto referent = listed(noun)) return referent;
    if (std::string found = type_with_stem(*this, "", noun); !found.empty()) return Referent{found};
  }
  return std::nullopt;
}

std::string Kind::attribute_for(const std::string& field) const {
  const std::string ending = parse_field_name(field).ending;
  if (!ending.empty()) {
    for (const std::string& attribute : {field, ending}) {
      if (part_named(shape, attribute) != nullptr) return attribute;
    }
  }
  const std::string& by_id = rules()["referred_to_by_id"].str();
  return named && (by_id.empty() || !bare_type(*this).starts_with(by_id)) ? name_field : "id";
}

std::shared_ptr<const Kind> Kinds::of(const Value& manifest) {
  const Value& api_version = manifest["apiVersion"];
  std::shared_ptr<const Kind>& known = kinds_[api_version.str() + " " + manifest["kind"].str()];
  if (known) return known;

  const std::string api_group = api_group_of(manifest);
  const std::size_t dot = api_group.find('.');
  Kind kind{.name = manifest["kind"].str(), .group = api_group.substr(0, dot), .family = api_group.substr(dot + 1)};
  const Value& family = families()[kind.family];
  kind.provider = family["provider"].str();
  kind.namespaced = family["namespaced"].is_true();
  kind.lists_blocks = !kind.namespaced && api_version.str().ends_with("/v1beta1");
  if (family["community"].is_true()) {
    kind.community = crossplane_catalog()["community"][kind.group + "/" + kind.name];
    if (kind.community.is_null()) {
      fail_at(manifest["kind"].position(), fmt::format("graft does not read the kind {} of {}", kind.name, api_group),
              "of the community provider it reads VPC, Subnet and SecurityGroup; use the upbound kind, or annotate "
              "it graft.dev/passthrough: \"true\"");
    }
  }
  kind.types = types_of(kind.provider);
  kind.type = type_of_kind(kind, manifest["kind"].position());
  kind.shape = schemas_->shape_of(kind.type);
  read_naming(kind, api_version);
  return known = std::make_shared<const Kind>(std::move(kind));
}

std::shared_ptr<const Kind::TypeIndex> Kinds::types_of(const std::string& provider) {
  std::shared_ptr<const Kind::TypeIndex>& known = types_[provider];
  if (known) return known;
  Kind::TypeIndex index;
  for (const std::string& type : schemas_->types_of(provider)) index.emplace(folded(type), type);
  return known = std::make_shared<const Kind::TypeIndex>(std::move(index));
}

}  // namespace graft::dialects::crossplane
