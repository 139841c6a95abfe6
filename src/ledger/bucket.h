#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/clock.h"

namespace graft::ledger {

// The objects under one prefix of an object store that has conditional writes. Threads may share it.
// A call is tried again while its failure may pass, so a write can be refused because of its own first try.
class Bucket {
 public:
  struct Object {
    std::string bytes;
    std::string etag;  // equal bytes may give an equal one
    Duration age{};    // since it was written, by the store's clock; zero if it does not say
  };

  virtual ~Bucket() = default;

  virtual std::string location(const std::string& key) const = 0;  // for messages

  virtual std::optional<Object> get(const std::string& key) = 0;
  // Gives the new ETag, or nothing if the object's is not `etag`. An empty `etag` asks that there be no object.
  virtual std::optional<std::string> put(const std::string& key, std::string_view bytes, const std::string& etag) = 0;
  // Leaves an object whose ETag is not `etag`, unless that is empty. Some stores ignore this condition.
  virtual void remove(const std::string& key, const std::string& etag) = 0;
  // The names directly in `folder`, which is empty or ends with a slash, as the names of folders do.
  virtual std::vector<std::string> list(const std::string& folder) = 0;

  // A put of bytes that nobody else would write, which therefore show that a refusal came after a lost reply.
  std::optional<std::string> put_unique(const std::string& key, std::string_view bytes, const std::string& etag) {
    if (std::optional<std::string> written = put(key, bytes, etag)) return written;
    const std::optional<Object> found = get(key);
    return found && found->bytes == bytes ? std::optional(found->etag) : std::nullopt;
  }
};

}  // namespace graft::ledger
