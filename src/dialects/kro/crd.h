#pragma once

#include <string>

#include "dialects/kro/definition.h"

namespace graft::dialects::kro {

std::string plural_of(const Definition& definition);  // as in the API's paths

// The CustomResourceDefinition of a definition's kind. Its status is a subresource that takes any field.
Value crd_of(const Definition& definition);

}  // namespace graft::dialects::kro
