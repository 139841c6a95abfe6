#include "backends/kubernetes/appliers.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace graft::kubernetes {
namespace {

bool is_known_tool(std::string_view manager) {
  constexpr std::array<std::string_view, 10> tools{"kubectl",
                                                   "kubectl-client-side-apply",
                                                   "kubectl-create",
                                                   "kubectl-last-applied",
                                                   "kubectl-replace",
                                                   "helm",
                                                   "argocd-controller",
                                                   "argocd-application-controller",
                                                   "kustomize-controller",
                                                   "helm-controller"};
  return std::find(tools.begin(), tools.end(), manager) != tools.end();
}

// Helm and kubectl write under the name of whatever program they are built into.
bool holds_signature(const Value& entry) {
  const Value& annotations = entry["fieldsV1"]["f:metadata"]["f:annotations"];
  return annotations.contains("f:meta.helm.sh/release-name") ||
         annotations.contains("f:kubectl.kubernetes.io/last-applied-configuration");
}

// The declared values that the object has, less those that only name it and those that are left for others to fill.
FieldSet declared_leaves(const Value& declared, const Value& live, const Type& type) {
  FieldSet all;
  add_fields(all, {}, declared, type);
  for (const char* path : {"apiVersion", "kind", "metadata.name", "metadata.namespace"}) all.erase(field_at(path));
  FieldSet leaves;
  for (auto field = all.begin(); field != all.end(); ++field) {
    const auto next = std::next(field);
    if ((next != all.end() && lies_within(*next, *field)) || *field == Field{"f:metadata"}) continue;
    const Value* value = find_field(declared, *field);
    if (value != nullptr && *value != Value::list() && find_field(live, *field) != nullptr) leaves.insert(*field);
  }
  return leaves;
}

}  // namespace

bool is_hand_edit(const std::string& manager) { return manager.starts_with("kubectl-") && !is_known_tool(manager); }

bool may_be_applier(const Value& entry) {
  const std::string& name = entry["manager"].str();
  if (!entry["subresource"].is_null() || FieldManager::stack_of(name) || is_hand_edit(name) || name == unknown_writer) {
    return false;
  }
  return is_known_tool(name) || entry["operation"].str() == "Apply" || holds_signature(entry);
}

Appliers appliers_among(const FieldOwners& owners, const Value& declared, const Value& live, const Type& type,
                        const std::vector<Loan>& loans, bool is_heir) {
  Appliers appliers;
  std::vector<const Holder*> strangers;
  for (const Holder& holder : owners.others()) {
    if (!may_be_applier(holder.entry)) continue;
    if (is_known_tool(holder.name()) || holds_signature(holder.entry)) {
      appliers.insert(holder.name());
    } else {
      strangers.push_back(&holder);
    }
  }
  if (strangers.empty()) return appliers;

  FieldSet leaves = declared_leaves(declared, live, type);
  const auto has_set = [&](const Holder& holder, const Field& field) {
    return holder.holds(field) || std::any_of(loans.begin(), loans.end(), [&](const Loan& loan) {
             return loan.lender["manager"].str() == holder.name() && touches(loan.fields, field);
           });
  };
  std::erase_if(leaves, [&](const Field& field) {
    const auto has_set_it = [&](const Holder& holder) { return has_set(holder, field); };
    const auto has_lent_it = [&](const Loan& loan) { return touches(loan.fields, field); };
    return !is_heir && std::ranges::none_of(owners.others(), has_set_it) && std::ranges::none_of(loans, has_lent_it);
  });
  for (const Holder* holder : strangers) {
    const auto held = std::ranges::count_if(leaves, [&](const Field& field) { return has_set(*holder, field); });
    if (2 * static_cast<std::size_t>(held) > leaves.size()) appliers.insert(holder->name());
  }
  return appliers;
}

bool is_applier(const Holder& holder, const Appliers& appliers) {
  return holder.entry["subresource"].is_null() && appliers.contains(holder.name());
}

bool is_mark_of_tool(const Field& field) {
  constexpr std::array<std::string_view, 7> marks{"f:kubectl.kubernetes.io/",       "f:meta.helm.sh/",
                                                  "f:app.kubernetes.io/managed-by", "f:app.kubernetes.io/instance",
                                                  "f:argocd.argoproj.io/",          "f:kustomize.toolkit.fluxcd.io/",
                                                  "f:helm.toolkit.fluxcd.io/"};
  return field.size() == 3 && field.front() == "f:metadata" &&
         std::any_of(marks.begin(), marks.end(), [&](std::string_view mark) { return field.back().starts_with(mark); });
}

}  // namespace graft::kubernetes
