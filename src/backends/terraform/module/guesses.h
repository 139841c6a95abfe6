#pragma once

// A part that is named by a prefix has candidates, and no key to choose among them. So one is imported on trial, and
// the next plans show whether a part that is certain refers to it where the module does.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "backends/terraform/module/module.h"

namespace graft::terraform {

class Guesses {
 public:
  explicit Guesses(Module& module) : module_(module) {}

  bool is_empty() const { return guesses_.empty(); }
  bool is_guess(const std::string& address) const { return guesses_.contains(address); }
  // That part was found by that key, so it is as certain as the parts that the key names.
  void note_found(const std::string& address, const Value& key) { keys_[address] = key; }
  void drop_ruled_out(const std::string& address, std::vector<Match>& candidates) const;

  // Gives each part at most one of its candidates, by address, and no two parts the same.
  std::map<std::string, Match> choose(const Plan& plan, const std::map<std::string, Sought>& doubtful);

  struct Verdict {
    bool starts_over = false;                    // the module is as it was before the first guess
    std::map<std::string, std::string> reasons;  // otherwise why each guess holds, as in Match::found_by
  };
  // For a plan in which nothing more is found. Throws, with the `imports` to paste, if a doubt remains.
  Verdict judge(const Plan& plan);

 private:
  struct Guess {
    std::string type;
    Sought sought;
    std::optional<Match> chosen;  // nothing if other parts got all its candidates
    bool is_given = false;        // the module named that object even before it was imported
  };
  using Reasons = std::map<std::string, std::string>;

  Guess guess_for(const Plan& plan, const PlannedChange& change, const Sought& sought);
  std::set<std::string> named_in(const Value& key, const std::string& own_address) const;
  std::string reference_to(const Guess& guess, const std::string& address, const Reasons& certain) const;
  std::string reason_for(const Guess& guess, const std::string& address, const Reasons& certain) const;
  Reasons find_certain() const;
  bool agrees(const std::string& address) const;
  bool is_taken(const Match& candidate, const Reasons& certain) const;
  bool prefer_another(const std::string& address, const Guess& guess, const Reasons& certain);
  [[noreturn]] void ask_for_imports(const std::vector<std::string>& open, const Reasons& certain) const;

  Module& module_;
  std::optional<Module::Snapshot> before_;
  std::map<std::string, Guess> guesses_;  // all these are by address
  std::map<std::string, Value> keys_;
  std::map<std::string, const PlannedChange*> existing_;  // while a plan is judged
  std::map<std::string, std::string> preferred_;          // these three hold import ids
  std::map<std::string, std::set<std::string>> tried_;
  std::map<std::string, std::set<std::string>> ruled_out_;
};

}  // namespace graft::terraform
