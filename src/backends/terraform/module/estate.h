#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/provider/lookup.h"
#include "backends/provider/providers.h"
#include "backends/terraform/module/memo.h"
#include "backends/terraform/module/plan.h"
#include "model/backend.h"

namespace graft::terraform {

bool exists_only_in_state(const std::string& type);  // random_id, terraform_data
bool holds_data(const std::string& type);

// An object that a module would create, and that is there already.
struct Match {
  std::string import_id;
  Value attributes;
  std::string found_by;
};

struct Sought {
  std::optional<Match> match;
  bool can_be_looked_for = true;
  bool key_is_free = false;
};

// The live objects behind a module's parts, reached through graft's own providers and catalog.
class Estate {
 public:
  Estate(provider::Providers& providers, const Subject& subject, const Memo& memo)
      : providers_(providers), subject_(subject), memo_(memo) {}

  // Nothing for a type that graft has no schema of. It contacts no cloud.
  std::optional<provider::ResourceType> type_of(const Part& part) const;
  Value default_tags(const Part& part) const;
  Place place_of(const Part& part) const;  // with no id if its provider has none, or if that is not known yet
  ModulePart identify(const std::string& address, const Part& part, const Value& attributes) const;

  // `block` declares the change. A `given_id` that matches nothing is an error.
  Sought look_for(const PlannedChange& change, const hcl::Block& block, const Part& part,
                  const std::string& given_id) const;
  std::optional<Match> find_recorded(const Part& part) const;  // by its import id, or by what its pending create left
  // The tags to create it with; null for a type that gets none.
  Value markers(const PlannedChange& change, const Part& part, const std::string& token) const;

  // `attributes` are the part's in the state; null if it has an import id.
  void release(const Part& part, const Value& attributes) const;
  void remove(const Part& part) const;
  // Deletes what a retried create made beside the part.
  void remove_twins(const Part& part) const;

 private:
  // It keeps the provider's process running.
  struct Access {
    std::shared_ptr<provider::Cloud> cloud;
    provider::Reader reader;
  };

  Value target_of(const Part& part) const;
  std::optional<Access> connect(const Part& part, const std::string& region) const;
  Access connect_to_recorded(const Part& part) const;
  std::vector<std::string> markers_for(const std::string& address, const provider::ResourceType& type) const;
  void delete_object(const Access& access, const provider::Object& object) const;

  provider::Providers& providers_;
  const Subject& subject_;
  const Memo& memo_;
};

}  // namespace graft::terraform
