#include "who/cloud_holders.h"

#include <algorithm>

#include "backends/provider/aliases.h"
#include "backends/provider/entries.h"
#include "backends/provider/marker.h"
#include "backends/provider/typing.h"
#include "backends/terraform/module/plan.h"
#include "core/path.h"
#include "core/secrets.h"
#include "core/text.h"

namespace graft::who {
namespace {

template <typename Item>
auto items_under(const std::multimap<std::string, Item>& index, const std::string& alias) {
  std::vector<const Item*> items;
  for (auto [at, end] = index.equal_range(alias); at != end; ++at) items.push_back(&at->second);
  return items;
}

// Its entries, and every name that it has within its place.
Observation names_of(const provider::Reader& reader, const provider::Object& object) {
  const provider::ResourceType& type = reader.type();
  Observation observed{.entries = provider::live_entries(type, object, {})};
  provider::name_aliases(reader, object, {}, observed);
  observed.aliases.push_back(alias_of(type.name(), object.uid));
  return observed;
}

// Terraform goes by the id, also when the object has been made anew under it.
std::string alias_in_state(const std::string& type, const Value& attributes) {
  return alias_of(type, "id " + attributes["id"].str());
}

std::string region_of_instance(const provider::ResourceType& type, const Value& attributes) {
  const std::string& field = type.provider().region_field;
  if (field.empty() || type.root().part(field) == nullptr) return {};
  const std::vector<std::string> arn = split(attributes["arn"].str(), ':');
  return attributes[field].str().empty() && arn.size() > 3 ? arn[3] : attributes[field].str();
}

// A place's id ends with its region, if its provider has regions.
std::string_view account_of(const Place& place) { return std::string_view(place.id).substr(0, place.id.rfind(':')); }

}  // namespace

CloudHolders::CloudHolders(const std::vector<StackRecord>& records) {
  for (const StackRecord& each : records) {
    const Record& record = *each.record;
    if (record.type.empty()) continue;
    if (!record.uid.empty()) recorded_.emplace(alias_of(record.type, record.uid), &each);
    if (record.has_pending_create()) recorded_.emplace(alias_of(record.type, "token " + record.intent->token), &each);
    for (const std::string& alias : record.aliases) recorded_.emplace(alias, &each);
    for (const Claim& claim : record.claims) {
      if (!claim.alias.empty()) claimed_.emplace(claim.alias, &each);
    }
  }
}

void CloudHolders::add_instance(generate::Clouds& clouds, const std::string& state,
                                const terraform::Instance& instance) {
  const provider::ResourceType type = clouds.type(instance.type);
  const provider::Reader reader = clouds.reader(instance.type, region_of_instance(type, instance.attributes));
  StateObject held{
      {Holder::Kind::state, state, "", instance.address}, instance.attributes["arn"].str(), reader.region()};
  Observation names;
  // If an older provider wrote what today's cannot make sense of, its id still holds.
  Diagnostics ignored;
  ignored.attempt({}, [&] {
    const Value typed =
        provider::with_types(instance.attributes, type.root(), type.name(), provider::Secrets::anywhere, ignored);
    names = names_of(reader, reader.object_of({typed}, terraform::id_of(instance.attributes)));
  });
  for (const Member& entry : names.entries.members()) held.entries.insert(entry.key);
  for (const Member& entry : names.entry_aliases.members()) inline_in_states_.emplace(entry.value.str(), held.holder);
  if (!instance.attributes["id"].str().empty())
    names.aliases.push_back(alias_in_state(instance.type, instance.attributes));
  for (const std::string& alias : names.aliases) in_states_.emplace(alias, held);
}

// A target in another region of the account may hold what has no region, or what names this one for itself.
std::vector<const StackRecord*> CloudHolders::records_under(const ByAlias<const StackRecord*>& index,
                                                            const std::string& alias,
                                                            const provider::Reader& reader) const {
  const Place here = reader.cloud().place();
  const std::string& region_field = reader.type().provider().region_field;
  const bool is_global = !region_field.empty() && reader.type().root().part(region_field) == nullptr;
  std::vector<const StackRecord*> found;
  for (const StackRecord* const* each : items_under(index, alias)) {
    const Place& place = (*each)->record->place;
    if (place.id.empty() || place.id == here.id || (is_global && account_of(place) == account_of(here)))
      found.push_back(*each);
  }
  for (const StackRecord* const* each : items_under(index, alias + "@" + reader.cloud().facts()["@region"].str())) {
    if (account_of((*each)->record->place) == account_of(here)) found.push_back(*each);
  }
  return found;
}

// A state repeats a group's rules inline, also those that it has as resources.
void CloudHolders::add_mirror(const Holder& mirror, const std::string& alias, Holders& holders) const {
  const auto is_same_state = [&](const StateObject* other) { return other->holder.name == mirror.name; };
  if (std::ranges::none_of(items_under(in_states_, alias), is_same_state)) holders.add(mirror);
}

void CloudHolders::add_holders_of_alias(const std::string& alias, const provider::Reader& reader,
                                        Holders& holders) const {
  for (const auto* index : {&recorded_, &claimed_}) {
    for (const StackRecord* each : records_under(*index, alias, reader)) {
      if (!each->only_watches) holders.add(each->holder());
    }
  }
  for (const StateObject* each : items_under(in_states_, alias)) holders.add(each->holder);
}

HeldObject CloudHolders::holders_of(const provider::Reader& reader, const provider::Object& object) const {
  const std::string& type = reader.type().name();
  const Value& state = object.state();
  Observation names = names_of(reader, object);
  names.aliases.push_back(alias_in_state(type, state));
  names.aliases.push_back(alias_of(type, terraform::uid_of(type, state)));  // as a module's part is recorded
  if (const Value* token = object.tags.find(provider::token_tag))
    names.aliases.push_back(alias_of(type, "token " + token->str()));

  const Value& name = object.tags["Name"];
  HeldObject held{type, object.id, name.sensitive() ? "" : name.str()};
  std::vector<const StackRecord*> records;
  std::vector<const StateObject*> states;
  for (const std::string& alias : names.aliases) {
    std::ranges::copy(records_under(recorded_, alias, reader), std::back_inserter(records));
    std::ranges::copy_if(items_under(in_states_, alias), std::back_inserter(states), [&](const StateObject* each) {
      return each->region.empty() &&
             (each->arn.empty() || state["arn"].str().empty() || each->arn == state["arn"].str());
    });
    for (const StackRecord* each : records_under(claimed_, alias, reader)) each->add_to(held);
    for (const Holder* mirror : items_under(inline_in_states_, alias)) add_mirror(*mirror, alias, held.holders);
  }
  for (const StackRecord* each : records) each->add_to(held);
  for (const StateObject* each : states) held.holders.add(each->holder);
  if (const Value* marker = object.tags.find(provider::marker_tag); marker != nullptr && records.empty()) {
    held.notes.push_back(fmt::format("its marker names {}, but no ledger here has it", marker->str()));
  }

  const provider::Names reserved = provider::reserved_tags(type, names.entries);
  for (const Member& live : names.entries.members()) {
    if (provider::is_among(live.key, reserved)) continue;
    HeldEntry& entry = held.entries.emplace_back(HeldEntry{shown_path(live.key, state)});
    const std::string& alias = names.entry_aliases[live.key].str();
    for (const StackRecord* each : records) {
      if (each->declares(live.key)) entry.holders.add(each->holder());
    }
    for (const StateObject* each : states) {
      if (each->entries.contains(live.key)) add_mirror(each->holder, alias, entry.holders);
    }
    if (!alias.empty()) add_holders_of_alias(alias, reader, entry.holders);
  }
  return held;
}

}  // namespace graft::who
