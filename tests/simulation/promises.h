#pragma once

#include <map>
#include <set>
#include <string>

#include "simulation/world.h"

namespace graft::simulation {

// Judges each run by the six promises. It knows what was declared and what happened to the estate, and shares no rule
// with the engine. Where the contract leaves graft a choice, either is accepted.
class Promises {
 public:
  explicit Promises(World& world) : world_(world) {}

  // Applies the declaration, or with null destroys. Returns the promise that was broken and how; empty if none was.
  std::string judge_run(const Value& declaration, const Fault& fault, bool is_second_run = false);
  void note_change() { was_converging_ = false; }  // to the declaration or, by someone else, to the estate
  void note_lost_ledger();

 private:
  // One resource or part of the declaration.
  struct Wish {
    std::string id;  // a part has its module's
    std::string address;
    Value declared;
    Lifecycle lifecycle;
  };

  struct WrittenTag {
    Value value;
    Value displaced;
  };

  // What has happened to one object.
  struct Biography {
    bool is_grafts = false;  // graft made it, or cannot but think so
    bool may_be_deleted = false;
    bool may_be_replaced = false;
    bool is_plain = true;             // nothing but the default rules has ever had a say in it
    std::set<std::string> ids;        // that have named it
    std::set<std::string> addresses;  // that it has had as a part
    std::map<std::string, WrittenTag> tags;
  };

  std::vector<const Wish*> wishes_for(const Object& object);
  static bool any_declares(const std::vector<const Wish*>& wishes, const std::string& tag);
  bool meets_known_limit();
  bool has_blind_plan();
  bool has_tag_left_to_a_part();
  void learn_wishes(const Object& object);
  void learn_declaration(const Value& declaration);
  bool is_module(const std::string& id) const;
  void learn_failed_heirs(const Outcome& outcome);
  void learn_open_creates(const Fault& fault, const Outcome& outcome);

  void judge_create(const Effect& effect, std::vector<Object>& estate);
  void judge_update(const Effect& effect);
  void judge_tag(const Object& before, const Object& after, const std::string& key);
  void judge_delete(const Object& object);
  void judge_effects(const Outcome& outcome, std::vector<Object> estate);
  void judge_denial(const Fault& fault, const Outcome& outcome);
  void judge_errors(const Fault& fault, const Outcome& outcome);
  void judge_result();
  void judge_leftovers();
  void require(bool condition, int promise, const std::string& breach);

  World& world_;
  std::vector<Wish> wishes_;
  std::map<std::string, Biography> biographies_;  // by uid
  std::set<std::string> open_creates_;            // TYPE/NAME of those whose outcome graft cannot know
  bool was_converging_ = false;                   // the last run would have succeeded but for its fault
  std::string verdict_;
};

}  // namespace graft::simulation
