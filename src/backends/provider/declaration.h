#pragma once

#include "backends/provider/reader.h"
#include "model/backend.h"

namespace graft::provider {

inline constexpr std::string_view unseen_hint =
    "name an existing one with find.id; lifecycle adopt: false creates it unseen, which may overwrite one that exists";

// A resource's {fields, find}, typed. Reports what is wrong with it.
Value read_body(const ResourceType& type, const Subject& subject, Diagnostics& diagnostics);

// Fills what Backend::prepare is to set.
void describe_subject(const ResourceType& type, const Value& default_tags, Subject& subject);

// What a resource cannot do without its ledger; empty if nothing.
std::string ledger_need(const ResourceType& type, const Value& fields);

Value options_in(const ResourceType& type, const Value& fields);

// Throws the provider's objections to `config` as input errors. One that exists may be declared in part, so there only
// the objections to declared values count.
enum class Validation { whole, declared_values };
void validate_config(const Reader& reader, const Subject& subject, const Value& config, Validation extent);

}  // namespace graft::provider
