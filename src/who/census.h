#pragma once

// Who holds each live object and each of its entries. It only reads, and keeps no value.

#include <compare>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/value.h"
#include "model/lifecycle.h"

namespace graft::who {

struct Holder {
  enum class Kind { stack, state, manager };

  Kind kind = Kind::stack;
  std::string name;
  std::string space;  // of a stack in the cluster ledger
  std::string id;     // the resource's id, the address in the state, or the Helm release
  Origin origin = Origin::adopted;

  std::string title() const;  // "stack network"
  std::string str() const;    // "stack network (vpc, adopted)"
  auto operator<=>(const Holder&) const = default;
};

// Sorted, and each once.
class Holders {
 public:
  void add(const Holder& holder);
  const std::vector<Holder>& all() const { return all_; }
  bool empty() const { return all_.empty(); }
  bool is_shared() const { return all_.size() > 1; }
  bool operator==(const Holders&) const = default;

 private:
  std::vector<Holder> all_;
};

struct HeldEntry {
  std::string path;
  Holders holders;
};

struct HeldObject {
  std::string type;
  std::string id;
  std::string name;  // its Name tag
  Holders holders;
  std::vector<HeldEntry> entries;
  std::vector<std::string> notes;

  std::string label() const { return type + " " + id; }
  bool is_shared() const;  // two hold it, or one of its entries
};

// What could not be listed, and so is missing from the objects.
struct Gap {
  std::string type;
  Error error;

  std::string str() const;
};

struct Census {
  std::vector<std::string> places;  // their labels
  std::vector<HeldObject> objects;
  std::vector<Gap> gaps;
  std::vector<std::string> warnings;

  std::string summary() const;  // "3 objects: 1 held by nobody, 1 by more than one."
};

Value to_value(const Census& census);

}  // namespace graft::who
