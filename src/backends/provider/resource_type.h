#pragma once

#include <memory>
#include <optional>
#include <string>

#include "backends/provider/type_catalog.h"
#include "clients/plugin/schema.h"

namespace graft::provider {

using plugin::Field;

// All that is known of one type: its provider's schema and the catalog's entries. It is cheap to make and to copy.
// A path that a method takes has no indices: "vpc_config.subnet_ids".
class ResourceType {
 public:
  // Throws an input error if there is none. `own` is a stack's entry for it, if it has one.
  ResourceType(const std::string& name, const plugin::ProviderSchema& schema,
               std::shared_ptr<const TypeEntry> own = {});
  // With no identity and no list call.
  ResourceType(std::string name, const plugin::TypeSchema& schema, std::shared_ptr<const TypeEntry> own = {});

  const std::string& name() const { return name_; }
  const Field& root() const { return schema_->root; }
  std::int64_t schema_version() const { return schema_->version; }
  const Field* identity() const { return identity_ == nullptr ? nullptr : &identity_->root; }
  const Field* list_call() const;                           // its arguments; nullptr if there is none
  const Field* data_source(const std::string& name) const;  // any of its provider's; nullptr if there is none
  bool can_be_listed() const { return list_call() != nullptr; }

  bool catalogued() const { return catalogued_; }
  bool holds_data() const;
  bool returns_existing() const { return is_like_any(name_, provider_->returns_existing); }  // from its create
  bool is_always_new() const { return is_like_any(name_, provider_->always_new); }
  bool holds_members(const Field& field) const;  // of a type that is nothing but a set of others
  const TypeEntry& entry() const { return *entry_; }
  const ProviderEntry& provider() const { return *provider_; }

  const Names& id_patterns() const;  // outside the catalog: its entry's `ids`, else the derived ones

  const std::string& tags() const { return tags_; }  // the field that holds its tags; empty if it has none
  Value tags_in(const Value& state) const;           // all of them, whoever set them
  bool can_be_found_by_tags() const;
  bool finds_tags_by_index() const { return entry_->tagged.empty() || is_index(entry_->tagged); }
  bool is_index(const Search& search) const;  // it may miss an object that exists

  const Collection* collection(std::string_view field) const;
  std::optional<Meaning> meaning_of(std::string_view path) const;
  bool is_create_only(std::string_view path) const;
  bool is_option(std::string_view field) const;  // it steers the provider, and is no property of the object

 private:
  std::string name_;
  const plugin::TypeSchema* schema_;
  const plugin::TypeSchema* identity_ = nullptr;
  const plugin::ProviderSchema* whole_ = nullptr;
  bool catalogued_;
  std::shared_ptr<const TypeEntry> own_;
  const TypeEntry* entry_;
  const ProviderEntry* provider_;
  std::string tags_;
};

}  // namespace graft::provider
