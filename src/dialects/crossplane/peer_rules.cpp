#include "dialects/crossplane/peer_rules.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "dialects/crossplane/status.h"
#include "dialects/translate.h"

namespace graft::dialects::crossplane {
namespace {

constexpr std::string_view pairs_key = "userIdGroupPairs";

struct Direction {
  const char* key;
  const char* ignore_key;
  const char* kind;
};

// One with any other key stays in its group, whose table names it or accepts it.
bool refers_to_another_group(const Value& pair, const Value& own_name) {
  const Value& table = crossplane_catalog()["community"]["ec2/SecurityGroup"]["fields"]["ingress"]["fields"][pairs_key];
  if (!pair.contains("groupIdRef") && !pair.contains("groupIdSelector")) return false;
  return pair["groupIdRef"]["name"] != own_name && std::ranges::all_of(pair.members(), [&](const Member& member) {
           return table["fields"].contains(member.key) && !table["fields"][member.key].contains("refused");
         });
}

Value rule_manifest(const Value& group, const Direction& direction, const Value& rule, const Value& pair) {
  Value fields = placed(Value::map(), pair.position());
  const auto copy = [&](const char* key, const Value& value) {
    if (!value.is_null()) fields.set(key, value);
  };
  copy("region", group["spec"]["forProvider"]["region"]);
  copy("securityGroupIdRef", placed(Value::map({{"name", group["metadata"]["name"]}}), pair.position()));
  copy("ipProtocol", rule["ipProtocol"]);
  if (rule["ipProtocol"] != "-1" && rule["ipProtocol"] != -1) {
    copy("fromPort", rule["fromPort"]);
    copy("toPort", rule["toPort"]);
  }
  copy("description", pair["description"]);
  copy("referencedSecurityGroupId", pair["groupId"]);
  copy("referencedSecurityGroupIdRef", pair["groupIdRef"]);
  copy("referencedSecurityGroupIdSelector", pair["groupIdSelector"]);

  Value manifest = placed(group, pair.position());
  manifest.set("apiVersion", "ec2.aws.upbound.io/v1beta1");
  manifest.set("kind", direction.kind);
  if (manifest["metadata"]["annotations"].is_map())
    manifest.edit("metadata").edit("annotations").erase(external_name_key);
  Value& spec = manifest.edit("spec");
  spec.erase("initProvider");
  spec.erase("writeConnectionSecretToRef");
  spec.set("forProvider", std::move(fields));
  return manifest;
}

// It follows from what the rule allows, and not from its place in a list.
std::string rule_id(const Direction& direction, const Value& rule, const Value& pair) {
  const Value allowed = Value::list(
      {rule["ipProtocol"], rule["fromPort"], rule["toPort"], pair["groupIdRef"]["name"], pair["groupIdSelector"]});
  return fmt::format("{}-{}", direction.key, sha256_hex(to_json(allowed)).substr(0, 8));
}

bool has_more_than_ports(const Value& rule) {
  return !std::ranges::all_of(rule.members(), [](const Member& member) {
    return member.key == "ipProtocol" || member.key == "fromPort" || member.key == "toPort" || member.value.is_null() ||
           member.value == Value::list();
  });
}

}  // namespace

std::vector<Resource> take_peer_rules(Resource& group, const Graph& graph) {
  const Value source = group.body.source();
  if (!source["apiVersion"].str().starts_with("ec2.aws.crossplane.io/") || source["kind"] != "SecurityGroup") return {};
  const auto compile = [is_literal = foresee(group.body, graph) == source](const Value& manifest) {
    Diagnostics reported_when_read;
    return is_literal ? cel::Template::literal(manifest) : cel::Template::compile(manifest, reported_when_read);
  };
  std::vector<Resource> taken;
  Value rest = source;
  for (const Direction& direction : {Direction{"ingress", "ignoreIngress", "SecurityGroupIngressRule"},
                                     Direction{"egress", "ignoreEgress", "SecurityGroupEgressRule"}}) {
    const Value& fields = source["spec"]["forProvider"];
    const Value& ignores = fields[direction.ignore_key];
    if (!fields[direction.key].is_list() || (!ignores.is_null() && ignores != false)) continue;
    Value rules = placed(Value::list(), fields[direction.key].position());
    for (Value rule : fields[direction.key].items()) {
      const Value pairs = rule[pairs_key].is_list() ? rule[pairs_key] : Value();
      for (const Value& pair : pairs.items()) {
        if (!refers_to_another_group(pair, source["metadata"]["name"])) continue;
        Resource& resource = taken.emplace_back(group);
        resource.id = fmt::format("{}/{}", group.id, rule_id(direction, rule, pair));
        resource.position = pair.position();
        resource.body = compile(rule_manifest(source, direction, rule, pair));
        resource.ready_when.clear();
        std::erase(rule.edit(pairs_key).edit_items(), pair);
      }
      if (pairs.size() == 0 || has_more_than_ports(rule)) rules.push_back(std::move(rule));
    }
    rest.edit("spec").edit("forProvider").set(direction.key, std::move(rules));
  }
  if (!taken.empty()) group.body = compile(rest);
  return taken;
}

}  // namespace graft::dialects::crossplane
