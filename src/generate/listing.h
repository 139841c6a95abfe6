#pragma once

#include <map>
#include <string>

#include "backends/provider/reader.h"
#include "generate/clouds.h"

namespace graft::generate {

// Lists the live objects that carry some tags. A part, such as a rule or a route, goes by its parent's tags.
class Listing {
 public:
  Listing(Clouds& clouds, Value tags) : clouds_(clouds), tags_(std::move(tags)) {}

  // Throws an input error that says why the type cannot be listed.
  void check(const std::string& type);
  // By their ids. A read that fails is thrown.
  const provider::Objects& objects_of(const std::string& type);

 private:
  provider::Objects wholes(const provider::Reader& reader) const;
  provider::Objects parts(const provider::Reader& reader);

  Clouds& clouds_;
  Value tags_;
  std::map<std::string, provider::Objects> listed_;
};

}  // namespace graft::generate
