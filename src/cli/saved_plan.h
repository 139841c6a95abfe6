#pragma once

#include <string>
#include <vector>

#include "cli/arguments.h"
#include "input/sources.h"
#include "model/report.h"

namespace graft::cli {

// The input of a plan, and a fingerprint of each write that it named. Applying it plans anew, and compares.
struct SavedPlan {
  std::vector<input::Source> sources;
  std::string stack;
  std::vector<std::string> vars;
  std::vector<std::string> lifecycle;
  std::vector<input::Source> var_files;
  std::vector<input::Source> catalogs;
  std::vector<std::string> only;
  std::vector<std::string> skip;
  std::string ledger;
  std::string context;
  std::string space;
  std::vector<std::string> places;
  std::string salt;
  Value fingerprints;  // by row id
};

void save_plan(const std::string& file, std::vector<input::Source> sources, const Arguments& arguments,
               const Report& plan);
SavedPlan read_saved_plan(const std::string& file);

// The plan's own settings, where the command line gives none.
Arguments arguments_for(const SavedPlan& saved, Arguments given);

// Throws, naming the resources, if `fresh` would not write exactly what was saved over the same live values.
void check_still_current(const SavedPlan& saved, const Report& fresh);

}  // namespace graft::cli
