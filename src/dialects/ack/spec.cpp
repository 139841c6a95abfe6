#include "dialects/ack/spec.h"

#include <string>
#include <utility>
#include <vector>

#include "core/keys.h"
#include "dialects/ack/annotations.h"
#include "dialects/ack/peers.h"
#include "dialects/ack/placement.h"
#include "dialects/ack/references.h"
#include "dialects/mapping/fields.h"
#include "model/lifecycle.h"

namespace graft::dialects::ack {
namespace {

Value enabled_log_types(const Value& setups, const Value& /*rule*/, const std::string& /*path*/) {
  if (setups.contains_unknown()) return Value::unknown();
  Value types = Value::list();
  for (const Value& setup : setups.items()) {
    if (setup["enabled"].is_null() || !setup["enabled"].as_bool()) continue;
    for (const Value& type : setup["types"].items()) types.push_back(type);
  }
  return types;
}

Value named_policies(const Value& documents, const Value& /*rule*/, const std::string& /*path*/) {
  if (documents.is_unknown()) return documents;
  Value policies = Value::list();
  for (const Member& document : documents.members()) {
    policies.push_back(
        placed(Value::map({{"name", document.key}, {"policy", document.value}}), document.value.position()));
  }
  return policies;
}

// Every table has the local route, which ACK copies into the spec.
Value without_local_route(Value routes, const Value& /*rule*/, const std::string& /*path*/) {
  if (routes.is_unknown()) return routes;
  std::erase_if(routes.edit_items(), [](const Value& route) { return route["gateway_id"] == "local"; });
  return routes;
}

Value checked_rules(const Value& rules, const Value& /*rule*/, const std::string& path) {
  if (rules.is_unknown()) return rules;
  for (const Value& rule : rules.items()) {
    if (rule.is_map() && !rule.contains("protocol"))
      fail_at(rule.position(), "a rule of " + path + " has no ipProtocol");
  }
  return rules;
}

mapping::Mapper mapper_for(const Kind& kind, const Reading& reading, const Neighbours& neighbours) {
  const Value& manifest = reading.manifest;
  const auto reference = [&](const Value& written, const Value& rule, const std::string& path) {
    const Kind& referent = kind_named(rule["kind"].str());
    const auto resolve = [&](const Value& one, const std::string& where) {
      return placed(resolve_reference(referent_of(one, referent, manifest, where), referent, neighbours),
                    one.position());
    };
    if (!written.is_list()) return resolve(written, path);
    Value resolved = Value::list();
    for (const Value& one : written.items()) resolved.push_back(resolve(one, child_path(path, resolved.size())));
    return resolved;
  };
  const auto secret = [&](const Value& written, const Value& /*rule*/, const std::string& path) {
    return resolve_secret(written, manifest, path, neighbours);
  };
  const auto peers = [&](const Value& blocks, const Value& /*rule*/, const std::string& path) {
    const Value& id = reading.find.contains("id") ? reading.find["id"] : manifest["status"]["id"];
    return resolve_peers(blocks, {manifest, id, text_or_unknown(reading.target["account"])}, path, neighbours);
  };
  return {"an ACK " + kind.object.kind,
          {{"reference", reference},
           {"secret", secret},
           {"peers", peers},
           {"rules", checked_rules},
           {"routes", without_local_route},
           {"log_types", enabled_log_types},
           {"named_policies", named_policies}}};
}

// `initial` names the manifest's fields, and the engine knows the provider's.
void translate_initial(const Kind& kind, Value& lifecycle, const Value& annotated) {
  Diagnostics reported_by_validation;
  const Position position = lifecycle["initial"].position();
  Value paths = Value::list();
  for (const std::string& path : read_lifecycle(lifecycle, reported_by_validation).initial) {
    constexpr std::string_view prefix = "spec.";
    const std::optional<Path> place =
        path.starts_with(prefix) ? mapping::destination_of(Path::parse(path.substr(prefix.size())), kind.entry["spec"])
                                 : std::nullopt;
    if (!place || kind.entry["parts"].contains(std::get<std::string>(place->steps().front()))) {
      fail_at(position, fmt::format("{} of an ACK {} cannot be initial", path, kind.object.kind),
              "name a field of the object itself, such as spec.scalingConfig.desiredSize");
    }
    paths.push_back(place->str());
  }
  if (annotated.is_string()) paths.push_back(annotated);
  if (paths.size() != 0) lifecycle.set("initial", placed(std::move(paths), position));
}

}  // namespace

Reading read_request(const Request& request, const Neighbours& neighbours, Diagnostics& diagnostics) {
  const Kind& kind = request.kind;
  const Position position = request.manifest.position();
  check_keys(request.manifest, "an ACK " + kind.object.kind, {"apiVersion", "kind", "metadata", "spec", "status"},
             diagnostics);
  Reading reading{.manifest = request.manifest, .lifecycle = request.lifecycle};
  Value of_namespace;
  diagnostics.attempt(position, [&] {
    of_namespace = namespace_annotations(request.manifest, neighbours);
    reading.target = target_for(request, of_namespace, neighbours);
  });
  const Value settings = read_annotations(kind, of_namespace, reading, diagnostics);

  const mapping::Mapper mapper = mapper_for(kind, reading, neighbours);
  Value fields = mapper.map(reading.manifest["spec"], kind.entry["spec"], "spec", diagnostics);
  if (!fields.position().known()) fields.set_position(position);
  Value annotated = mapper.map(settings, kind.entry["annotations"], "metadata.annotations", diagnostics);
  diagnostics.attempt(position, [&] { translate_initial(kind, reading.lifecycle, annotated["initial"]); });
  annotated.erase("initial");
  if (fields.is_map()) {
    for (const Member& field : kind.entry["always"].members()) fields.set(field.key, field.value);
    for (const Member& field : annotated.members()) fields.set(field.key, field.value);
    // A bucket's location holds for its parts too.
    if (fields.contains("region")) reading.target = in_region(reading.target, fields["region"]);
    fields.erase("region");
  }
  reading.fields = std::move(fields);
  if (reading.target == request.target && !reading.target.contains_unknown()) reading.target = {};
  return reading;
}

}  // namespace graft::dialects::ack
