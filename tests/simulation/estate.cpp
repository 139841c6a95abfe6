#include "simulation/estate.h"

#include <algorithm>
#include <array>

#include "core/path.h"

namespace graft::simulation {

using FaultKind = Fault::Kind;

const std::vector<Type>& types() {
  static const std::vector<Type> all{
      {.name = "named"},
      {.name = "cluster", .is_in_cluster = true},
      {.name = "assigned", .has_assigned_id = true},
      {.name = "document", .is_document = true},
      {.name = "data", .holds_data = true},
      {.name = "marked", .has_assigned_id = true, .can_be_looked_for = false},
      {.name = "put", .can_be_looked_for = false, .create_overwrites = true},
  };
  return all;
}

const Type& type_named(const std::string& name) {
  const auto found = std::ranges::find(types(), name, &Type::name);
  if (found == types().end()) fail(ErrorKind::input, "no type is called " + name);
  return *found;
}

std::string Effect::str() const {
  return before ? (after ? "update " : "delete ") + before->name : "create " + after.value_or(Object()).name;
}

std::string Fault::str() const {
  constexpr std::array names{"none",         "kill_before", "kill_after",     "lost_request", "lost_reply",
                             "denied_write", "half_create", "lagging_create", "lost_race",    "denied_read"};
  return fmt::format("{{{}, {}, \"{}\"}}", names.at(static_cast<std::size_t>(kind)), skip, name);
}

bool Estate::strikes(FaultKind kind) {
  if (fault_.kind != kind || fault_.skip-- != 0) return false;
  return trace_.fault_struck = true;
}

void Estate::kill_if(FaultKind kind) {
  if (!is_killed_ && strikes(kind)) is_killed_ = true;
  if (is_killed_) fail(ErrorKind::terminal, "killed");
}

void Estate::check_read(const std::string& name) {
  if (is_killed_) fail(ErrorKind::terminal, "killed");
  if (fault_.kind != FaultKind::denied_read || fault_.name != name) return;
  trace_.fault_struck = true;
  fail(ErrorKind::denied, "the read was denied");
}

void Estate::begin_write() {
  kill_if(FaultKind::kill_before);
  if (strikes(FaultKind::lost_request)) fail(ErrorKind::transient, "the request was lost");
  if (strikes(FaultKind::denied_write)) fail(ErrorKind::denied, "the write was denied");
}

void Estate::end_write(Effect effect) {
  trace_.effects.push_back(std::move(effect));
  kill_if(FaultKind::kill_after);
  if (strikes(FaultKind::lost_reply)) fail(ErrorKind::transient, "the reply was lost");
}

Object& Estate::add(Object object) {
  object.uid = fmt::format("u{:03}", ++serial_);
  object.place = place_;
  return objects_[object.uid] = object;
}

Object* Estate::namesake_of(const Object& object) {
  if (type_named(object.type).has_assigned_id) return nullptr;
  for (auto& [uid, other] : objects_) {
    if (other.place == place_ && other.type == object.type && other.name == object.name) return &other;
  }
  return nullptr;
}

Object& Estate::existing(const std::string& uid) {
  const auto found = objects_.find(uid);
  if (found == objects_.end()) fail(ErrorKind::transient, "it has gone meanwhile");
  return found->second;
}

std::string Estate::place() const {
  const Lock lock(mutex_);
  return place_;
}

std::optional<Object> Estate::read(const std::string& uid) {
  const Lock lock(mutex_);
  const auto found = objects_.find(uid);
  if (found == objects_.end() || found->second.place != place_) return std::nullopt;
  check_read(found->second.name);
  if (found->second.visible_from > time_.now()) fail(ErrorKind::transient, "it cannot be read yet");
  return found->second;
}

std::vector<Object> Estate::search(const std::string& type, const std::string& name) {
  const Lock lock(mutex_);
  check_read(name);
  std::vector<Object> found;
  for (const auto& [uid, object] : objects_) {
    const bool shows = object.place == place_ && object.visible_from <= time_.now();
    if (shows && object.type == type && object.name == name) found.push_back(object);
  }
  return found;
}

std::optional<Object> Estate::search_by_token(const std::string& token) {
  const Lock lock(mutex_);
  for (const auto& [uid, object] : objects_) {
    if (object.token != token || object.place != place_ || object.visible_from > time_.now()) continue;
    check_read(object.name);
    return object;
  }
  return std::nullopt;
}

Object Estate::create(const std::string& by, Object wanted) {
  const Lock lock(mutex_);
  const Type& type = type_named(wanted.type);
  begin_write();
  if (!type.has_assigned_id && namesake_of(wanted) == nullptr && strikes(FaultKind::lost_race)) {
    add({.type = wanted.type, .name = wanted.name});
  }
  if (Object* there = namesake_of(wanted)) {
    if (!type.create_overwrites) fail(ErrorKind::exists, "it exists");
    const Object before = *there;
    there->fields = wanted.fields;
    there->tags = wanted.tags;
    end_write({by, before, *there});
    return *there;
  }
  if (!type.has_assigned_id) wanted.token.clear();
  if (!type.is_in_cluster) {
    wanted.has_failed = strikes(FaultKind::half_create);
    if (strikes(FaultKind::lagging_create)) wanted.visible_from = time_.now() + Duration(300);
  }
  const Object& made = add(std::move(wanted));
  end_write({by, {}, made});
  return made;
}

Object Estate::update(const std::string& by, const std::string& uid, const Value& fields,
                      const std::vector<EntryEdit>& edits) {
  const Lock lock(mutex_);
  begin_write();
  Object& object = existing(uid);
  const Object before = object;
  for (const Member& field : fields.members()) {
    if (field.key == "name") {
      object.name = field.value.str();
    } else if (field.value.is_null()) {
      object.fields.erase(field.key);
    } else {
      object.fields.set(field.key, field.value);
    }
  }
  for (const EntryEdit& edit : edits) {
    const std::string key = std::get<std::string>(Path::parse(edit.path).steps().back());
    if (edit.after) {
      object.tags.set(key, *edit.after);
    } else {
      object.tags.erase(key);
    }
  }
  end_write({by, before, object});
  return object;
}

void Estate::remove(const std::string& by, const std::string& uid) {
  const Lock lock(mutex_);
  begin_write();
  const Object before = existing(uid);
  objects_.erase(uid);
  end_write({by, before, {}});
}

std::string Estate::new_token() {
  static std::atomic<std::uint64_t> tokens = 0;
  return fmt::format("token-{}", ++tokens);
}

void Estate::commit(const std::function<void()>& store) {
  const Lock lock(mutex_);
  kill_if(FaultKind::kill_before);
  store();
  ++trace_.commits;
  kill_if(FaultKind::kill_after);
}

Object Estate::plant(Object object) {
  const Lock lock(mutex_);
  if (namesake_of(object) != nullptr) fail(ErrorKind::exists, object.name + " exists");
  return add(std::move(object));
}

void Estate::change(const std::string& uid, const std::function<void(Object&)>& edit) {
  const Lock lock(mutex_);
  edit(existing(uid));
}

void Estate::erase(const std::string& uid) {
  const Lock lock(mutex_);
  objects_.erase(uid);
}

void Estate::switch_place(std::string place) {
  const Lock lock(mutex_);
  place_ = std::move(place);
}

std::vector<Object> Estate::objects() const {
  const Lock lock(mutex_);
  std::vector<Object> all;
  all.reserve(objects_.size());
  for (const auto& [uid, object] : objects_) all.push_back(object);
  return all;
}

void Estate::begin_run(Fault fault) {
  const Lock lock(mutex_);
  fault_ = std::move(fault);
}

Estate::Trace Estate::end_run() {
  const Lock lock(mutex_);
  fault_ = {};
  is_killed_ = false;
  return std::exchange(trace_, {});
}

}  // namespace graft::simulation
