#include "dialects/crossplane/secrets.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/keys.h"

namespace graft::dialects::crossplane {
namespace {

constexpr int generated_length = 27;  // as Crossplane's

Value secret_manifest(const Value& metadata) {
  return placed(Value::map({{"apiVersion", "v1"}, {"kind", "Secret"}, {"metadata", metadata}}), metadata.position());
}

// Builds templates in which the user's text stays text: all that is no expression is passed as a variable.
class SecretReader {
 public:
  SecretReader(const SecretPlace& place, bool may_generate, Graph& graph)
      : place_(place), may_generate_(may_generate), graph_(graph) {}

  Value body_with(const Value& value, const Path& path, const std::vector<SecretUse>& uses) {
    const std::string here = path.str();
    const auto use = std::find_if(uses.begin(), uses.end(), [&](const SecretUse& each) {
      return path_within("fields." + each.path.str(), here);
    });
    if (use == uses.end() && !here.empty()) return as_variable(value);
    if (use != uses.end() && "fields." + use->path.str() == here) return expression_for(*use);
    Value result = value;
    if (value.is_list()) {
      for (std::size_t index = 0; index < value.size(); ++index) {
        result.edit_items()[index] = body_with(value.items()[index], path / index, uses);
      }
    } else {
      for (Member& member : result.edit_members()) member.value = body_with(member.value, path / member.key, uses);
    }
    return result;
  }

  cel::Template compile(const Value& tree) const {
    Diagnostics diagnostics;
    cel::Template compiled = cel::Template::compile(tree, diagnostics);
    diagnostics.throw_if_any();
    return compiled;
  }

 private:
  std::string variable_for(const Value& value) {
    Value& literals = graph_.variables.edit("literals");
    literals.push_back(value);
    return fmt::format("literals[{}]", literals.size() - 1);
  }

  Value as_variable(const Value& value) { return placed("${" + variable_for(value) + "}", value.position()); }

  Value expression_for(const SecretUse& use) {
    if (!use.reference.is_list()) return expression_for(use.reference, use.reference_path, use.generated);
    Value list = placed(Value::list(), use.reference.position());
    for (const Value& item : use.reference.items()) {
      list.push_back(expression_for(item, child_path(use.reference_path, list.size()), false));
    }
    return list;
  }

  Value expression_for(const Value& reference, const std::string& path, bool generated) {
    if (reference.contains_unknown()) return as_variable(placed(Value::unknown(), reference.position()));
    const std::string id = fmt::format("secret_{}", count_++);
    Resource secret{.id = id, .position = reference.position(), .target = place_.target};
    const Value manifest = secret_manifest(secret_metadata(reference, path, place_));
    const Value& key = reference["key"];
    if (generated && may_generate_) {
      generate_into(secret, manifest, key.as_text());
    } else {
      secret.body = cel::Template::literal(manifest);
      secret.lifecycle = Value::map({{"role", "watcher"}});
    }
    graph_.resources.push_back(std::move(secret));
    return placed(key.is_null() ? fmt::format("${{{}.data.transformMap(k, v, string(base64.decode(v)))}}", id)
                                : fmt::format("${{string(base64.decode({}.data[{}]))}}", id, to_json(key.as_text())),
                  reference.position());
  }

  // The Secret outlives the stack, since a database may too, and it is the only copy of the password that people see.
  void generate_into(Resource& secret, const Value& manifest, const std::string& key) {
    const Value settings = Value::map({{"length", generated_length}, {"special", false}});
    graph_.resources.push_back({.id = "password",
                                .position = secret.position,
                                .kind = ResourceKind::provider,
                                .type = "random_password",
                                .body = cel::Template::literal(Value::map({{"fields", settings}}))});
    Value tree = manifest;
    tree.set("metadata", as_variable(manifest["metadata"]));
    tree.set("data", fmt::format("${{{{{}: base64.encode(bytes(password.result))}}}}", variable_for(key)));
    secret.body = compile(tree);
    secret.lifecycle = Value::map({{"delete", "abandon"}, {"initial", Value::strings({child_path("data", key)})}});
  }

  const SecretPlace& place_;
  bool may_generate_;
  Graph& graph_;
  std::size_t count_ = 0;
};

// Which keys there are depends on the object, so the Secret is named only once that has been read.
class ConnectionExpander : public Expander {
 public:
  ConnectionExpander(DetailsOf details_of, bool paused) : details_of_(std::move(details_of)), paused_(paused) {}

  std::optional<Expansion> expand(const Input& input) const override {
    const Value details = details_of_(input.dependencies[object_part]);
    Value manifest = input.body;
    manifest.set("type", "connection.crossplane.io/v1alpha1");
    manifest.set("data", details.is_unknown() ? details : Value::map());
    // A cloud gives some secrets only once, so a key that has no value now keeps the one that it had.
    std::vector<std::string> kept{"type"};
    for (const Member& detail : details.is_map() ? details.members() : Value::Members()) {
      if (detail.value.is_null()) {
        kept.push_back(child_path("data", detail.key));
      } else {
        const Value encoded = detail.value.is_unknown() ? detail.value : base64_encode(detail.value.str());
        manifest.edit("data").set(detail.key, detail.value.sensitive() ? sensitive(encoded) : encoded);
      }
    }
    Value lifecycle = Value::map({{"initial", Value::strings(kept)}});
    if (paused_) lifecycle.set("role", "watcher");
    Expansion expansion;
    expansion.graph.resources.push_back({.id = "secret",
                                         .position = input.resource.position,
                                         .body = cel::Template::literal(std::move(manifest)),
                                         .lifecycle = std::move(lifecycle)});
    return expansion;
  }

 private:
  DetailsOf details_of_;
  bool paused_;
};

}  // namespace

Value secret_metadata(const Value& reference, const std::string& path, const SecretPlace& place) {
  if (reference.is_unknown()) return Value::map({{"name", reference}, {"namespace", reference}});
  Diagnostics diagnostics;
  std::vector<std::string> keys{"name"};
  if (!place.confined) keys.emplace_back("namespace");
  if (!path.ends_with("writeConnectionSecretToRef")) keys.emplace_back("key");
  check_keys(reference, path, keys, diagnostics);
  diagnostics.throw_if_any();
  if (reference["name"].is_null()) fail_at(reference.position(), path + " has no name");
  const Value& space = reference["namespace"].is_null() ? place.space : reference["namespace"];
  return placed(Value::map({{"name", reference["name"]}, {"namespace", space}}), reference.position());
}

cel::Template read_secrets_into(const Value& body, const std::vector<SecretUse>& uses, const SecretPlace& place,
                                bool may_generate, Graph& graph) {
  if (uses.empty()) return cel::Template::literal(body);
  SecretReader reader(place, may_generate, graph);
  return reader.compile(reader.body_with(body, {}, uses));
}

Resource connection_secret(DetailsOf details_of, const Value& reference, const SecretPlace& place, bool paused) {
  const Value metadata = secret_metadata(reference, "spec.writeConnectionSecretToRef", place);
  return {.id = "connection",
          .position = reference.position(),
          .body = cel::Template::literal(secret_manifest(metadata)),
          .target = place.target,
          .depends_on = {std::string(object_part)},
          .expander = std::make_shared<ConnectionExpander>(std::move(details_of), paused)};
}

}  // namespace graft::dialects::crossplane
