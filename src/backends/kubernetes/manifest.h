#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backends/kubernetes/address.h"
#include "backends/kubernetes/fields.h"
#include "core/error.h"
#include "core/value.h"

// The parts of a manifest that graft treats specially, whatever the schema says.
namespace graft::kubernetes {

// Checks apiVersion, kind and metadata.name. Returns false if they are wrong; unknown ones pass.
bool check_identity(const Value& manifest, Diagnostics& diagnostics);
// As far as it is declared and known; the other parts are empty.
Address declared_address(const Value& manifest);

// Without what the server sets, and without the lifecycle annotations.
Value without_server_fields(Value manifest);
// Makes the entries strings, folds a Secret's stringData into its data, and refuses secrets anywhere else.
void normalise_entries(Value& manifest, const Address& address, Diagnostics& diagnostics);
void mark_secrets(Value& object, const Address& address);

bool is_entry_map(const Field& field, const Address& address);
Value entries_of(const Value& object, const Address& address);  // from path to value
// The paths of the labels and annotations that the cluster or kubectl keeps, and no manifest can declare.
std::vector<std::string> reserved_entries(const Value& object);
std::vector<std::string> unknown_entry_maps(const Value& manifest, const Address& address);
Value without_entries(Value manifest, const Address& address);
Value without_identity(Value manifest);

}  // namespace graft::kubernetes
