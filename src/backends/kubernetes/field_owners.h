#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/kubernetes/backend_state.h"
#include "backends/kubernetes/field_manager.h"
#include "backends/kubernetes/fields.h"

namespace graft::kubernetes {

// Another manager's entry in managedFields.
struct Holder {
  Value entry;
  FieldSet fields;
  bool same_stack = false;

  const std::string& name() const { return entry["manager"].str(); }
  Value identity() const;  // as Loan::lender
};

// Who holds which field of one object, from the side of one resource.
class FieldOwners {
 public:
  FieldOwners(const Value& managed_fields, const FieldManager& manager);

  // These two read managedFields as it is, which is quicker than making the sets.
  static bool any_by(const Value& managed_fields, const FieldManager& manager);
  static bool any_outside(const Value& managed_fields, const FieldManager& manager, const Value& declared);

  const FieldSet& ours() const { return ours_; }
  const std::vector<Holder>& others() const { return others_; }
  // Whether another manager wants the field to stay. A list item is held only by those who set the item itself.
  bool is_shared(const Field& field) const;

  // managedFields with our claims on all but the declared fields given up, and handed back to their lenders.
  // Nothing if there are no such claims.
  std::optional<Value> narrowed_to(const Value& declared, const std::vector<Loan>& loans) const;

 private:
  FieldSet ours_;           // under every name and operation
  Value applied_;           // the entry of our applies, under the present name
  bool has_stray_ = false;  // we have another entry too
  std::vector<Holder> others_;
};

}  // namespace graft::kubernetes
