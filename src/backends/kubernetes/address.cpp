#include "backends/kubernetes/address.h"

#include "core/error.h"
#include "core/text.h"

namespace graft::kubernetes {

Address Address::parse(std::string_view text) {
  std::vector<std::string> parts = split(text, '/');
  if (parts.size() != 4) fail(ErrorKind::terminal, fmt::format("\"{}\" is not a Kubernetes object's address", text));
  return {std::move(parts[0]), std::move(parts[1]), std::move(parts[2]), std::move(parts[3])};
}

std::string Address::str() const { return fmt::format("{}/{}/{}/{}", group, kind, space, name); }

std::string Address::label() const { return fmt::format("{} {}{}{}", kind, space, space.empty() ? "" : "/", name); }

bool Address::holds_data() const {
  return is("", "PersistentVolumeClaim") || is("", "PersistentVolume") ||
         is("snapshot.storage.k8s.io", "VolumeSnapshot") || is("snapshot.storage.k8s.io", "VolumeSnapshotContent") ||
         is("objectbucket.io", "ObjectBucketClaim") || is("postgresql.cnpg.io", "Cluster") ||
         is("cluster.x-k8s.io", "Cluster");
}

}  // namespace graft::kubernetes
