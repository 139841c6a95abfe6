#include "backends/kubernetes/field_owners.h"

#include <algorithm>

namespace graft::kubernetes {
namespace {

bool is_our_apply(const Value& entry, const FieldManager& manager) {
  return entry["manager"].str() == manager.name() && entry["operation"].str() == "Apply";
}

bool all_declared(const Value& owners, const Value& declared) {
  if (declared.is_unknown()) return true;
  return std::all_of(owners.members().begin(), owners.members().end(), [&](const Member& claim) {
    if (claim.key == ".") return true;
    const Value* part = find_step(declared, claim.key);
    return part != nullptr && all_declared(claim.value, *part);
  });
}

Value with_fields(Value entry, const FieldSet& fields) {
  entry.set("fieldsType", "FieldsV1");
  entry.set("fieldsV1", write_fields(fields));
  return entry;
}

void hand_back(std::vector<Holder>& holders, const Loan& loan, const FieldSet& given_up) {
  FieldSet due;
  std::set_intersection(loan.fields.begin(), loan.fields.end(), given_up.begin(), given_up.end(),
                        std::inserter(due, due.end()));
  if (due.empty()) return;
  auto lender = std::find_if(holders.begin(), holders.end(), [&](const Holder& holder) {
    // An applier has one entry, whatever the version that it last used.
    return holder.identity() == loan.lender ||
           (holder.name() == loan.lender["manager"].str() && holder.entry["operation"].str() == "Apply" &&
            loan.lender["operation"].str() == "Apply" && holder.entry["subresource"] == loan.lender["subresource"]);
  });
  if (lender == holders.end()) lender = holders.insert(lender, {loan.lender});
  lender->fields.merge(due);
  lender->entry = with_fields(lender->entry, lender->fields);
}

}  // namespace

Value Holder::identity() const {
  Value identity = entry;
  for (const char* key : {"fieldsType", "fieldsV1", "time"}) identity.erase(key);
  return identity;
}

FieldOwners::FieldOwners(const Value& managed_fields, const FieldManager& manager) {
  for (const Value& entry : managed_fields.items()) {
    FieldSet fields = read_fields(entry["fieldsV1"]);
    const std::string& name = entry["manager"].str();
    if (!manager.is_same_resource(name)) {
      others_.push_back({entry, std::move(fields), manager.is_same_stack(name)});
      continue;
    }
    ours_.merge(fields);
    if (is_our_apply(entry, manager)) {
      applied_ = entry;
    } else {
      has_stray_ = true;
    }
  }
}

bool FieldOwners::any_by(const Value& managed_fields, const FieldManager& manager) {
  return std::any_of(managed_fields.items().begin(), managed_fields.items().end(),
                     [&](const Value& entry) { return manager.is_same_resource(entry["manager"].str()); });
}

bool FieldOwners::any_outside(const Value& managed_fields, const FieldManager& manager, const Value& declared) {
  return std::any_of(managed_fields.items().begin(), managed_fields.items().end(), [&](const Value& entry) {
    return is_our_apply(entry, manager) && !all_declared(entry["fieldsV1"], declared);
  });
}

bool FieldOwners::is_shared(const Field& field) const {
  const bool is_item = !field.back().starts_with("f:");
  return std::any_of(others_.begin(), others_.end(), [&](const Holder& holder) {
    // That name stands for whoever wrote before the server kept track, and wants nothing.
    if (holder.name() == "before-first-apply") return false;
    return is_item ? holder.fields.contains(field) : touches(holder.fields, field);
  });
}

std::optional<Value> FieldOwners::narrowed_to(const Value& declared, const std::vector<Loan>& loans) const {
  FieldSet kept = read_fields(applied_["fieldsV1"]);
  std::erase_if(kept, [&](const Field& field) { return find_field(declared, field) == nullptr; });
  FieldSet given_up;
  std::set_difference(ours_.begin(), ours_.end(), kept.begin(), kept.end(), std::inserter(given_up, given_up.end()));
  if (given_up.empty() && !has_stray_) return std::nullopt;

  std::vector<Holder> holders = others_;
  for (const Loan& loan : loans) hand_back(holders, loan, given_up);
  Value entries = Value::list();
  if (!kept.empty()) entries.push_back(with_fields(applied_, kept));
  for (const Holder& holder : holders) entries.push_back(holder.entry);
  if (entries.size() == 0) entries.push_back(Value::map());  // the server takes an empty list for "no change"
  return entries;
}

}  // namespace graft::kubernetes
