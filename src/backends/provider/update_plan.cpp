#include "backends/provider/update_plan.h"

#include <algorithm>

#include "backends/provider/meaning.h"
#include "backends/provider/states.h"

namespace graft::provider {
namespace {

bool overlap(const std::string& left, const std::string& right) {
  return path_within(left, right) || path_within(right, left);
}

bool overlaps_any(const std::string& path, const Names& others) {
  return std::any_of(others.begin(), others.end(), [&](const std::string& other) { return overlap(path, other); });
}

Names texts_of(const std::vector<Path>& paths) {
  Names texts;
  for (const Path& path : paths) texts.push_back(path.str());
  return texts;
}

enum class Mirror { whole, without_computed };

class UpdatePlanner {
 public:
  UpdatePlanner(const Reader& reader, const Object& object, const UpdateRequest& request, Mirror extent)
      : reader_(reader),
        type_(reader.type()),
        request_(request),
        extent_(extent),
        edited_(edit_entries(type_, object, request.edits, request.declared, request.originals)) {
    plan_.prior = object.instance;
    Value& prior = plan_.prior.state;
    for (const Member& option : request.options.members()) prior.set(option.key, option.value);
    for (const Difference& hidden : request.hidden) {
      if (!hidden.write_only) hidden.path.edit_in(prior) = hidden.wanted;
    }
    for (const Member& field : edited_.before.members()) {
      const Path path = Path::parse(field.key);
      if (path.steps().size() == 1 || path.find_in(prior) != nullptr) path.edit_in(prior) = field.value;
    }
    // The provider is to take every live tag for one of its own, and keep it.
    if (object.tags.size() != 0) prior.set(type_.tags(), object.tags);
    for (const std::string& field : type_.provider().all_tags) {
      if (object.tags.size() != 0 && type_.root().part(field) != nullptr) prior.set(field, object.tags);
    }
    for (const Difference& difference : request.differences) requested_.push_back(difference.path.str());
    for (const Member& field : edited_.after.members()) requested_.push_back(field.key);
  }

  UpdatePlan run() {
    // A default that the read left null would otherwise be written along with the change.
    adopt_defaults(plan_.prior.state, ask(mirror()).planned.state, "");
    plan_.config = mirror();
    for (const Difference& difference : request_.differences) {
      difference.path.edit_in(plan_.config) = difference.wanted;
      if (difference.schema != nullptr && difference.live.is_list()) {
        Value& before = difference.path.edit_in(plan_.prior.state);
        before = without_inherited(*difference.schema, before, difference.wanted);
      }
      clear_alternatives(difference.path);
      if (difference.unreadable) pair_with_version(difference);
    }
    for (const Member& field : edited_.after.members()) lay_edited(field.key, field.value);
    plugin::Plan answer = ask(plan_.config);
    plan_.planned = std::move(answer.planned);
    judge(texts_of(answer.replace));
    return std::move(plan_);
  }

 private:
  void lay_edited(const std::string& name, const Value& value) {
    const Path path = Path::parse(name);
    path.edit_in(plan_.config) = value;
    const Field* field = type_.root().part(name);
    if (field != nullptr && field->kind == Field::Kind::list && field->element().kind == Field::Kind::object) {
      plan_.prior.state.set(name, without_inherited(*field, plan_.prior.state[name], value));
    }
    // Values that are shared take the place of a record's alias as any others would.
    if (path.find_in(request_.declared) != nullptr && is_blank(edited_.before[name])) clear_alternatives(path);
  }

  Value mirror() const {
    Value config = mirror_of(type_.root(), plan_.prior.state);
    for (const std::string& field : type_.provider().all_tags) config.erase(field);
    for (const Field& field : type_.root().parts) {
      // A computed list that is left out stays as it is, where an empty one may ask for a default.
      const bool is_spared = extent_ == Mirror::without_computed && !request_.declared.contains(field.name);
      if (field.computed && (is_spared || config[field.name] == Value::list())) config.erase(field.name);
    }
    return config;
  }

  plugin::Plan ask(const Value& config) const {
    const Value proposed = proposed_state(type_.root(), plan_.prior.state, config);
    return reader_.cloud().client().plan(type_.name(), plan_.prior, proposed, config);
  }

  void adopt_defaults(Value& prior, const Value& planned, const std::string& path) const {
    if (is_among(path, requested_)) return;
    if (prior.is_null() && !planned.contains_unknown()) {
      prior = planned;
    } else if (prior.is_map() && planned.is_map()) {
      for (Member& member : prior.edit_members()) {
        adopt_defaults(member.value, planned[member.key], child_path(path, member.key));
      }
    } else if (prior.is_list() && planned.is_list() && prior.size() == planned.size()) {
      for (std::size_t index = 0; index < prior.size(); ++index) {
        adopt_defaults(prior.edit_items()[index], planned.items()[index], child_path(path, index));
      }
    }
  }

  // A declared field puts an end to those that exclude it, as a listener's redirect does to its target group.
  void clear_alternatives(const Path& changed) {
    Path parent;
    std::string prefix;
    for (const Path::Step& step : changed.steps()) {
      if (const auto* name = std::get_if<std::string>(&step)) {
        for (const Names& group : type_.entry().one_of) {
          if (is_among(prefix + *name, group)) clear_undeclared(changed, parent, prefix, group);
        }
        prefix += *name + ".";
      }
      parent = std::visit([&](const auto& next) { return parent / next; }, step);
    }
  }

  void clear_undeclared(const Path& changed, const Path& parent, const std::string& prefix, const Names& group) {
    for (const std::string& field : group) {
      const Path path = parent / field.substr(prefix.size());
      const auto is_asked_for = [&](const Difference& each) { return path_within(each.path.str(), path.str()); };
      if (path.find_in(request_.declared) != nullptr || std::ranges::any_of(request_.differences, is_asked_for))
        continue;
      if (const Value* old = path.find_in(plan_.config); old != nullptr && !is_blank(*old)) {
        plan_.ended.edit(changed.str()).set(path.str(), *old);
      }
      path.erase_in(plan_.config);
      requested_.push_back(path.str());
    }
  }

  // A provider sends a write-only value when the field beside it, its version, has moved.
  void pair_with_version(const Difference& difference) {
    const std::string path = difference.path.str();
    for (const Difference& hidden : request_.hidden) {
      if (hidden.write_only && hidden.path.str() + "_version" == path)
        hidden.path.edit_in(plan_.config) = hidden.wanted;
    }
    if (!difference.write_only || !path.ends_with("_wo")) return;
    const Path version = Path::parse(path + "_version");
    if (version.find_in(plan_.prior.state) == nullptr) return;
    version.edit_in(plan_.prior.state) = Value();
    if (Value& declared = version.edit_in(plan_.config); is_blank(declared)) declared = 1;
    requested_.push_back(version.str());
  }

  bool is_planned(const Difference& difference, const Names& changed) const {
    if (difference.write_only || difference.wanted.contains_unknown()) return true;
    const Value* planned = difference.path.find_in(plan_.planned.state);
    const bool adds_blank_key = planned != nullptr && difference.live.is_null() && *planned == Value("");
    return adds_blank_key || overlaps_any(difference.path.str(), changed) ||
           (planned != nullptr && planned->is_unknown());
  }

  void judge(const Names& replace) {
    const Names changed = texts_of(planned_changes(type_, plan_.prior.state, plan_.planned.state));
    for (const Difference& difference : request_.differences) {
      if (!is_planned(difference, changed)) continue;
      plan_.changes.push_back(difference);
      if (overlaps_any(difference.path.str(), replace)) plan_.immutable.push_back(difference.path.str());
    }
    for (const Member& field : edited_.after.members()) {
      if (overlaps_any(field.key, replace)) plan_.immutable.push_back(field.key);
    }
    if (!plan_.immutable.empty()) return;  // the rest of the plan describes a new object

    for (const std::string& path : changed) {
      if (overlaps_any(path, requested_) || overlaps_any(path, type_.provider().all_tags)) continue;
      plan_.side_effects.push_back(path);
    }
    for (const std::string& path : replace) {
      if (path != "id" && !is_among(path, plan_.side_effects)) plan_.side_effects.push_back(path);
    }
  }

  const Reader& reader_;
  const ResourceType& type_;
  const UpdateRequest& request_;
  Mirror extent_;
  EditedFields edited_;
  Names requested_;
  UpdatePlan plan_;
};

}  // namespace

UpdatePlan plan_update(const Reader& reader, const Object& object, const UpdateRequest& request) {
  try {
    return UpdatePlanner(reader, object, request, Mirror::whole).run();
  } catch (const Failure& failure) {
    if (failure.error().kind != ErrorKind::terminal) throw;
  }
  // A provider may refuse a config with a value that it computed itself, such as a public NAT gateway's address count.
  return UpdatePlanner(reader, object, request, Mirror::without_computed).run();
}

}  // namespace graft::provider
