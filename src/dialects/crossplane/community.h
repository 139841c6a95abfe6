#pragma once

#include <string_view>

#include "core/error.h"
#include "dialects/crossplane/kinds.h"

namespace graft::dialects::crossplane {

// `forProvider` or `initProvider` of a manifest for the community provider, as the upbound kind would have it.
Value in_upbound_form(const Kind& kind, const Value& manifest, std::string_view part, Diagnostics& diagnostics);

}  // namespace graft::dialects::crossplane
