#pragma once

// The entries that a stack adds to the catalog, with `spec.catalog` or --catalog.

#include <map>
#include <memory>
#include <string>

#include "backends/provider/type_catalog.h"
#include "clients/plugin/schema.h"
#include "core/error.h"

namespace graft::provider {

// The built-in entry of the type, with each key of `own` in the place of its own. Throws input errors.
std::shared_ptr<const TypeEntry> overlaid_entry(const std::string& type, const Value& own);

// Reports what an entry names that the provider does not have.
void check_own_entry(const std::string& type, const Value& own, const plugin::ProviderSchema& schema,
                     Diagnostics& diagnostics);

class OwnCatalog {
 public:
  OwnCatalog() = default;
  explicit OwnCatalog(Value entries);  // throws input errors

  const Value& written() const { return written_; }
  std::shared_ptr<const TypeEntry> find(const std::string& type) const;  // null if it has none

 private:
  Value written_;
  std::map<std::string, std::shared_ptr<const TypeEntry>> entries_;
};

}  // namespace graft::provider
