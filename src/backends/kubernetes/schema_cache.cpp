#include "backends/kubernetes/schema_cache.h"

#include <map>

#include "clients/kube/discovery.h"
#include "core/encoding.h"
#include "core/files.h"
#include "core/json_writer.h"
#include "core/mutex.h"
#include "input/json.h"

namespace graft::kubernetes {
namespace {

constexpr int schema_cache_version = 1;

struct HeldSchema {
  Mutex mutex;
  std::string path ABSL_GUARDED_BY(mutex);
  std::shared_ptr<const Schema> schema ABSL_GUARDED_BY(mutex);
};

HeldSchema& held_for(const std::string& server, const std::string& api_version) {
  static struct {
    Mutex mutex;
    std::map<std::string, HeldSchema> schemas ABSL_GUARDED_BY(mutex);
  } held;
  const Lock lock(held.mutex);
  return held.schemas[server + " " + api_version];
}

// A cache that cannot be read or written only costs time.
Value load_essence(const kube::Client& client, const std::string& path) {
  // A server that someone untrusted named could claim the hash of another cluster's schema.
  const bool is_shared = path.find("hash=") != std::string::npos && client.config().trust == kube::Trust::full;
  const auto file = [&] { return cache_folder() / "openapi" / (sha256_hex(path) + ".json"); };
  Value stored;
  Diagnostics ignored;
  ignored.attempt({}, [&] { stored = input::parse_json(read_file(file()), "the cached schema"); });
  if (stored["version"].int_or(0) == schema_cache_version) return stored["schemas"];

  const std::optional<Value> document = client.get(path);
  if (!document) return {};
  stored = Value::map({{"version", schema_cache_version}, {"schemas", Schema::essence_of(*document)}});
  if (is_shared) ignored.attempt({}, [&] { write_private_file(file(), to_json(stored), Durability::cache); });
  return stored["schemas"];
}

}  // namespace

std::shared_ptr<const Schema> published_schema(const kube::Client& client, const std::string& api_version, bool fresh) {
  const kube::Config& config = client.config();
  HeldSchema& held = held_for(config.trust == kube::Trust::full ? config.server : config.digest(), api_version);
  const Lock lock(held.mutex);
  for (bool outdated = false;; outdated = true) {
    const std::string path = client.discovery().schema_path(api_version, fresh);
    if (path.empty()) return nullptr;
    if (path == held.path) return held.schema;
    try {
      held.schema = std::make_shared<const Schema>(load_essence(client, path));
      held.path = path;
      return held.schema;
    } catch (const kube::ApiFailure& failure) {
      if (failure.code() == 403) return nullptr;
      if (failure.code() != 301 || outdated) throw;  // the server redirects from a hash that is out of date
      client.discovery().forget(api_version);
    }
  }
}

}  // namespace graft::kubernetes
