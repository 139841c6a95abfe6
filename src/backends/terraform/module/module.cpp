#include "backends/terraform/module/module.h"

#include <algorithm>

#include "backends/provider/collections.h"
#include "backends/provider/entries.h"
#include "backends/provider/links.h"
#include "backends/provider/meaning.h"
#include "backends/provider/members.h"
#include "backends/provider/name_pattern.h"
#include "backends/provider/proof.h"
#include "backends/terraform/module/tags.h"
#include "backends/terraform/state/state.h"
#include "core/encoding.h"

namespace graft::terraform {
namespace {

bool holds_text(const Value& value, const std::string& text) {
  if (value.is_list()) {
    return std::any_of(value.items().begin(), value.items().end(),
                       [&](const Value& item) { return item.str() == text; });
  }
  return value.str() == text;
}

void note_items(const std::optional<provider::ResourceType>& type, const Value& attributes, const std::string& salt,
                PartMemo& part) {
  for (const Member& field : attributes.members()) {
    if (!type || type->collection(field.key) == nullptr) continue;
    for (const Value& item : field.value.items()) part.items.insert(digest_of_item(item, salt));
  }
}

// A plan fills a block's computed fields in, with unknowns or with those of whichever item had its place.
Value without_computed(Value value, const provider::Field& field, const hcl::Block& block, const std::string& path) {
  if (value.is_list() && field.is_sequence()) {
    for (Value& item : value.edit_items()) item = without_computed(item, field.element(), block, path);
  } else if (value.is_map() && field.kind == provider::Field::Kind::object) {
    for (const provider::Field& part : field.parts) {
      const std::string inner = child_path(path, part.name);
      const bool is_unsaid = !declares(block, inner) && (part.computed || part.block);
      if (value.contains(part.name))
        value.set(part.name, is_unsaid ? Value() : without_computed(value[part.name], part, block, inner));
    }
  }
  return value;
}

}  // namespace

Module::Module(Subject declared, ModuleMemo remembered, provider::Providers& providers,
               std::function<std::shared_ptr<Workspace>(const ModuleMemo&)> open)
    : subject(std::move(declared)),
      memo(std::move(remembered)),
      objects(providers, subject, memo),
      open_(std::move(open)) {}

Workspace& Module::workspace() {
  if (!workspace_) {
    workspace_ = open_(memo);
    memo.provider_versions = workspace_->provider_versions();
    workspace_->load_state(memo.state);
    take_state();
  }
  return *workspace_;
}

const hcl::Block* Module::block_of(const std::string& address) {
  return workspace().configuration().resource(Address::parse(address));
}

Value Module::fields_of(const PlannedChange& change) {
  const hcl::Block* block = block_of(change.address);
  if (block == nullptr || change.after.is_null()) return Value::map();
  Value fields = declared_fields(change.after, *block);
  for (const std::string& name : change.null_arguments) fields.erase(name);
  // Of a name and its prefix, the one that is set to null comes out unknown: the provider computes it from the other.
  const std::optional<provider::ResourceType> type = objects.type_of(change.type);
  for (const Member& prefix : type ? change.after.members() : Value::Members()) {
    const std::string name = provider::field_made_from(*type, prefix.key);
    if (name.empty()) continue;
    if (fields[name].is_unknown() && !fields[prefix.key].str().empty()) fields.erase(name);
    if (fields[prefix.key].is_unknown() && fields[name].is_string()) fields.erase(prefix.key);
  }
  return fields;
}

std::vector<Difference> Module::differences(const PlannedChange& change) {
  if (change.verb != PlannedChange::Verb::update && change.verb != PlannedChange::Verb::replace) return {};
  return differences_in(change, block_of(change.address), objects.type_of(change.type));
}

void Module::take_state(const std::set<std::string>& made) {
  const std::string& text = workspace_ ? workspace_->state() : memo.state;
  State state = text.empty() ? State() : read_state(text, "the module's state");
  if (!memo.has_backend() || (!text.empty() && !workspace_->has_unpushed_edits())) {
    memo.state = memo.has_backend() ? "" : text;
  }
  outputs_ = std::move(state.outputs);
  in_state_.clear();
  for (const Instance& instance : state.instances) {
    if (!instance.managed) continue;
    const bool is_news = !memo.parts.contains(instance.address);
    PartMemo& part = recognise(instance.address, instance.type, instance.attributes, made.contains(instance.address));
    if (std::exchange(part.owns_its_items, false))
      note_items(objects.type_of(part.type), instance.attributes, memo.salt, part);
    part.inherited = part.inherited || (is_news && memo.has_backend());
    part.import_id.clear();
    in_state_.emplace(instance.address, instance.attributes);
  }
}

const Value& Module::attributes_in_state(const std::string& address) const {
  static const Value none;
  const auto found = in_state_.find(address);
  return found == in_state_.end() ? none : found->second;
}

void Module::forget(const std::vector<std::string>& addresses) {
  std::vector<std::string> present;
  for (const std::string& address : addresses) {
    if (in_state_.erase(address) != 0) present.push_back(address);
  }
  workspace().forget(present);
  if (!memo.has_backend()) memo.state = workspace().state();
}

void Module::move(const std::map<std::string, std::string>& moves) {
  PartMemos moved;
  for (const auto& [from, to] : moves) moved[to] = std::move(memo.parts.extract(from).mapped());
  memo.parts.merge(moved);
  if (!workspace().state().empty()) workspace().replace_state(with_moves(workspace().state(), moves));
  take_state();
}

void Module::amend(const std::map<std::string, Value>& attributes) {
  const bool differs = std::ranges::any_of(attributes, [&](const auto& entry) {
    const Value& stored = attributes_in_state(entry.first);
    return !stored.is_null() && std::ranges::any_of(entry.second.members(),
                                                    [&](const Member& each) { return stored[each.key] != each.value; });
  });
  if (!differs) return;
  workspace().replace_state(with_attributes(workspace().state(), attributes));
  take_state();
}

Module::Snapshot Module::snapshot() { return {memo, workspace().state(), workspace().has_unpushed_edits(), in_state_}; }

void Module::restore(const Snapshot& snapshot) {
  memo = snapshot.memo;
  in_state_ = snapshot.in_state;
  workspace().replace_state(snapshot.state, snapshot.is_edited);
}

Origin Module::origin_of(const std::string& address) const {
  const PartMemo& part = memo.parts.at(address);
  const Observation observed{
      .presence = Presence::present, .uid = part.first_uid, .matches_intent = part.is_made, .evidence = part.evidence};
  return subject.parts->leeway_of({.address = address, .type = part.type, .observed = observed}).origin;
}

bool Module::refers_to(const Value& attributes, Origin origin) const {
  return std::ranges::any_of(memo.parts, [&](const auto& entry) {
    const PartMemo& part = entry.second;
    const auto holds_id = [&](const Member& attribute) {
      return attribute.key != "id" && holds_text(attribute.value, part.id);
    };
    return part.id.size() > 1 && !exists_only_in_state(part.type) &&
           std::ranges::any_of(attributes.members(), holds_id) && origin_of(entry.first) == origin;
  });
}

bool Module::is_made_by(const PendingCreate& pending, const std::string& type, const Value& attributes) const {
  if (pending.id == id_of(attributes) || exists_only_in_state(type)) return true;
  // A VPC's defaults come with it, and get their markers only afterwards.
  if (type.starts_with("aws_default_")) return refers_to(attributes, Origin::created);
  if (!pending.token.empty()) return tags_in(attributes)[token_tag].str() == pending.token;
  // What hangs on an object that graft made did not exist before it.
  return pending.was_free || refers_to(attributes, Origin::created);
}

PartMemo& Module::recognise(const std::string& address, const std::string& type, const Value& attributes,
                            bool just_made) {
  PartMemo& part = memo.parts[address];
  const std::string uid = uid_of(type, attributes);
  if (part.uid == uid && !just_made) return part;
  PartMemo fresh{.type = type, .provider = part.provider, .id = id_of(attributes), .uid = uid, .first_uid = uid};
  // Such an id tells nothing apart.
  if (fresh.id == "-" || exists_only_in_state(type)) fresh.first_uid += random_hex(8);
  fresh.is_made = just_made || (part.pending && is_made_by(*part.pending, type, attributes));
  if (fresh.is_made) {
    fresh.tags_beneath = part.tags_beneath;
    fresh.pending = part.pending;  // until its twins have been looked for
  }
  return part = std::move(fresh);
}

void Module::check_places() const {
  for (const auto& [address, part] : memo.parts) subject.parts->check_place(address, objects.place_of(part));
}

void Module::declare_entries(Part& part, const Value& planned) {
  part.entries = tag_entries(planned, memo.parts.at(part.address).tags_beneath);
  if (planned["tags"].is_unknown()) part.unknown_entries.emplace_back("tags");
  const std::optional<provider::ResourceType> type = objects.type_of(part.type);
  if (!type) return;
  const hcl::Block* block = block_of(part.address);
  for (const provider::Collection& collection : provider::collections_of(*type)) {
    const std::string& name = collection.name;
    if (!provider::applies_to(collection, planned)) continue;
    provider::DeclaredEntries entries{.unknown = {name}};
    if (block != nullptr && declares(*block, name)) {
      Value fields = collection.document ? collection.document->when : Value();
      Path::parse(name).edit_in(fields) = declared_collection(part.address, collection, planned);
      Diagnostics().attempt({}, [&] { entries = provider::declared_entries(*type, fields, {}); });
    }
    for (const Member& entry : entries.known.members()) part.entries.set(entry.key, entry.value);
    if (!entries.unknown.empty()) part.unknown_entries.push_back(name);
  }
}

Value Module::declared_collection(const std::string& address, const provider::Collection& collection,
                                  const Value& planned) {
  const std::string& name = collection.name;
  const auto hidden = declared_collections.find(address);
  const bool is_hidden = hidden != declared_collections.end() && hidden->second.contains(name);
  Value value = is_hidden ? hidden->second[name] : provider::value_at(name, planned);
  const hcl::Block* block = block_of(address);
  const std::optional<provider::ResourceType> type = objects.type_of(memo.parts.at(address).type);
  if (!collection.document || block == nullptr || !type) return value;
  return without_computed(value, *provider::field_of(*type, collection), *block, name);
}

Part Module::part_at(const std::string& address, const Value& live, const Value& planned) {
  const PartMemo& known = memo.parts.at(address);
  const std::optional<provider::ResourceType> type = objects.type_of(known.type);
  const bool holds_data = type ? type->holds_data() : provider::type_holds_data(known.type);
  Part part{.address = address,
            .type = known.type,
            .place = objects.place_of(known),
            .holds_data = !exists_only_in_state(known.type) && holds_data,
            .is_declared = !planned.is_null(),
            .observed = {.presence = Presence::absent},
            .token = known.tags_beneath[token_tag].str()};
  if (part.is_declared) declare_entries(part, planned);
  if (live.is_null()) return part;
  Observation& observed = part.observed =
      objects.observe(known, live, part.entries, subject.parts->record_at(address),
                      memo.wrote_documents_whole ? &attributes_in_state(address) : nullptr);
  observed.presence = Presence::present;
  observed.uid = known.first_uid;
  observed.label = known.id;
  observed.matches_intent = known.is_made;
  observed.evidence = known.evidence;
  if (part.is_declared) return part;
  part.can_wait = !observed.aliases.empty();
  if (!type) return part;
  observed.links = provider::links_of(*type, live);
  for (const provider::Collection& each : provider::collections_of(*type)) {
    const Lifecycle own{.exclusive = paths_in_part(subject.lifecycle.exclusive, address)};
    if (each.document && each.document->is_whole_object && !own.is_exclusive(each.name)) part.is_only_members = true;
  }
  for (const provider::Field& field : type->root().parts) {
    if (!type->holds_members(field) || provider::is_only_a_document(*type)) continue;
    if (type->collection(field.name) != nullptr) {
      part.is_only_members = true;
    } else if (!provider::is_blank(live[field.name])) {
      part.preview.notes.push_back(
          fmt::format("{}: the delete drops every member of {}, declared or not", address, field.name));
    }
  }
  return part;
}

Leeway Module::leeway_of(const PlannedChange& change) {
  return subject.parts->leeway_of(part_at(change.address, change.before, change.after));
}

}  // namespace graft::terraform
