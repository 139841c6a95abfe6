#pragma once

// What a Terraform state adds to the live object: which entries are Terraform's, its options, and its secrets.

#include <string>

#include "backends/provider/reader.h"
#include "core/secrets.h"
#include "generate/hints.h"

namespace graft::generate {

// The object's declarable state, with only the tags and entries that `recorded` has too, and with its options. What
// `recorded` marks as secret is marked, as is any text that holds one of the `passwords`.
Value as_recorded(const provider::ResourceType& type, const provider::Object& object, const Value& recorded,
                  const Scrubber& passwords);

// The declared fields that have another value in the state.
Names drifted_fields(const provider::ResourceType& type, const Value& fields, const Value& recorded);

// An address without its instance keys, as a `removed` block takes it: module.net.aws_subnet.zone.
std::string configuration_address(std::string_view address);

}  // namespace graft::generate
