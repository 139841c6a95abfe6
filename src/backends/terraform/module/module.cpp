#include "backends/terraform/module/module.h"

#include <algorithm>

#include "backends/terraform/module/tags.h"
#include "backends/terraform/state/state.h"

namespace graft::terraform {
namespace {

bool holds_text(const Value& value, const std::string& text) {
  if (value.is_list()) {
    return std::any_of(value.items().begin(), value.items().end(),
                       [&](const Value& item) { return item.str() == text; });
  }
  return value.str() == text;
}

}  // namespace

Module::Module(Subject declared, Memo remembered, provider::Providers& providers,
               std::function<std::shared_ptr<Workspace>(const Memo&)> open)
    : subject(std::move(declared)),
      memo(std::move(remembered)),
      estate(providers, subject, memo),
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

std::vector<Difference> Module::differences(const PlannedChange& change) {
  if (change.verb != PlannedChange::Verb::update && change.verb != PlannedChange::Verb::replace) return {};
  return differences_in(change, block_of(change.address), estate.type_of({.type = change.type}));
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
    Part& part = recognise(instance.address, instance.type, instance.attributes, instance.attributes,
                           made.contains(instance.address));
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

bool Module::refers_to(const Value& attributes, Origin origin) const {
  return std::any_of(memo.parts.begin(), memo.parts.end(), [&](const auto& entry) {
    const Part& part = entry.second;
    if (part.origin != origin || part.id.size() <= 1 || exists_only_in_state(part.type)) return false;
    return std::any_of(attributes.members().begin(), attributes.members().end(), [&](const Member& attribute) {
      return attribute.key != "id" && holds_text(attribute.value, part.id);
    });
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

Part& Module::recognise(const std::string& address, const std::string& type, const Value& attributes,
                        const Value& declared, bool just_made) {
  Part& part = memo.parts[address];
  const std::string uid = uid_of(type, attributes);
  if (part.uid == uid && !just_made) return part;
  const bool made = just_made || (part.pending && is_made_by(*part.pending, type, attributes));
  Part fresh{.type = type, .provider = part.provider, .id = id_of(attributes), .uid = uid};
  if (made) {
    fresh.origin = Origin::created;
    fresh.entries = created_tags(declared, memo.salt);
    fresh.tags_beneath = part.tags_beneath;
    // It stays pending until its twins have been looked for.
    if (part.pending && !part.pending->token.empty()) fresh.pending = part.pending;
  }
  return part = std::move(fresh);
}

void Module::check_places() {
  for (const auto& [address, part] : memo.parts) {
    if (part.provider.empty() || places_checked_.contains(part.provider)) continue;
    const Place place = estate.place_of(part);
    if (place.id.empty()) continue;
    places_checked_.insert(part.provider);
    const Value& recorded = memo.places[part.provider];
    if (!recorded.is_null() && recorded["id"].str() != place.id) {
      fail(ErrorKind::terminal,
           fmt::format("the ledger has {} in {}, but its provider now leads to {}", address, recorded["label"].str(),
                       place.label),
           fmt::format("if that is meant, `graft forget --stack {} {}` drops the record and touches nothing else",
                       subject.stack.name, subject.id));
    }
    memo.places.set(part.provider, Value::map({{"id", place.id}, {"label", place.label}}));
  }
}

}  // namespace graft::terraform
