#include "model/part.h"

#include "core/path.h"

namespace graft {

std::vector<std::string> paths_in_part(std::vector<std::string> paths, const std::string& address) {
  const std::string all = address.ends_with(']') ? address.substr(0, address.rfind('[')) : address;
  // Path::str() writes `a["b"]` as `a.b`.
  std::string plain = address;
  Diagnostics().attempt({}, [&] { plain = Path::parse(address).str(); });
  for (std::string& path : paths) {
    for (const std::string& prefix : {plain + ".", all + "."}) {
      if (path.starts_with(prefix)) path.erase(0, prefix.size());
    }
  }
  return paths;
}

}  // namespace graft
