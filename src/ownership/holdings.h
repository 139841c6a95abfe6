#pragma once

#include <absl/container/inlined_vector.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/hash_table.h"
#include "model/backend.h"

namespace graft::ownership {

// An object, or an entry that could be declared as one, under one of its aliases.
struct Key {
  Key(const Place& place, const std::string& alias) : text(store_key(place, alias)) {}
  std::string text;
};
using Keys = absl::InlinedVector<Key, 2>;

Keys keys_of(const Place& place, const std::string& type, const Observation& observed);

// What one resource, or one part, declares of an object.
struct Holding {
  std::string id;
  std::string slot;
  std::string type;
  Value fields;           // see Subject::own_fields; null if it writes none, or if they cannot be compared
  Value entries;          // by path
  bool is_entry = false;  // the key is that of one of its entries, and not of its object
  bool is_part = false;
  bool is_newcomer = false;  // it has no record of the object, and found it by its key
  bool leaves_key = false;   // it gives the object another key
};
using Holders = std::vector<std::shared_ptr<const Holding>>;

// A resource that has not been resolved to its object, and so may turn out to hold one.
struct Doubt {
  std::string id;
  std::string type;  // empty if it may be any
};

// Something that is no longer declared where it was: an object, or with a path, one of its entries.
struct Removal {
  std::string slot;  // of the record that it leaves
  std::string type;
  Keys keys;
  std::string path;
  std::optional<Key> entry_key;
  bool may_change_type = false;  // it has an alias that another type's resource could hold
};

struct Demand {
  enum class Answer { nobody, held, unsure };
  Answer answer = Answer::nobody;
  std::string by;  // the id of a holder, or of the resource in doubt
};

// Who holds what: the one answer to "does anyone else want this?".
class Holdings {
 public:
  // Replaces what that slot held under those keys.
  void hold(const Keys& keys, Holding holding);
  Holders holders_of(const Keys& keys, const std::string& other_than_slot) const;

  void doubt(Doubt doubt) { doubts_.push_back(std::move(doubt)); }
  void resolve(const std::string& id);

  Demand demand_for(const Removal& removal) const;
  // Adds what `other` knows about that removal. A plan passes on no more than this.
  void learn(const Holdings& other, const Removal& removal);

 private:
  HashMap<std::string, absl::InlinedVector<std::shared_ptr<const Holding>, 1>> by_key_;
  std::vector<Doubt> doubts_;
};

// The path of a field that both declare. Items of a list are told apart by their names, if they have them.
// A planner also lists fields that it only passes on, so with a part only unequal values count.
enum class Overlap { any, unequal };
std::optional<std::string> first_overlap(const Value& left, const Value& right, Overlap counted = Overlap::any,
                                         const std::string& path = {});

}  // namespace graft::ownership
