#include "backends/terraform/module/workspace_cache.h"

#include "core/encoding.h"
#include "core/json_writer.h"

namespace graft::terraform {
namespace {

// Long enough to read a plan, and short enough that a controller sees a remote source change.
constexpr auto entry_life = std::chrono::minutes(5);

std::string entry_name(const Subject& subject) { return subject.stack.str() + "\n" + subject.slot; }

std::string pass_digest(const Subject& subject) {
  return sha256_hex(to_json(Value::list({subject.body, subject.target, write_lifecycle(subject.lifecycle),
                                         subject.record ? subject.record->memo : Value()})));
}

}  // namespace

WorkspaceCache::WorkspaceCache(process::Environment environment, const Time& time)
    : environment_(std::move(environment)), time_(time) {
  // They are meant for the folder that graft runs in, and would lead tofu away from graft's copy.
  environment_.erase("TF_DATA_DIR");
  environment_.erase("TF_WORKSPACE");
}

WorkspaceCache::Entry& WorkspaceCache::entry_of(const Subject& subject) {
  const Clock::time_point now = time_.now();
  std::erase_if(entries_, [&](const auto& entry) { return now - entry.second.used > entry_life; });
  return entries_.try_emplace(entry_name(subject), Entry{.used = now}).first->second;
}

std::shared_ptr<Workspace> WorkspaceCache::workspace(const Subject& subject, const ModuleMemo& memo) {
  const std::string wanted = sha256_hex(to_json(to_value(ModuleMemo{.source = memo.source, .inputs = memo.inputs})));
  {
    const Lock lock(mutex_);
    Entry& entry = entry_of(subject);
    if (entry.workspace_for == wanted && entry.workspace.use_count() == 1) return entry.workspace;
    entry.workspace = nullptr;
  }
  auto workspace = std::make_shared<Workspace>(entry_name(subject), memo, environment_);
  const Lock lock(mutex_);
  Entry& entry = entry_of(subject);
  entry.workspace = workspace;
  entry.workspace_for = wanted;
  return workspace;
}

void WorkspaceCache::keep_planned(const Subject& subject, const ModuleMemo& memo) {
  const Lock lock(mutex_);
  Entry& entry = entry_of(subject);
  entry.planned = memo;
  entry.planned_for = pass_digest(subject);
}

std::optional<ModuleMemo> WorkspaceCache::take_planned(const Subject& subject) {
  const Lock lock(mutex_);
  Entry& entry = entry_of(subject);
  std::optional<ModuleMemo> planned = std::exchange(entry.planned, std::nullopt);
  return entry.planned_for == pass_digest(subject) ? planned : std::nullopt;
}

}  // namespace graft::terraform
