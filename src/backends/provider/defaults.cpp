#include "backends/provider/defaults.h"

#include <algorithm>
#include <optional>
#include <span>

#include "backends/provider/leftovers.h"
#include "backends/provider/meaning.h"
#include "core/text.h"

namespace graft::provider {
namespace {

// What a config holds for a field that it leaves out.
Value omitted(const Field& field) { return field.block && field.is_sequence() ? Value::list() : Value(); }

// Calls `visit` with each place under `value` to which the names lead, in every item of a list on the way.
template <typename Visit>
void for_each_place(const Field& field, const Value& value, const Path& path, std::span<const std::string> names,
                    const Visit& visit) {
  if (names.empty()) return visit(field, value, path);
  if (value.is_list() && field.is_sequence()) {
    for (std::size_t index = 0; index < value.size(); ++index)
      for_each_place(field.element(), value.items()[index], path / index, names, visit);
  } else if (const Field* part = field.part(names.front()); part != nullptr && value.is_map()) {
    for_each_place(*part, value[part->name], path / part->name, names.subspan(1), visit);
  }
}

// A list that is written anyway is written without the field.
UpdateRequest with_field_omitted(UpdateRequest request, const std::string& dropped, const FoundObject& found) {
  const Names names = split(dropped, '.');
  const std::size_t asked = request.differences.size();
  for (Difference& difference : request.differences) {
    if (difference.schema == nullptr || !path_within(dropped, difference.field)) continue;
    const Value wanted = difference.wanted;
    for_each_place(
        *difference.schema, wanted, {}, std::span(names).subspan(split(difference.field, '.').size()),
        [&](const Field& field, const Value&, const Path& path) { path.edit_in(difference.wanted) = omitted(field); });
  }
  for_each_place(
      found.reader.type().root(), found.object.state(), {}, names,
      [&](const Field& field, const Value& live, const Path& path) {
        const auto covers = [&](const Difference& each) { return path_within(path.str(), each.path.str()); };
        if (live == omitted(field) || std::ranges::any_of(std::span(request.differences).first(asked), covers)) return;
        request.differences.push_back({path, dropped, live, omitted(field)});
      });
  return request;
}

bool is_computed_by_cloud(const std::string& dropped, const FoundObject& found) {
  bool is_computed = false;
  for_each_place(found.reader.type().root(), found.object.state(), {}, split(dropped, '.'),
                 [&](const Field& field, const Value&, const Path&) { is_computed = field.computed; });
  return is_computed;
}

// Returns why the field stays, or nothing.
std::string reset_field(const std::string& dropped, const FoundObject& found, UpdateRequest& request) {
  UpdateRequest trial = with_field_omitted(request, dropped, found);
  std::optional<UpdatePlan> plan;
  try {
    plan = plan_update(found.reader, found.object, trial);
  } catch (const Failure& failure) {
    if (failure.error().kind == ErrorKind::transient) throw;
    return "the provider cannot do without it";
  }
  const std::size_t asked = request.differences.size();
  Names own;
  for (const Difference& difference : std::span(trial.differences).subspan(asked)) own.push_back(difference.path.str());
  if (std::ranges::any_of(plan->immutable, [&](const std::string& path) { return is_among(path, own); })) {
    return "it cannot be changed in place";
  }
  if (!plan->side_effects.empty()) return "the provider would also change " + join_some(plan->side_effects, 3);
  trial.differences.resize(asked);
  for (Difference change : plan->changes) {
    if (!is_among(change.path.str(), own)) continue;
    const Value* planned = change.path.find_in(plan->planned.state);
    if (planned != nullptr && planned->is_scalar()) change.wanted = *planned;
    trial.differences.push_back(std::move(change));
  }
  const bool is_unmoved = !own.empty() && trial.differences.size() == asked;
  request = std::move(trial);
  return is_unmoved && is_computed_by_cloud(dropped, found) ? "the provider has no default for it" : "";
}

}  // namespace

void reset_dropped_fields(const Change& change, const FoundObject& found, UpdateRequest& request, BackendState& memo,
                          Names& notes) {
  const BackendState last = BackendState::read(change.subject.record->memo);
  for (const std::string& dropped : dropped_fields(change, found.reader.type(), found.object, last)) {
    if (change.subject.lifecycle.is_initial(dropped)) continue;
    const std::size_t asked = request.differences.size();
    if (const std::string why = reset_field(dropped, found, request); !why.empty()) {
      notes.push_back(fmt::format("{} is no longer declared, and keeps its value: {}", dropped, why));
    } else if (request.differences.size() > asked) {
      memo.declared.push_back(dropped);
    }
  }
}

}  // namespace graft::provider
