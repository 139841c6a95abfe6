#include "backends/kubernetes/revert.h"

#include <algorithm>

#include "backends/kubernetes/merge.h"
#include "backends/kubernetes/refusals.h"
#include "core/path.h"

namespace graft::kubernetes {
namespace {

// A patch, since an apply would remove whatever else graft has set.
kube::Call reverting_call(const Task& task, bool dry_run) {
  const Change& change = task.change;
  Value body;
  for (const std::vector<EntryEdit>& edits : {change.reverts, change.stays ? change.edits : std::vector<EntryEdit>()}) {
    for (const EntryEdit& edit : edits) {
      Path::parse(edit.path).edit_in(body) =
          merge_patch_between(edit.before.value_or(Value()), edit.after.value_or(Value()));
    }
  }
  const Value& metadata = change.observed.value["metadata"];
  body.edit("metadata").set("uid", metadata["uid"]);
  if (!dry_run) body.edit("metadata").set("resourceVersion", metadata["resourceVersion"]);
  return {.method = "PATCH",
          .path = task.path_in(*detail_of(change.observed).resource) + (dry_run ? "&dryRun=All" : ""),
          .body = std::move(body),
          .content_type = kube::merge_patch};
}

std::vector<std::string> refused_reverts(const Task& task, const kube::ApiFailure& failure) {
  std::vector<std::string> paths;
  for (const EntryEdit& revert : task.change.reverts) {
    const auto is_about_it = [&](const Value& cause) {
      return path_within(revert.path, cause["field"].str()) || path_within(cause["field"].str(), revert.path);
    };
    if (std::ranges::any_of(failure.status()["details"]["causes"].items(), is_about_it)) paths.push_back(revert.path);
  }
  return paths;
}

}  // namespace

Preview preview_reverting_release(const Task& task) {
  Preview preview = task.change.stays ? Preview() : preview_release(task);
  if (task.change.reverts.empty()) return preview;
  try {
    task.client.call(reverting_call(task, true));
  } catch (const kube::ApiFailure& failure) {
    if (failure.code() == 422) preview.immutable = refused_reverts(task, failure);
    if (preview.immutable.empty() && failure.code() != 403 && !lacks_dry_run(failure)) throw;
  }
  return preview;
}

Written write_reverting_release(const Task& task) {
  const Change& change = task.change;
  if (change.reverts.empty() && !change.stays) return write_release(task);
  Written written;
  try {
    written.observed =
        observation_of(task.subject, task.address, task.client.call(reverting_call(task, false), &written.warnings),
                       detail_of(change.observed).resource);
  } catch (const kube::ApiFailure& failure) {
    if (missed_precondition(failure) || failure.code() == 404) fail_changed(task.address);
    throw;
  }
  if (change.stays) return written;
  const Change rest{Operation::release, change.subject, written.observed, change.edits, change.token, change.salt};
  return write_release({task.client, task.kinds, rest});
}

}  // namespace graft::kubernetes
