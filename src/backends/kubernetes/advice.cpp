#include "backends/kubernetes/advice.h"

#include <algorithm>
#include <utility>

#include "backends/kubernetes/manifest.h"
#include "backends/kubernetes/merge.h"
#include "backends/kubernetes/trial.h"
#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/secrets.h"

namespace graft::kubernetes {
namespace {

// The server adds no item and hardly an entry, and an apply holds nothing but what it sent.
bool is_surely_no_default(const Field& field, const Task& task, const Situation& situation) {
  if (names_item(field)) return true;
  if (is_entry_map({field.begin(), field.end() - 1}, task.address))
    return field.back() != "f:kubernetes.io/metadata.name";
  return std::ranges::any_of(situation.owners.others(), [&](const Holder& holder) {
    return holder.entry["operation"].str() == "Apply" && holder.holds(field);
  });
}

std::string text_of_default(const Field& field, const Task& task, const Value& live) {
  std::string text = task.address.kind;
  for (const std::string& step : field) text += step.starts_with("f:") ? step : "[]";
  return text + to_json(*find_field(live, field));
}

bool any_stays_away(const Task& task, const Value& live, const Removals& leftovers) {
  const auto is_known = [&](const Removal& each) {
    return task.kinds.is_default(text_of_default(each.field, task, live));
  };
  if (std::ranges::all_of(leftovers, is_known)) return false;
  Value bare = live;
  for (const Removal& leftover : leftovers) erase_field(bare, leftover.field);
  const Trial trial = try_draft(task, {.patch = merge_patch_between(live, bare)});
  if (trial.refusal) return trial.refusal->code() == 422;
  bool any = false;
  for (const Removal& leftover : leftovers) {
    const Value* after = find_field(trial.result, leftover.field);
    if (after != nullptr && *after == *find_field(live, leftover.field)) {
      task.kinds.learn_default(text_of_default(leftover.field, task, live));
    } else {
      any = true;
    }
  }
  return any;
}

}  // namespace

std::string digest_of_leftovers(const Removals& leftovers, const Value& live, bool takes_over) {
  constexpr std::size_t digits = 16;
  if (leftovers.empty()) return {};
  Value all = Value::list({takes_over});
  for (const Removal& leftover : leftovers)
    all.push_back(Value::list({Value::strings(leftover.field), masked(*find_field(live, leftover.field))}));
  return sha256_hex(to_json(all)).substr(0, digits);
}

Removals without_marks(Removals leftovers) {
  std::erase_if(leftovers, [](const Removal& leftover) { return is_mark_of_tool(leftover.field); });
  return leftovers;
}

bool any_is_stale(const Task& task, const Situation& situation, const Removals& leftovers, BackendState& state) {
  const auto is_sure = [&](const Removal& each) { return is_surely_no_default(each.field, task, situation); };
  if (leftovers.empty() || std::ranges::any_of(leftovers, is_sure)) {
    state.leftovers.clear();
    return state.has_stale_leftovers = !leftovers.empty();
  }
  const std::string digest = digest_of_leftovers(leftovers, situation.live, false);
  if (std::exchange(state.leftovers, digest) != digest)
    state.has_stale_leftovers = any_stays_away(task, situation.live, leftovers);
  return state.has_stale_leftovers;
}

Error takeover_advice() {
  return {.message = "fields that an earlier tool applied are not declared, and stay",
          .hint = "if graft succeeds that tool, --lifecycle takeover=true removes them; a plan with it shows each"};
}

}  // namespace graft::kubernetes
