#pragma once

// A backend with Traits::has_parts is a planner: one resource stands for many objects, which it writes together. It
// only says what it sees and what it would do. The engine keeps a record of each part, and decides it like any
// resource.
//
//   observe  gives every part: those that are declared, and those that have a record and still exist.
//            While it plans it asks Subject::parts for each one's leeway, and keeps within it.
//   write    first lets go of Change::departures. It calls PartRules::begin before each batch of writes.
//            Written::observed has the parts that remain. After a failure the next observation tells what was done.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/backend.h"

namespace graft {

struct Part {
  std::string address;  // within its parent
  std::string type;
  Place place;
  bool holds_data = false;
  bool is_declared = true;       // false if the parent no longer has it
  bool is_let_go = false;        // the parent itself says to leave it as it is
  bool can_wait = false;         // it can still be deleted after the parent has dropped it
  bool is_only_members = false;  // deleting it removes its entries, whoever added them, and nothing else
  Value entries;                 // as in Subject
  std::vector<std::string> unknown_entries;
  Value fields;  // the declared ones, as far as the planner can tell them from what is there
  // Its uid stays when its address changes. Its label is the object's bare id.
  Observation observed;
  // How it differs from its declaration; for one that is absent, what it is made with. Paths begin with the address.
  Preview preview;
  bool would_write = false;  // the parent's write changes it, and not only reports the difference
  std::string token;         // that its create will send along
};

// What a planner may do with a part.
struct Leeway {
  Origin origin = Origin::adopted;
  bool may_create = true;
  bool may_update = true;
  bool may_redo = false;
  bool may_remove = false;
  std::vector<EntryEdit> edits;     // all that may change among its entries
  std::vector<EntryEdit> releases;  // those that would if none were declared
};

// A lifecycle's paths as one part reads them. One may begin with the address of an instance, or of all.
std::vector<std::string> paths_in_part(std::vector<std::string> paths, const std::string& address);

class PartRules {
 public:
  virtual ~PartRules() = default;

  virtual Leeway leeway_of(const Part& part) const = 0;
  virtual std::shared_ptr<const Record> record_at(const std::string& address) const = 0;  // null at first contact
  // Throws if the ledger has that part in another place.
  virtual void check_place(const std::string& address, const Place& place) const = 0;
  // Journals what is about to be written. Throws if that goes beyond what was decided.
  virtual void begin(const std::vector<Part>& parts) = 0;
};

}  // namespace graft
