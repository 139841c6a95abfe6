#pragma once

#include <string>
#include <vector>

#include "backends/provider/naming.h"

namespace graft::provider {

// One way in which a provider may spell an import id.
struct IdForm {
  std::string pattern;  // "{group}:{name}"
  NameParts parts;      // those that it holds, in the order of the key

  std::string id(const NameParts& values) const;
};

// One part alone: each own name, or if there is none, each part.
std::vector<IdForm> bare_forms(const NameParts& key);
// The provider's own forms that the key fills, then the parts joined in each order.
// If the provider `takes_bare` ids, no parent is needed, so only an optional scope is put before the name.
std::vector<IdForm> composed_forms(const NameParts& key, const ProviderEntry& provider, bool takes_bare);

}  // namespace graft::provider
