#include "backends/terraform/module/witnessed.h"

#include "backends/provider/meaning.h"
#include "backends/provider/witnesses.h"

namespace graft::terraform {
namespace {

std::set<std::string> shown_by_hash(Module& module, const PlannedChange& change) {
  using Form = provider::Witness::Form;
  const std::optional<provider::ResourceType> type = module.objects.type_of(change.type);
  if (!type) return {};
  std::set<std::string> attributes;
  bool is_shown = false;
  for (const provider::Witness& rule : type->entry().witnesses) {
    Value declared = change.after[rule.field];
    if (rule.form == Form::part || provider::is_blank(declared) || !provider::is_blank(change.before[rule.field]))
      continue;
    attributes.insert(rule.field);
    if (declared.contains_unknown()) continue;
    if (rule.form == Form::file_md5 || rule.form == Form::file_sha256)
      declared = (module.workspace().root() / declared.str()).string();
    provider::Object object{.instance = {change.before}};
    object.instance.state.erase(rule.field);
    provider::heed_witnesses(*type, Value::map({{rule.field, declared}}), object);
    if (object.state()[rule.field] != declared) return {};
    is_shown = true;
  }
  return is_shown ? attributes : std::set<std::string>();
}

}  // namespace

std::set<std::string> witnessed_attributes(Module& module, const PlannedChange& change) {
  std::set<std::string> attributes = shown_by_hash(module, change);
  if (module.memo.parts.at(change.address).import_id.empty()) return attributes;
  for (const Member& planned : change.after.members()) {
    const std::string& arn = planned.value.str();
    const std::string& live = change.before[planned.key].str();
    if (arn.starts_with("arn:") && !live.empty() && arn.ends_with("/" + live)) attributes.insert(planned.key);
  }
  return attributes;
}

}  // namespace graft::terraform
