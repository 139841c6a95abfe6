#include "dialects/ack/kinds.h"

#include <algorithm>

#include "catalog/catalog.h"
#include "core/error.h"
#include "core/text.h"

namespace graft::dialects::ack {
namespace {

cel::Template compile_expression(const Value& text) {
  Diagnostics diagnostics;
  cel::Template compiled = cel::Template::compile(placed("${" + text.as_string() + "}", text.position()), diagnostics);
  diagnostics.throw_if_any();
  return compiled;
}

void add_status_fields(const Value& declared, const Path& path, std::vector<Kind::StatusField>& fields) {
  if (!declared.is_map()) return fields.push_back({path, compile_expression(declared)});
  for (const Member& member : declared.members()) add_status_fields(member.value, path / member.key, fields);
}

Kind read_kind(const Member& member) {
  const std::vector<std::string> names = split(member.key, '/');
  const Value& entry = member.value;
  Kind kind{.object = {fmt::format("{}.{}", names.at(0), domain), names.at(1), entry["plural"].as_string()},
            .service = names.at(0),
            .type = entry["type"].as_string(),
            .offers = Path::parse(entry["offers"].as_string()),
            .synced = entry.contains("synced") ? compile_expression(entry["synced"]) : cel::Template::literal(true),
            .entry = entry};
  add_status_fields(entry["status"], {}, kind.status);
  return kind;
}

}  // namespace

const ObjectType namespace_type{"", "Namespace", "namespaces"};
const ObjectType config_map_type{"", "ConfigMap", "configmaps"};
const ObjectType secret_type{"", "Secret", "secrets"};
const ObjectType field_export_type{std::string(domain), "FieldExport", "fieldexports"};

std::string ObjectType::api_version() const { return group.empty() ? "v1" : fmt::format("{}/{}", group, version); }

bool ObjectType::describes(const Value& manifest) const {
  return manifest["kind"].str() == kind && group_of(manifest) == group;
}

const std::vector<Kind>& kinds() {
  static const std::vector<Kind> all = [] {
    const Value entries = catalog::load("dialects/ack/");
    std::vector<Kind> read;
    for (const Member& member : entries.members()) read.push_back(read_kind(member));
    return read;
  }();
  return all;
}

const Kind* find_kind(std::string_view group, std::string_view kind) {
  const auto found = std::find_if(kinds().begin(), kinds().end(), [&](const Kind& each) {
    return each.object.kind == kind && each.object.group == group;
  });
  return found == kinds().end() ? nullptr : &*found;
}

const Kind& kind_named(std::string_view key) {
  const std::size_t slash = key.find('/');
  const Kind* kind = find_kind(fmt::format("{}.{}", key.substr(0, slash), domain), key.substr(slash + 1));
  if (kind == nullptr) fail(ErrorKind::terminal, fmt::format("the catalog has no ACK kind {}", key));
  return *kind;
}

std::string group_of(const Value& manifest) {
  const std::string& api_version = manifest["apiVersion"].str();
  const std::size_t slash = api_version.find('/');
  return slash == std::string::npos ? "" : api_version.substr(0, slash);
}

bool is_ack_group(std::string_view group) {
  return group.ends_with(domain) && (group == domain || group[group.size() - domain.size() - 1] == '.');
}

}  // namespace graft::dialects::ack
