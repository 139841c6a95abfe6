#include "backends/provider/resource_type.h"

#include <algorithm>

#include "backends/provider/derived.h"
#include "backends/provider/proof.h"
#include "core/path.h"
#include "model/backend.h"

namespace graft::provider {
namespace {

using Section = plugin::ProviderSchema::Section;

}  // namespace

ResourceType::ResourceType(const std::string& name, const plugin::ProviderSchema& schema,
                           std::shared_ptr<const TypeEntry> own)
    : ResourceType(name, schema.get(Section::resource, name), std::move(own)) {
  identity_ = schema.find(Section::identity, name);
  whole_ = &schema;
}

ResourceType::ResourceType(std::string name, const plugin::TypeSchema& schema, std::shared_ptr<const TypeEntry> own)
    : name_(std::move(name)),
      schema_(&schema),
      catalogued_(is_catalogued(name_)),
      own_(std::move(own)),
      entry_(own_ ? own_.get() : &type_entry(name_)),
      provider_(&provider_entry(provider_of(name_))) {
  const Field* tags = root().part(entry_->tags.empty() ? provider_->tags : entry_->tags);
  if (tags != nullptr && tags->kind == Field::Kind::map && tags->settable()) tags_ = tags->name;
}

bool ResourceType::holds_data() const {
  if (catalogued_ || entry_->written.contains("holds_data")) return entry_->holds_data;
  const auto guards_data = [](const Field& field) { return is_like_any(field.name, any_provider_entry().data_fields); };
  return type_holds_data(name_) || std::ranges::any_of(root().parts, guards_data);
}

const Names& ResourceType::id_patterns() const {
  return catalogued_ || entry_->written.contains("ids") ? entry_->ids : derived_ids(name_);
}

const Field* ResourceType::list_call() const {
  const plugin::TypeSchema* call = whole_ == nullptr ? nullptr : whole_->find(Section::list, name_);
  return call == nullptr ? nullptr : &call->root;
}

const Field* ResourceType::data_source(const std::string& name) const {
  if (is_like_any(name, provider_->acting_data_sources)) return nullptr;
  const plugin::TypeSchema* source = whole_ == nullptr ? nullptr : whole_->find(Section::data_source, name);
  return source == nullptr ? nullptr : &source->root;
}

bool ResourceType::holds_members(const Field& field) const {
  return field.settable() &&
         (is_among(field.name, entry_->members) || (field.is_sequence() && is_among("*", entry_->members)));
}

Value ResourceType::tags_in(const Value& state) const {
  Value all = Value::map();
  if (tags_.empty()) return all;
  Names fields = provider_->all_tags;
  fields.push_back(tags_);
  for (const std::string& field : fields) {
    if (!state[field].is_map()) continue;
    for (const Member& tag : state[field].members()) all.set(tag.key, tag.value.is_null() ? "" : tag.value);
  }
  return all;
}

bool ResourceType::can_be_found_by_tags() const {
  if (tags_.empty()) return false;
  if (!entry_->tagged.empty()) return true;
  return entry_->in_tagging_api && !provider_->arns_by_tags.empty() && root().part("arn") != nullptr;
}

bool ResourceType::is_index(const Search& search) const {
  const std::string tagging_api = provider_->arns_by_tags.empty() ? "" : provider_->arns_by_tags.front().data;
  return std::ranges::any_of(
      search, [&](const Step& step) { return !step.list.empty() || (!step.data.empty() && step.data == tagging_api); });
}

const Collection* ResourceType::collection(std::string_view field) const {
  const std::vector<Collection>& all = entry_->collections;
  const auto found = std::find_if(all.begin(), all.end(), [&](const Collection& each) { return each.name == field; });
  return found == all.end() ? nullptr : &*found;
}

std::optional<Meaning> ResourceType::meaning_of(std::string_view path) const {
  if (const auto own = entry_->meanings.find(path); own != entry_->meanings.end()) return own->second;
  const auto common = provider_->meanings.find(path.substr(path.rfind('.') + 1));
  return common == provider_->meanings.end() ? std::nullopt : std::optional(common->second);
}

bool ResourceType::is_create_only(std::string_view path) const {
  const auto holds = [&](const std::string& field) { return path_within(path, field); };
  return is_among(path, provider_->create_only) ||
         std::any_of(entry_->create_only.begin(), entry_->create_only.end(), holds);
}

bool ResourceType::is_option(std::string_view field) const {
  return field == "timeouts" || is_among(field, entry_->options) || is_among(field, provider_->options);
}

}  // namespace graft::provider
