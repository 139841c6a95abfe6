#include "clients/aws/profiles.h"

#include <algorithm>

#include "core/text.h"

namespace graft::aws {
namespace {

// The config file has other kinds of section too, and so calls its profiles "profile NAME".
Profile* profile_of_section(std::string_view header, SharedFile file, Profiles& profiles) {
  std::string_view name = trim(header.substr(1, header.find(']') - 1));
  if (file == SharedFile::config && name != "default") {
    constexpr std::string_view prefix = "profile ";
    if (!name.starts_with(prefix)) return nullptr;
    name = trim(name.substr(prefix.size()));
  }
  return &profiles[std::string(name)];
}

}  // namespace

void read_profiles(std::string_view text, SharedFile file, Profiles& profiles) {
  Profile* profile = nullptr;
  bool in_subsection = false;  // "s3 =" and then indented settings
  for (const std::string& raw : split(text, '\n')) {
    const std::string_view line = trim(std::string_view(raw).substr(0, std::min(raw.find(" #"), raw.find(" ;"))));
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    if (line.starts_with('[')) {
      profile = profile_of_section(line, file, profiles);
      in_subsection = false;
      continue;
    }
    const std::size_t equals = line.find('=');
    const bool indented = raw.starts_with(' ') || raw.starts_with('\t');
    if (profile == nullptr || equals == std::string_view::npos || (in_subsection && indented)) continue;
    const std::string_view value = trim(line.substr(equals + 1));
    in_subsection = value.empty();
    (*profile)[lower(trim(line.substr(0, equals)))] = value;
  }
}

}  // namespace graft::aws
