#pragma once

#include <string>
#include <vector>

#include "backends/kubernetes/appliers.h"
#include "backends/kubernetes/compare.h"
#include "backends/kubernetes/field_owners.h"
#include "model/backend.h"

// Which live fields an update takes away, and why. Nothing here sends a request.
namespace graft::kubernetes {

struct Removal {
  Field field;
  std::string note;           // for the plan
  bool is_contested = false;  // whoever holds the field has not let go of it
  Value successor;            // the item that takes its place in the list, if any
};
using Removals = std::vector<Removal>;

bool is_removed(const Field& field, const Removals& removals);  // by itself, or with what it lies in
void add_removals(Removals& removals, const Removals& more);    // leaves none within another

// An object beside its declaration and its past.
struct Situation {
  const Subject& subject;
  const Value& live;
  const Type& type;
  const FieldOwners& owners;
  const BackendState& state;
  const std::vector<EntryEdit>& edits;  // what the engine has decided on is not decided again

  FieldSet formerly = fields_declared_before();
  FieldSet edited = fields_of_edits();
  FieldSet neighbours = unpacked_fields(state.footprint.neighbours);

  FieldSet fields_declared_before() const;
  FieldSet fields_of_edits() const;
  bool is_edited(const Field& field) const { return touches(edited, field); }
  // It is initial, a break-glass key, or another graft resource's.
  bool is_off_limits(const Field& field) const;
};

// The outermost dropped fields that graft added, and that nobody else has come to want.
Removals dropped_additions(const Situation& situation);

// The outermost fields that were declared and no longer are, which the removals leave in place.
std::vector<Field> dropped_survivors(const Situation& situation, const Removals& removals);
std::string why_it_stays(const Situation& situation, const Field& field);

// The undeclared fields that only the earlier appliers, or graft itself, have set. A tool that sent the whole object
// holds the server's defaults too, so those are among them.
Removals leftovers_of(const Situation& situation, const Appliers& appliers);

}  // namespace graft::kubernetes
