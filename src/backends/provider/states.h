#pragma once

// The values that a provider's plan takes, made from one another.

#include "clients/plugin/field.h"

namespace graft::provider {

// The config that would describe `state` as it is: all that can be set, and nothing else.
Value mirror_of(const plugin::Field& field, const Value& state);

// The config, with the computed fields that it leaves out taken from `prior`, and with no write-only field.
Value proposed_state(const plugin::Field& field, const Value& prior, const Value& config);

// `prior` without the computed values that a provider would hand on to whichever item of `config` has their position.
Value without_inherited(const plugin::Field& field, const Value& prior, const Value& config);

Value without_unknowns(const Value& value);

// `state` without the secrets that a person supplies. Those that the provider generates stay.
Value without_given_secrets(const plugin::Field& field, const Value& state);

}  // namespace graft::provider
