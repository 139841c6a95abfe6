#pragma once

#include <string>

#include "backends/kubernetes/compare.h"
#include "backends/kubernetes/fields.h"

namespace graft::kubernetes {

// What was declared when the object last matched. managedFields cannot tell that: graft does not write a field that
// has its value already, and loses its claim on one that is edited. It holds names and digests, and no values.
struct Footprint {
  std::string fields;      // as FieldsV1
  std::string neighbours;  // as FieldsV1: the undeclared items of the declared lists
  Value items;             // by a digest of each list or map that is one value, the digests of its declared items

  static Footprint of(const Value& declared, const Value& live, const Type& type);

  bool had_items(const Field& whole) const;
  // Whether writing a value that is one to Kubernetes would drop an item that graft has never declared. One that is a
  // declared item in another state, edited by hand or of an earlier release, does not count.
  bool drops_foreign_items(const Difference& difference) const;

  bool operator==(const Footprint&) const = default;
};

}  // namespace graft::kubernetes
