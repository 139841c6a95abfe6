#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/clock.h"
#include "core/mutex.h"
#include "model/backend.h"

namespace graft::simulation {

// The manners of one type of object.
struct Type {
  std::string name;
  bool is_in_cluster = false;    // it goes by its address, and tells who made it
  bool has_assigned_id = false;  // names may repeat, and an object carries its create's token
  bool can_be_looked_for = true;
  bool create_overwrites = false;
  bool holds_data = false;
  bool is_document = false;  // it is nothing but its entries, as a bucket's policy is

  bool can_be_renamed() const { return has_assigned_id && can_be_looked_for; }
};

const std::vector<Type>& types();
const Type& type_named(const std::string& name);

struct Object {
  std::string type;
  std::string name;
  Value fields = Value::map();  // `zone` cannot change in place; `needs` and `configures` hold another's name or uid
  Value tags = Value::map();
  std::string uid;
  std::string place;
  std::string token;
  std::string manager;  // the slot that made it; empty if another tool did
  bool has_failed = false;
  Clock::time_point visible_from;

  bool operator==(const Object&) const = default;
};

// One write of graft's that took effect.
struct Effect {
  std::string by;  // the id of the resource or the module
  std::optional<Object> before;
  std::optional<Object> after;

  std::string str() const;  // "create a", "update a" or "delete a", by the object's name
};

// What goes wrong in one run.
struct Fault {
  enum class Kind {
    none,
    kill_before,   // a write or a commit
    kill_after,    // likewise
    lost_request,  // of a write
    lost_reply,
    denied_write,
    half_create,  // it leaves a failed object
    lagging_create,
    lost_race,    // another tool makes the object just before the create
    denied_read,  // of every object called `name`, all through the run
  };
  Kind kind = Kind::none;
  int skip = 0;  // how many of its occasions pass first
  std::string name;

  std::string str() const;
};

// A cloud and a cluster in memory. Threads share it.
class Estate {
 public:
  explicit Estate(Time& time) : time_(time) {}

  // What graft's backends call. Each throws what the run's fault makes of it.
  std::string place() const;
  std::optional<Object> read(const std::string& uid);
  std::vector<Object> search(const std::string& type, const std::string& name);
  std::optional<Object> search_by_token(const std::string& token);
  Object create(const std::string& by, Object wanted);
  Object update(const std::string& by, const std::string& uid, const Value& fields,
                const std::vector<EntryEdit>& edits);
  void remove(const std::string& by, const std::string& uid);
  std::string new_token();
  void commit(const std::function<void()>& store);  // a write of the ledger

  // What other tools and people do.
  Object plant(Object object);
  void change(const std::string& uid, const std::function<void(Object&)>& edit);
  void erase(const std::string& uid);
  void switch_place(std::string place);
  std::vector<Object> objects() const;  // oldest first

  struct Trace {
    std::vector<Effect> effects;
    int commits = 0;
    bool fault_struck = false;
  };
  void begin_run(Fault fault);
  Trace end_run();
  // After a kill nothing that the run does has any effect, and it is asked to stop.
  const std::atomic<bool>& is_killed() const { return is_killed_; }

 private:
  bool strikes(Fault::Kind kind) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void kill_if(Fault::Kind kind) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void check_read(const std::string& name) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void begin_write() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void end_write(Effect effect) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Object& add(Object object) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Object* namesake_of(const Object& object) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  Object& existing(const std::string& uid) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Time& time_;
  std::atomic<bool> is_killed_ = false;
  mutable Mutex mutex_;
  std::map<std::string, Object> objects_ ABSL_GUARDED_BY(mutex_);
  std::string place_ ABSL_GUARDED_BY(mutex_) = "east";
  int serial_ ABSL_GUARDED_BY(mutex_) = 0;
  Fault fault_ ABSL_GUARDED_BY(mutex_);
  Trace trace_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::simulation
