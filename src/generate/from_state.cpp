#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "backends/provider/lookup.h"
#include "backends/provider/naming.h"
#include "backends/provider/natural_key.h"
#include "backends/provider/pattern.h"
#include "backends/provider/proof.h"
#include "backends/provider/states.h"
#include "backends/provider/ways/guess.h"
#include "backends/terraform/state/state.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "core/workers.h"
#include "generate/assembly.h"
#include "generate/drafting.h"
#include "generate/generate.h"
#include "generate/recorded.h"
#include "model/backend.h"

namespace graft::generate {
namespace {

using terraform::Instance;

// What became of one instance.
struct Conversion {
  std::optional<Draft> draft;
  Names warnings;
};

// Before version 6 of the AWS provider, only the ARN says it.
std::string region_of(const Instance& instance) {
  const std::string& field = provider::provider_entry(provider_of(instance.type)).region_field;
  if (field.empty()) return {};
  const Names arn = split(instance.attributes["arn"].str(), ':');
  const std::string& region = instance.attributes[field].str();
  return region.empty() && arn.size() > 3 ? arn[3] : region;
}

// The provider's settings that the instance gives away, such as its region or its project.
Value settings_in(const Instance& instance) {
  Value settings = Value::map();
  for (const Member& setting : hints_for(provider_of(instance.type)).target.members()) {
    const std::string value = setting.key == "region" ? region_of(instance) : instance.attributes[setting.key].str();
    if (!value.empty()) settings.set(setting.key, value);
  }
  return settings;
}

// module.net.aws_subnet.zone[0] is "net zone[0]".
std::string name_in_configuration(const Instance& instance) {
  return replace_all(replace_all("." + instance.address, ".module.", " "), "." + instance.type + ".", " ");
}

// Terraform marks what it computes from a secret, but not a copy that a person made. Other secrets, such as a
// parameter's value, are too often plain words to be looked for everywhere.
Scrubber passwords_in(const terraform::State& state) {
  Scrubber passwords;
  for (const Instance& instance : state.instances) {
    const bool is_generated = provider::provider_entry(provider_of(instance.type)).ledger_only;
    for (const Member& field : instance.attributes.members()) {
      if (is_generated || field.key.ends_with("password")) passwords.learn(field.value);
    }
  }
  return passwords;
}

class Converter {
 public:
  Converter(Clouds& clouds, const terraform::State& state) : clouds_(clouds), passwords_(passwords_in(state)) {}

  // An instance that cannot be declared is only left out. A cloud that cannot be read stops everything.
  Conversion convert(const Instance& instance) {
    Conversion conversion;
    Scrubber secrets = passwords_;
    secrets.learn(instance.attributes);
    try {
      Draft draft = declare(instance, conversion.warnings);
      const std::string& id = draft.find["id"].str();
      if (secrets.scrub(id) != id) fail(ErrorKind::terminal, "its id holds a secret");
      conversion.draft = std::move(draft);
    } catch (const Failure& failure) {
      Error error = failure.error();
      error.message = secrets.scrub(error.message);
      if (error.kind == ErrorKind::denied || error.kind == ErrorKind::transient) {
        fail(error.kind, fmt::format("cannot read {}: {}", instance.address, error.message), error.hint);
      }
      conversion.warnings = {fmt::format("{} is left out: {}", instance.address, error.message)};
    }
    return conversion;
  }

  // Those that the state marks, and those that hold a password, are left out.
  Value public_outputs(const Value& outputs, Names& warnings) const {
    Value kept = outputs;
    std::erase_if(kept.edit_members(), [&](const Member& output) {
      const std::string text = to_json(output.value);
      if (!output.value.contains_sensitive() && passwords_.scrub(text) == text) return false;
      warnings.push_back(fmt::format("the output {} is secret and left out", output.key));
      return true;
    });
    return kept;
  }

 private:
  // An import may want more than the state's id, and some types have none. Then the fields have to find that very id.
  static std::optional<provider::Object> by_any_way(const provider::Reader& reader, const Value& recorded,
                                                    const Value& fields, const std::string& id) {
    std::optional<provider::Object> object = provider::read_assigned_id(reader, recorded, id);
    if (object) return object;
    object = look_for(reader, {.fields = fields}).object;
    const bool is_another = object && provider::shows_assigned_ids(reader.type()) && !provider::is_spelt(*object, id);
    return is_another ? std::nullopt : object;
  }

  static provider::Object locate(const provider::Reader& reader, const Value& recorded) {
    const provider::ResourceType& type = reader.type();
    // Not every state's id imports its object. A name does, as does the provider's identity schema.
    const Value fields = provider::mirror_of(type.root(), recorded);
    const std::optional<provider::NaturalKey> key = provider::NaturalKey::of(type, fields);
    std::optional<provider::Object> object;
    if (key && key->is_a_name()) object = look_for(reader, {.fields = fields}).object;
    const std::string id = provider::fill_text(type.entry().id, reader.scope(recorded));
    if (!object && !id.empty())
      object = type.catalogued() ? reader.by_id(id) : by_any_way(reader, recorded, fields, id);
    const std::string place = reader.cloud().place().label;
    if (!object) fail(ErrorKind::terminal, "it does not exist" + (place.empty() ? "" : " in " + place));
    const std::string& arn = object->state()["arn"].str();
    const auto account_in = [](const std::string& text) { return split(text + "::::", ':').at(4); };
    const std::string account = account_in(recorded["arn"].str());
    if (!account.empty() && !arn.empty() && account != account_in(arn)) {
      fail(ErrorKind::terminal, fmt::format("it is in account {}, and the credentials lead to {}", account, place));
    }
    return std::move(*object);
  }

  Draft declare(const Instance& instance, Names& warnings) {
    if (provider::provider_entry(provider_of(instance.type)).ledger_only) {
      fail(ErrorKind::terminal, "it has no live object to adopt, so graft would make another value");
    }
    const provider::Reader reader = clouds_.reader(instance.type, region_of(instance));
    const provider::Object object = locate(reader, instance.attributes);
    Names secrets;
    Draft draft =
        draft_of(reader, object, as_recorded(reader.type(), object, instance.attributes, passwords_), caches_, secrets);
    draft.name = name_in_configuration(instance);
    if (!secrets.empty()) warnings.push_back(secrets_warning(instance.address, secrets));
    if (const Names drifted = drifted_fields(reader.type(), draft.fields, instance.attributes); !drifted.empty()) {
      warnings.push_back(fmt::format("{} differs from the state in {}; the Stack has the live value", instance.address,
                                     join_some(drifted, 8)));
    }
    return draft;
  }

  Clouds& clouds_;
  Scrubber passwords_;
  provider::ListCaches caches_;
};

// A provider that is missing, or that cannot be configured, is an error and no reason to leave an instance out.
void connect_providers(Clouds& clouds, const std::vector<Instance>& instances) {
  std::map<std::string, std::string> a_type_of;  // by provider; one that it still has, if there is any
  for (const Instance& instance : instances) {
    const std::string provider = provider_of(instance.type);
    if (hints_for(provider).target.is_null()) continue;
    clouds.prefer(instance.type, settings_in(instance));
    Diagnostics ignored;
    const bool is_known = ignored.attempt({}, [&] { clouds.type(instance.type); });
    if (is_known || !a_type_of.contains(provider)) a_type_of[provider] = instance.type;
  }
  for (const auto& entry : a_type_of) clouds.reader(entry.second);
}

}  // namespace

Generated from_state(provider::Providers& providers, std::string text, const std::string& what) {
  terraform::State state = terraform::read_state(std::move(text), what);
  terraform::mark_provider_secrets(state, providers);
  Clouds clouds(providers);
  Converter converter(clouds, state);
  std::vector<Instance>& instances = state.instances;
  std::erase_if(instances, [](const Instance& instance) { return !instance.managed; });
  if (instances.empty()) fail(ErrorKind::input, fmt::format("{} manages no resource", what));
  connect_providers(clouds, instances);
  std::vector<Conversion> conversions(instances.size());
  parallel_for(instances.size(), objects_at_once,
               [&](std::size_t index) { conversions[index] = converter.convert(instances[index]); });

  Generated generated;
  Drafts drafts;
  std::set<std::string> removed;
  for (std::size_t index = 0; index < instances.size(); ++index) {
    auto& [draft, warnings] = conversions[index];
    generated.warnings.insert(generated.warnings.end(), warnings.begin(), warnings.end());
    if (!draft) continue;
    drafts.push_back(std::move(*draft));
    removed.insert(configuration_address(instances[index].address));
  }
  if (drafts.empty()) {
    fail(ErrorKind::terminal, fmt::format("nothing in {} can be adopted: {}", what, join_some(generated.warnings, 3)));
  }
  for (std::size_t index = 0; index < instances.size(); ++index) {
    const std::string& address = instances[index].address;
    if (conversions[index].draft || !removed.contains(configuration_address(address))) continue;
    generated.warnings.push_back(
        fmt::format("the removed block of its siblings makes Terraform forget {} too", address));
  }
  for (const std::string& address : removed) {
    generated.removed_blocks +=
        fmt::format("removed {{\n  from = {}\n  lifecycle {{\n    destroy = false\n  }}\n}}\n", address);
  }
  generated.spec = assemble(clouds, std::move(drafts), converter.public_outputs(state.outputs, generated.warnings));
  return generated;
}

}  // namespace graft::generate
