#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "backends/terraform/module/configuration.h"
#include "clients/process/process.h"

namespace graft::terraform {

inline constexpr const char* lock_file = ".terraform.lock.hcl";

// A copy of a module's files, and of the local modules that it calls. tofu only ever runs in such a copy.
struct Source {
  std::string root;                          // the module's own folder among the paths; empty for the top
  std::map<std::string, std::string> files;  // by relative path
  std::set<std::string> executables;

  static Source from_text(const std::string& text);  // HCL, or its JSON form
  static Source from_folder(const std::filesystem::path& folder);
  // Anything that a `module` block's source can be: git, a registry, an archive.
  static Source download(const std::string& address, const std::string& version,
                         const process::Environment& environment);

  ModuleBlocks root_blocks() const;
  bool has_lock_file() const { return files.contains(std::filesystem::path(root) / lock_file); }
  void write_into(const std::filesystem::path& folder) const;
  bool operator==(const Source&) const = default;
};

bool is_local_source(const std::string& source);

}  // namespace graft::terraform
