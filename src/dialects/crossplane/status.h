#pragma once

// From a provider's state, which may be unknown or hold unknown parts, back to Crossplane's shapes.

#include "dialects/crossplane/kinds.h"

namespace graft::dialects::crossplane {

inline constexpr std::string_view external_name_key = "crossplane.io/external-name";

Value managed_status(const Value& manifest, const Value& observed);  // `observed` is its `atProvider`

// The manifest as a cluster would hold it: with its external name, `status.atProvider` and conditions.
Value with_status(const Kind& kind, Value manifest, const Value& state);

// The keys of a connection Secret, each with its text, or null where the state has none.
Value connection_details(const Kind& kind, const Value& state);

}  // namespace graft::dialects::crossplane
