#pragma once

#include <string>
#include <string_view>
#include <vector>

// What can be said of a kind with no cluster at hand. A cluster's own discovery always has the last word.
namespace graft::kubernetes {

struct BuiltinGroup {
  std::string_view name;
  std::string_view version;  // the usual one
  std::vector<std::string> namespaced;
  std::vector<std::string> cluster_wide;

  bool has(std::string_view kind) const;
  bool is_cluster_wide(std::string_view kind) const;
  std::string suggest_kind(std::string_view kind) const;
};

const BuiltinGroup* builtin_group(std::string_view name);  // nullptr for any other
std::string usual_api_version(std::string_view kind);      // empty unless it is built in

}  // namespace graft::kubernetes
