#include "policy/gate.h"

#include <algorithm>

namespace graft::policy {
namespace {

const Lifecycle widest{.on_delete = Teardown::remove,
                       .replace = Replace::always,
                       .conflict = OnConflict::take,
                       .exclusive_tags = true,
                       .takeover = true,
                       .cascade = true};

const Value& narrowest_word(const std::string& key) {
  static const Value words = Value::map({{"role", "watcher"},
                                         {"create", "never"},
                                         {"update", "never"},
                                         {"delete", "abandon"},
                                         {"adopt", false},
                                         {"replace", "never"},
                                         {"conflict", "fail"},
                                         {"tags", "merge"},
                                         {"exclusive", Value::list()},
                                         {"takeover", false},
                                         {"cascade", false}});
  return words[key];
}

// The most that the live object's keys allow.
Lifecycle limits_of(const Value& overrides) {
  if (overrides.size() == 0) return widest;
  Value keys = write_lifecycle(widest);
  if (overrides.contains("role")) keys.erase("delete");
  for (const Member& member : overrides.members()) {
    Diagnostics faults;
    read_lifecycle(Value::map({member}), faults);
    keys.set(member.key, faults.errors().empty() ? member.value : narrowest_word(member.key));
  }
  Diagnostics ignored;
  Lifecycle limits = read_lifecycle(keys, ignored);
  // Releasing is a write.
  if (!limits.update && limits.on_delete == Teardown::release) limits.on_delete = Teardown::abandon;
  return limits;
}

TeardownChoice declared_teardown(const Standing& standing) {
  if (standing.lifecycle.on_delete) return {*standing.lifecycle.on_delete, "its lifecycle says so"};
  if (standing.origin == Origin::adopted) return {Teardown::release, "graft adopted it"};
  if (standing.origin == Origin::unproven) {
    return {Teardown::abandon, "graft cannot prove that it created it; delete: always would remove it, whoever did"};
  }
  if (standing.holds_data) return {Teardown::abandon, "it holds data; delete: always would remove it"};
  return {Teardown::remove, "graft created it"};
}

std::optional<std::string> create_refusal(const Standing& standing) {
  if (standing.lifecycle.create == Create::never) return "its lifecycle has create: never";
  if (standing.lifecycle.create == Create::once && standing.existed) {
    return "its lifecycle has create: once, and it has existed";
  }
  return std::nullopt;
}

std::optional<std::string> replace_refusal(const Standing& standing, const Lifecycle& limits) {
  if (standing.lifecycle.replace == Replace::never) return "its lifecycle has replace: never";
  if (standing.lifecycle.create != Create::always) return "its lifecycle gives no leave to create it again";
  const bool live_allows = limits.replace != Replace::never && limits.on_delete == Teardown::remove && limits.update &&
                           limits.create == Create::always;
  if (!live_allows) return "a break-glass key on the live object protects it";
  return std::nullopt;
}

// Nobody has been told of a create that did not end, so it needs no leave from the lifecycle to be made again.
std::optional<std::string> redo_refusal(Standing standing) {
  if (standing.origin != Origin::created) return "graft cannot prove that it created it";
  if (standing.holds_data) return "it holds data";
  if (standing.lifecycle.create == Create::never) return "its lifecycle has create: never";
  standing.lifecycle.replace = Replace::when_needed;
  standing.lifecycle.create = Create::always;
  return replace_refusal(standing, limits_of(standing.overrides));
}

}  // namespace

Lifecycle narrowed(const Standing& standing) {
  Lifecycle lifecycle = standing.lifecycle;
  if (standing.overrides.size() == 0) return lifecycle;
  const Lifecycle limits = limits_of(standing.overrides);
  lifecycle.create = std::max(lifecycle.create, limits.create);
  lifecycle.update = lifecycle.update && limits.update;
  lifecycle.adopt = lifecycle.adopt && limits.adopt;
  lifecycle.replace = std::min(lifecycle.replace, limits.replace);
  lifecycle.exclusive_tags = lifecycle.exclusive_tags && limits.exclusive_tags;
  if (standing.overrides.contains("exclusive")) {
    std::erase_if(lifecycle.exclusive, [&](const std::string& path) { return !limits.is_exclusive(path); });
  }
  lifecycle.takeover = lifecycle.takeover && limits.takeover;
  lifecycle.restores = lifecycle.restores && (limits.restores || limits.on_delete == Teardown::remove);
  lifecycle.cascade = lifecycle.cascade && limits.cascade;
  if (limits.conflict == OnConflict::fail) lifecycle.conflict = OnConflict::fail;
  lifecycle.initial.insert(lifecycle.initial.end(), limits.initial.begin(), limits.initial.end());
  if (const Teardown teardown = teardown_for(standing).teardown; teardown != declared_teardown(standing).teardown) {
    lifecycle.on_delete = teardown;
  }
  return lifecycle;
}

TeardownChoice teardown_for(const Standing& standing) {
  TeardownChoice choice = declared_teardown(standing);
  const Lifecycle limits = limits_of(standing.overrides);
  Teardown allowed = std::max(choice.teardown, limits.on_delete.value_or(Teardown::remove));
  if (allowed == Teardown::release && !limits.update) allowed = Teardown::abandon;
  if (allowed != choice.teardown) choice = {allowed, "a break-glass key on the live object says so"};
  return choice;
}

std::optional<std::string> refusal(Act act, const Standing& standing) {
  switch (act) {
    case Act::create: return create_refusal(standing);
    case Act::adopt:
      if (standing.origin != Origin::adopted) return std::nullopt;
      if (!standing.lifecycle.adopt) return "its lifecycle has adopt: false";
      if (!limits_of(standing.overrides).adopt) return "a break-glass key on the live object forbids adoption";
      return std::nullopt;
    case Act::update:
      if (!standing.lifecycle.update) return "its lifecycle has update: never";
      if (!limits_of(standing.overrides).update) return "a break-glass key on the live object forbids updates";
      return std::nullopt;
    case Act::replace: return replace_refusal(standing, limits_of(standing.overrides));
    case Act::redo: return redo_refusal(standing);
    case Act::release:
    case Act::remove: break;
  }
  // What may be deleted may also be released.
  TeardownChoice choice = teardown_for(standing);
  if (choice.teardown == Teardown::abandon || (act == Act::remove && choice.teardown == Teardown::release)) {
    return std::move(choice.reason);
  }
  if (act == Act::release && !limits_of(standing.overrides).update) {
    return "a break-glass key on the live object forbids updates";
  }
  return std::nullopt;
}

}  // namespace graft::policy
