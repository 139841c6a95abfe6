#pragma once

#include <memory>

#include "controller/kinds/kind.h"
#include "dialects/kro/definition.h"

namespace graft::controller {

// On the CRD of a definition's kind: the definition's name. It settles which of two with one kind counts.
inline constexpr const char* definition_annotation = "graft.dev/definition";

inline const kube::ApiResource crd_resource{"apiextensions.k8s.io/v1", "CustomResourceDefinition",
                                            "customresourcedefinitions"};

// The kind that a kro definition defines. It needs only the definition's names, and reads the rest for each instance,
// so instances can be torn down while their definition has a fault.
std::shared_ptr<const Kind> kro_instance_kind(const dialects::kro::Definition& names);

}  // namespace graft::controller
