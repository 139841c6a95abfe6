#pragma once

#include "core/value.h"

namespace graft::terraform {

// The tree that an instance's `attributes_flat` stands for: "tags.%" counts a map, and "ingress.#" a list or a set.
// The format has no types, so every scalar is a string.
Value unflatten(const Value& flat);

}  // namespace graft::terraform
