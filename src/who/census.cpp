#include "who/census.h"

#include <algorithm>

#include "model/stack.h"

namespace graft::who {
namespace {

Value holder_value(const Holder& holder) {
  if (holder.kind == Holder::Kind::state) return Value::map({{"state", holder.name}, {"address", holder.id}});
  Value value;
  if (holder.kind == Holder::Kind::manager) {
    value.set("manager", holder.name);
    if (!holder.id.empty()) value.set("release", holder.id);
    return value;
  }
  value = Value::map({{"stack", holder.name}, {"id", holder.id}, {"origin", name_of(holder.origin)}});
  if (!holder.space.empty()) value.set("namespace", holder.space);
  return value;
}

Value holders_value(const Holders& holders) {
  Value list = Value::list();
  for (const Holder& holder : holders.all()) list.push_back(holder_value(holder));
  return list;
}

Value object_value(const HeldObject& object) {
  Value entries = Value::list();
  for (const HeldEntry& entry : object.entries) {
    entries.push_back(Value::map(
        {{"path", entry.path}, {"holders", holders_value(entry.holders)}, {"shared", entry.holders.is_shared()}}));
  }
  return Value::map({{"object", object.label()},
                     {"name", object.name.empty() ? Value() : object.name},
                     {"holders", holders_value(object.holders)},
                     {"shared", object.is_shared()},
                     {"entries", std::move(entries)},
                     {"notes", Value::strings(object.notes)}});
}

}  // namespace

std::string Holder::title() const {
  if (kind == Kind::stack) return "stack " + StackName{name, space}.str();
  return (kind == Kind::state ? "state " : "manager ") + name;
}

std::string Holder::str() const {
  if (kind == Kind::stack) return fmt::format("{} ({}, {})", title(), id, name_of(origin));
  return id.empty() ? title() : fmt::format("{} ({}{})", title(), kind == Kind::manager ? "release " : "", id);
}

void Holders::add(const Holder& holder) {
  const auto at = std::lower_bound(all_.begin(), all_.end(), holder);
  if (at == all_.end() || *at != holder) all_.insert(at, holder);
}

bool HeldObject::is_shared() const {
  return holders.is_shared() || std::ranges::any_of(entries, &Holders::is_shared, &HeldEntry::holders);
}

std::string Gap::str() const {
  return fmt::format("listing {} {}: {}", type, error.kind == ErrorKind::denied ? "was denied" : "failed",
                     error.message);
}

std::string Census::summary() const {
  const auto unheld = std::ranges::count_if(objects, &Holders::empty, &HeldObject::holders);
  const auto shared = std::ranges::count_if(objects, &HeldObject::is_shared);
  const std::string missing =
      gaps.empty() ? "" : fmt::format(" {} of the listings failed, so objects may be missing.", gaps.size());
  return fmt::format("{} object{}: {} held by nobody, {} by more than one.{}", objects.size(),
                     objects.size() == 1 ? "" : "s", unheld, shared, missing);
}

Value to_value(const Census& census) {
  Value objects = Value::list();
  for (const HeldObject& object : census.objects) objects.push_back(object_value(object));
  Value errors = Value::list();
  for (const Gap& gap : census.gaps) {
    errors.push_back(
        Value::map({{"type", gap.type}, {"denied", gap.error.kind == ErrorKind::denied}, {"message", gap.str()}}));
  }
  return Value::map({{"places", Value::strings(census.places)},
                     {"objects", std::move(objects)},
                     {"errors", std::move(errors)},
                     {"warnings", Value::strings(census.warnings)}});
}

}  // namespace graft::who
