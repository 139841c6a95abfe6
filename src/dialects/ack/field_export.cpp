#include "dialects/ack/field_export.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/keys.h"
#include "core/text.h"
#include "dialects/ack/parts.h"
#include "dialects/ack/status.h"

namespace graft::dialects::ack {
namespace {

void check_export(const Value& manifest) {
  Diagnostics diagnostics;
  const auto check = [&](const std::string& path, const std::vector<std::string>& required,
                         std::vector<std::string> keys) {
    const Value map = part_at(Path::parse(path), manifest);
    keys.insert(keys.end(), required.begin(), required.end());
    if (!check_keys(map, path.empty() ? "a FieldExport" : path, keys, diagnostics) || !map.is_map()) return;
    for (const std::string& key : required) {
      if (map[key].is_null()) diagnostics.error(map.position(), "this FieldExport has no " + child_path(path, key));
    }
  };
  check("", {"spec"}, {"apiVersion", "kind", "metadata", "status"});
  check("spec", {"from", "to"}, {});
  check("spec.from", {"resource", "path"}, {});
  check("spec.from.resource", {"group", "kind", "name"}, {});
  check("spec.to", {"kind", "name"}, {"namespace", "key"});
  diagnostics.throw_if_any();
}

// The part of jq that only selects: .a.b, .a[0], .a["b.c"] and .a."b.c".
Path parse_selector(const Value& written) {
  const std::string_view text = trim(written.as_string());
  std::string plain;
  bool fits = text.starts_with('.');
  for (std::size_t at = 0; fits && at < text.size(); ++at) {
    if (text[at] == '"') {
      const std::size_t end = text.find('"', at + 1);
      fits = end != std::string_view::npos && at > 0;
      if (!fits) break;
      const std::string_view key = text.substr(at, end - at + 1);
      plain += text[at - 1] == '.' ? fmt::format("[{}]", key) : std::string(key);
      at = end;
    } else if (text[at] != '.' || (at > 0 && text.find_first_of("[\"", at) != at + 1)) {
      plain += text[at];
      fits = std::isalnum(static_cast<unsigned char>(text[at])) != 0 ||
             std::string_view("._[]").find(text[at]) != std::string_view::npos;
    }
  }
  Path path;
  if (fits && Diagnostics().attempt({}, [&] { path = Path::parse(plain); })) return path;
  fail_at(written.position(), fmt::format("graft cannot honour the path \"{}\"", text),
          R"(it only selects, as in .status.vpcID, .spec.cidrBlocks[0] or .spec.tags["a.b"])");
}

Value exported_text(const Value& manifest, const Neighbours& neighbours) {
  const Value from = part_at(Path() / "spec" / "from", manifest);
  const Value& resource = from["resource"];
  if (!resource.is_map() || resource["group"].is_unknown() || resource["kind"].is_unknown()) return Value::unknown();
  const Kind* kind = find_kind(resource["group"].as_string(), resource["kind"].as_string());
  if (kind == nullptr) {
    fail_at(resource.position(),
            fmt::format("graft has no ACK kind {} in {}", resource["kind"].str(), resource["group"].str()));
  }
  const Sought sought = sought_in(resource, kind->object, manifest, "spec.from.resource");
  const Value source = neighbours.require(sought);
  if (from["path"].is_unknown()) return from["path"];
  Value value = part_at(parse_selector(from["path"]), source);
  if (value.is_null()) {
    throw Failure(Error{ErrorKind::transient, fmt::format("{} has nothing at {}", sought.label(), from["path"].str()),
                        "", from["path"].position()});
  }
  if (value.is_unknown() || value.is_string()) return value;
  if (!value.is_scalar()) {
    fail_at(from["path"].position(), fmt::format("{} of {} is {}, and only text, a number or a boolean can be exported",
                                                 from["path"].str(), sought.label(), value.kind_name()));
  }
  return value.sensitive() ? sensitive(to_json(value)) : Value(to_json(value));
}

}  // namespace

std::optional<Expansion> expand_field_export(const Value& manifest, const Value& lifecycle,
                                             const Neighbours& neighbours) {
  check_export(manifest);
  Value text = exported_text(manifest, neighbours);
  const Value to = part_at(Path() / "spec" / "to", manifest);
  const Sought own = sought_for(manifest, field_export_type);
  if (to.contains_unknown() || !own.is_known()) return std::nullopt;

  const std::string kind = lower(to["kind"].as_text());
  if (kind != "configmap" && kind != "secret") fail_at(to["kind"].position(), "spec.to.kind is configmap or secret");
  const Sought holder = sought_in(to, kind == "secret" ? secret_type : config_map_type, manifest, "spec.to");
  if (kind == "secret" && text.is_string()) text = sensitive(base64_encode(text.str()));
  const std::string key = to["key"].is_null() || to["key"] == "" ? fmt::format("{}.{}", own.space.str(), own.name.str())
                                                                 : to["key"].as_text();
  const Value object = Value::map({{"apiVersion", "v1"},
                                   {"kind", holder.type->kind},
                                   {"metadata", Value::map({{"name", holder.name}, {"namespace", holder.space}})},
                                   {"data", Value::map({{key, placed(std::move(text), to.position())}})}});

  Expansion expansion{.one_row = true};
  Resource& resource = expansion.graph.resources.emplace_back(Resource{.id = std::string(object_id),
                                                                       .position = manifest.position(),
                                                                       .body = cel::Template::literal(object),
                                                                       .lifecycle = lifecycle});
  // Others may have put keys into the object, even if graft made it.
  if (lifecycle.is_null() || (lifecycle.is_map() && !lifecycle.contains("delete") && !lifecycle.contains("role"))) {
    resource.lifecycle.set("delete", "release");
  }
  expansion.summarise = [whole = manifest](const Value& /*values*/) {
    Value result = whole;
    result.set("status", Value::map({{"conditions", conditions_for(true)}}));
    return result;
  };
  return expansion;
}

}  // namespace graft::dialects::ack
