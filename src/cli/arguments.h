#pragma once

#include <string>
#include <vector>

#include "input/sources.h"
#include "wiring/toolkit.h"

namespace graft::cli {

// What was given on the command line. commands.cpp says which command takes what.
struct Arguments {
  std::string version;             // graft's own
  std::vector<std::string> words;  // positional
  std::vector<std::string> files;
  std::vector<std::string> vars;
  std::vector<std::string> lifecycle;
  std::vector<std::string> var_file_names;
  std::vector<input::Source> var_files;  // read from those names, or from a saved plan
  std::vector<std::string> only;
  std::vector<std::string> skip;
  std::vector<std::string> types;
  std::vector<std::string> tags;
  std::vector<std::string> catalog_names;
  std::vector<input::Source> catalogs;  // read from those names, or from a saved plan
  std::string provider;
  std::vector<std::string> states;
  std::string from_state;
  std::string stack;
  std::string ledger = ".graft";
  std::string output;
  std::string kubeconfig;
  std::string context;
  std::string space;
  std::string timeout = "30m";
  std::string parallel = "auto";
  std::string to_ledger;
  std::string plan_out;
  std::string plan_in;
  std::string serve;
  std::string image;
  std::string interval = "10m";
  std::string listen;
  std::string trusted_namespaces = "graft-system";
  std::string shard;
  std::string to;
  bool debug = false;
  bool yes = false;
  bool wait = false;
  bool unheld = false;
  bool detailed_exit_code = false;
  bool show_secrets = false;

  wiring::KubeFlags kube() const { return {kubeconfig, context, space}; }
  bool wants_json() const { return output == "json"; }
  bool wants_markdown() const { return output == "markdown"; }
};

}  // namespace graft::cli
