#include "backends/provider/reverts.h"

#include <algorithm>

#include "backends/provider/meaning.h"
#include "backends/provider/states.h"
#include "backends/provider/update.h"

namespace graft::provider {
namespace {

Difference difference_for(const EntryEdit& revert, const ResourceType& type) {
  Difference difference{Path::parse(revert.path), "", revert.before.value_or(Value()), revert.after.value_or(Value())};
  const Field* field = &type.root();
  for (const Path::Step& step : difference.path.steps()) {
    const bool is_key = field->kind == Field::Kind::map;
    field = is_key ? &field->element() : field->part(std::get<std::string>(step));
    if (field == nullptr) return difference;
    if (!is_key) difference.field = field_path(difference.field, *field);
  }
  difference.schema = field;
  difference.wanted = mirror_of(*field, difference.wanted);
  return difference;
}

}  // namespace

void add_reverts(const Change& change, const ResourceType& type, std::vector<Difference>& differences) {
  for (const EntryEdit& revert : change.reverts) {
    std::erase_if(differences, [&](const Difference& turn) { return path_within(turn.path.str(), revert.path); });
    differences.push_back(difference_for(revert, type));
  }
}

Names unrevertible(const Change& change, const ResourceType& type, const UpdatePlan* plan) {
  Names paths;
  for (const EntryEdit& revert : change.reverts) {
    const auto is_it = [&](const Difference& planned) { return planned.path.str() == revert.path; };
    const bool is_planned =
        plan != nullptr && std::ranges::any_of(plan->changes, is_it) && !is_among(revert.path, plan->immutable);
    if (!is_planned || type.meaning_of(difference_for(revert, type).field) == Meaning::version)
      paths.push_back(revert.path);
  }
  return paths;
}

Preview preview_possible_reverts(Change& change, Names& left) {
  Preview preview = preview_update(change);
  left = preview.immutable;
  const auto is_left = [&](const EntryEdit& revert) { return is_among(revert.path, left); };
  return std::erase_if(change.reverts, is_left) == 0 ? preview : preview_update(change);
}

Written write_update_and_reverts(const Change& change, const Preview& preview) {
  Written written = write_update(change, preview);
  if (change.reverts.size() < 2 || written.observed.presence != Presence::present) return written;
  Change again{.operation = Operation::release,
               .subject = change.subject,
               .observed = written.observed,
               .token = change.token,
               .salt = change.salt,
               .stays = change.stays};
  for (const EntryEdit& revert : change.reverts) {
    const Value* live = Path::parse(revert.path).find_in(written.observed.value);
    if (revert.after && (live == nullptr || *live != *revert.after))
      again.reverts.push_back({revert.path, live == nullptr ? Value() : *live, revert.after});
  }
  if (again.reverts.empty()) return written;
  Names met_after_all;
  const Preview second = preview_possible_reverts(again, met_after_all);
  return again.reverts.empty() ? written : write_update(again, second);
}

}  // namespace graft::provider
