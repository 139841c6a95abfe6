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

// Unlike an apply, any other write claims each map and list that it makes, beside what is in them.
void drop_containers(FieldSet& fields) {
  for (auto field = fields.begin(); field != fields.end();) {
    const auto next = std::next(field);
    const bool is_container = !names_item(*field) && next != fields.end() && lies_within(*next, *field);
    field = is_container ? fields.erase(field) : next;
  }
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

bool Holder::holds(const Field& field) const {
  if (touches(fields, field)) return true;
  // Who applies a Secret's stringData is on record for that, though the server keeps it as data.
  if (field.empty() || field.front() != "f:data" || !entry["fieldsV1"].contains("f:stringData")) return false;
  return field.size() == 1 || entry["fieldsV1"]["f:stringData"].contains(field[1]);
}

Value Holder::identity() const {
  Value identity = entry;
  for (const char* key : {"fieldsType", "fieldsV1", "time"}) identity.erase(key);
  return identity;
}

FieldOwners::FieldOwners(const Value& managed_fields, const FieldManager& manager) : name_(manager.name()) {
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
      stray_ = entry;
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

bool FieldOwners::is_all_declared(const Value& entry, const Value& declared) {
  return all_declared(entry["fieldsV1"], declared);
}

bool FieldOwners::is_shared(const Field& field) const {
  return std::any_of(others_.begin(), others_.end(), [&](const Holder& holder) {
    if (holder.name() == unknown_writer) return false;
    return names_item(field) ? holder.fields.contains(field) : touches(holder.fields, field);
  });
}

bool FieldOwners::is_removed_by_apply(const Field& field) const {
  return stray_.is_null() && (names_item(field) ? ours_.contains(field) : touches(ours_, field)) &&
         std::none_of(others_.begin(), others_.end(), [&](const Holder& holder) { return holder.holds(field); });
}

std::optional<Value> FieldOwners::narrowed_to(const Value& declared, const std::vector<Loan>& loans,
                                              const std::set<std::string>& succeeded) const {
  Value own = applied_.is_null() ? stray_ : applied_;
  FieldSet kept = ours_;
  std::vector<Holder> holders;
  for (const Holder& holder : others_) {
    if (!succeeded.contains(holder.name()) || !holder.entry["subresource"].is_null()) {
      holders.push_back(holder);
      continue;
    }
    kept.insert(holder.fields.begin(), holder.fields.end());
    if (own.is_null()) own = holder.entry;
  }
  std::erase_if(kept, [&](const Field& field) { return find_field(declared, field) == nullptr; });
  FieldSet given_up;
  std::set_difference(ours_.begin(), ours_.end(), kept.begin(), kept.end(), std::inserter(given_up, given_up.end()));
  const bool is_plain = stray_.is_null() && holders.size() == others_.size();
  if (given_up.empty() && is_plain) return std::nullopt;
  if (!is_plain) drop_containers(kept);

  for (const Loan& loan : loans) {
    if (!succeeded.contains(loan.lender["manager"].str())) hand_back(holders, loan, given_up);
  }
  Value entries = Value::list();
  if (!kept.empty()) {
    own.set("manager", name_);
    own.set("operation", "Apply");
    own.set("apiVersion", declared["apiVersion"]);
    entries.push_back(with_fields(own, kept));
  }
  for (const Holder& holder : holders) entries.push_back(holder.entry);
  if (entries.size() == 0) entries.push_back(Value::map());  // the server takes an empty list for "no change"
  return entries;
}

}  // namespace graft::kubernetes
