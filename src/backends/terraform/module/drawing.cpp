#include "backends/terraform/module/drawing.h"

#include <algorithm>

#include "backends/provider/collections.h"
#include "backends/provider/links.h"
#include "backends/provider/meaning.h"
#include "backends/terraform/state/state.h"
#include "core/text.h"

namespace graft::terraform {
namespace {

using Verb = PlannedChange::Verb;

constexpr const char* name_tag = "tags.Name";

// Making it takes no time, and has no effect outside the state.
bool is_harmless(Module& module, const PlannedChange& change) {
  const hcl::Block* block = module.block_of(change.address);
  const bool is_plain =
      generates_value(change.type) || change.type == "terraform_data" || change.type == "null_resource";
  return change.verb == Verb::create && is_plain && block != nullptr && block->nested("provisioner").empty();
}

// The paths that name a part, or that it cannot change, and that are not known yet.
std::vector<std::string> unknown_names(Module& module, const PlannedChange& change) {
  const bool is_being_adopted = !change.before.is_null() && !module.memo.parts.at(change.address).import_id.empty();
  if (exists_only_in_state(change.type) || (change.verb != Verb::create && !is_being_adopted)) return {};
  std::vector<std::string> paths;
  const Value fields = module.fields_of(change);
  for (const Member& field : fields.members()) {
    const bool is_name = provider::is_own_name(change.type, field.key);
    if (field.value.is_unknown() && (is_name || provider::is_among(field.key, change.immutable)))
      paths.push_back(field.key);
  }
  if (change.verb == Verb::create && provider::value_at(name_tag, fields).is_unknown()) paths.emplace_back(name_tag);
  return paths;
}

std::set<std::string> all_unknown_names(Module& module, const Plan& plan) {
  std::set<std::string> all;
  for (const PlannedChange& change : plan.changes) {
    for (const std::string& path : unknown_names(module, change)) all.insert(change.address + "." + path);
  }
  return all;
}

std::string shape_of(const std::string& type, const std::string& attribute, const std::string& text) {
  if (type == "random_pet") return "[a-z]+(?:[^a-z0-9][a-z]+)*";
  if (type == "random_integer" || attribute == "dec") return R"(\d+)";
  return fmt::format("{}{{{}}}", attribute == "hex" ? "[0-9a-f]" : R"([\w-])", text.size());
}

// A prefix is a part of the result, and is not drawn.
void add_shapes(const PlannedChange& change, const Value& made, std::map<std::string, std::string>& shapes) {
  for (const Member& attribute : made.members()) {
    if (!change.after[attribute.key].is_unknown() || !attribute.value.is_scalar()) continue;
    std::string text = attribute.value.as_text();
    if (text.starts_with(made["prefix"].str())) text.erase(0, made["prefix"].str().size());
    if (!text.empty() && generates_value(change.type)) shapes.emplace(text, shape_of(change.type, attribute.key, text));
  }
}

}  // namespace

TrialDraw::TrialDraw(Module& module, const Overlay& overlay, const Plan& plan)
    : module_(module), awaited_(all_unknown_names(module, plan)) {
  std::vector<std::string> targets;
  for (const PlannedChange& change : plan.changes) {
    if (is_harmless(module, change) && !change.after["keepers"].contains_unknown() &&
        !change.after["input"].contains_unknown() && !change.after["triggers"].contains_unknown() &&
        !change.after["triggers_replace"].contains_unknown()) {
      targets.push_back("-target=" + change.address);
    }
  }
  Workspace& workspace = module.workspace();
  if (targets.empty() || workspace.uses_backend() || awaited_.empty()) return;
  const Module::Snapshot before = module.snapshot();
  Diagnostics().attempt({}, [&] {
    const Plan draws = workspace.plan(overlay, targets);
    // A target brings along what it depends on.
    const auto is_safe = [&](const PlannedChange& each) {
      return each.verb == Verb::none || is_harmless(module, each);
    };
    if (!std::ranges::all_of(draws.changes, is_safe)) return;
    workspace.apply({});
    for (const Instance& made : read_state(workspace.state(), "the module's state").instances) {
      const auto change = std::ranges::find(draws.changes, made.address, &PlannedChange::address);
      if (change != draws.changes.end()) add_shapes(*change, made.attributes, shapes_);
    }
    for (const PlannedChange& change : workspace.plan(overlay).changes) planned_[change.address] = change.after;
  });
  module.restore(before);
}

bool TrialDraw::covers(const Plan& plan) const {
  return std::ranges::includes(awaited_, all_unknown_names(module_, plan));
}

Value TrialDraw::drawn_at(const PlannedChange& change, const std::string& path) const {
  const auto planned = planned_.find(change.address);
  const Value value = planned == planned_.end() ? Value() : provider::value_at(path, planned->second);
  return value.contains_unknown() ? Value() : value;
}

// Empty if nothing in it was drawn, or if too little of it is fixed to tell its like from any other name.
std::string TrialDraw::regex_for(const std::string& name) const {
  constexpr std::size_t least_fixed = 3;
  const std::string plain = lower(name);
  std::string regex;
  std::size_t fixed = 0;
  for (std::size_t at = 0; at < plain.size();) {
    const std::pair<const std::string, std::string>* longest = nullptr;
    for (const auto& shape : shapes_) {
      const bool is_here = plain.compare(at, shape.first.size(), lower(shape.first)) == 0;
      if (is_here && (longest == nullptr || shape.first.size() > longest->first.size())) longest = &shape;
    }
    regex += longest != nullptr ? longest->second : provider::as_regex(name.substr(at, 1));
    fixed += longest != nullptr ? 0 : 1;
    at += longest != nullptr ? longest->first.size() : 1;
  }
  return fixed >= least_fixed && fixed < name.size() ? regex : "";
}

std::optional<provider::NamePattern> TrialDraw::pattern_of(const PlannedChange& change) const {
  for (const std::string& path : unknown_names(module_, change)) {
    const std::string regex = regex_for(drawn_at(change, path).str());
    if (!regex.empty()) return provider::NamePattern{path, regex};
  }
  return std::nullopt;
}

bool TrialDraw::keep_drawn(const Plan& plan) const {
  bool has_kept = false;
  for (const PlannedChange& change : plan.changes) {
    if (change.before.is_null() || change.deposed) continue;
    PartMemo& part = module_.memo.parts.at(change.address);
    for (const std::string& path : unknown_names(module_, change)) {
      const Value drawn = drawn_at(change, path);
      // What comes out as it is needs ignoring only until it has been applied.
      if (!drawn.is_null()) has_kept |= (drawn == change.before[path] ? part.ignored : part.drawn).insert(path).second;
    }
  }
  return has_kept;
}

}  // namespace graft::terraform
