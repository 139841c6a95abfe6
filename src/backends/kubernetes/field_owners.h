#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "backends/kubernetes/backend_state.h"
#include "backends/kubernetes/field_manager.h"
#include "backends/kubernetes/fields.h"

namespace graft::kubernetes {

// This name stands for whoever wrote before the server kept track, and wants nothing.
inline constexpr std::string_view unknown_writer = "before-first-apply";

// Another manager's entry in managedFields.
struct Holder {
  Value entry;
  FieldSet fields;
  bool same_stack = false;

  const std::string& name() const { return entry["manager"].str(); }
  bool holds(const Field& field) const;  // or a part of it
  Value identity() const;                // as Loan::lender
};

// Who holds which field of one object, from the side of one resource.
class FieldOwners {
 public:
  FieldOwners(const Value& managed_fields, const FieldManager& manager);

  // These two read managedFields as it is, which is quicker than making the sets.
  static bool any_by(const Value& managed_fields, const FieldManager& manager);
  static bool any_outside(const Value& managed_fields, const FieldManager& manager, const Value& declared);
  static bool is_all_declared(const Value& entry, const Value& declared);

  const FieldSet& ours() const { return ours_; }
  const std::vector<Holder>& others() const { return others_; }
  // Whether another manager wants the field to stay. A list item is held only by those who set the item itself.
  bool is_shared(const Field& field) const;
  bool is_removed_by_apply(const Field& field) const;  // if ours leaves it out

  // managedFields with one entry of ours, an apply of the declared fields that we or the `succeeded` managers hold.
  // Our other claims are given up, and handed back to their lenders. Nothing if it is so already.
  std::optional<Value> narrowed_to(const Value& declared, const std::vector<Loan>& loans,
                                   const std::set<std::string>& succeeded) const;

 private:
  std::string name_;
  FieldSet ours_;  // under every name and operation
  Value applied_;  // the entry of our applies, under the present name
  Value stray_;    // another entry of ours, if there is one
  std::vector<Holder> others_;
};

}  // namespace graft::kubernetes
