#pragma once

#include <map>
#include <string>
#include <string_view>

namespace graft::aws {

using Profile = std::map<std::string, std::string>;
using Profiles = std::map<std::string, Profile>;

enum class SharedFile { config, credentials };

// Adds the profiles in ~/.aws/config or ~/.aws/credentials. A later file's settings replace an earlier one's.
void read_profiles(std::string_view text, SharedFile file, Profiles& profiles);

}  // namespace graft::aws
