#include "clients/plugin/schema_cache.h"

#include "clients/plugin/plugin_process.h"
#include "core/encoding.h"
#include "core/files.h"
#include "core/text.h"

namespace graft::plugin {
namespace {

constexpr int cache_format = 1;

std::filesystem::path cache_file(const Installed& provider) {
  std::error_code ignored;
  const std::filesystem::path binary = std::filesystem::canonical(provider.binary, ignored);
  const std::string fingerprint =
      fmt::format("{} {} {}", binary.string(), std::filesystem::file_size(binary, ignored),
                  std::filesystem::last_write_time(binary, ignored).time_since_epoch().count());
  return cache_folder() / "schemas" /
         fmt::format("{}-{}-{}", provider.name, provider.version, sha256_hex(fingerprint).substr(0, 16));
}

wire::SchemaCache ask_for_schemas(const Installed& provider, const process::Environment& environment) {
  PluginProcess process(provider, environment);
  wire::SchemaCache cache;
  cache.set_format(cache_format);
  cache.set_protocol(process.protocol());
  cache.set_schemas(join(process.call(Method::schemas, {}), ""));
  cache.set_identities(join(process.call(Method::identities, {}), ""));
  const auto schemas = decode_schema_part<wire::Schemas>(cache.schemas());
  for (const wire::Diagnostic& diagnostic : schemas.diagnostics()) {
    if (diagnostic.severity() != 1) continue;
    fail(ErrorKind::terminal, fmt::format("the {} provider gave no schema: {}", provider.name, diagnostic.summary()));
  }
  return cache;
}

}  // namespace

// The cache only saves time, so one that is damaged or cannot be written is no error.
wire::SchemaCache load_schemas(const Installed& provider, const process::Environment& environment) {
  const std::filesystem::path file = cache_file(provider);
  wire::SchemaCache cache;
  Diagnostics ignored;
  bool usable = false;
  ignored.attempt({}, [&] { usable = cache.ParseFromString(read_file(file)); });
  if (usable && cache.format() == cache_format && !cache.schemas().empty()) return cache;
  cache = ask_for_schemas(provider, environment);
  ignored.attempt({}, [&] { write_private_file(file, cache.SerializeAsString()); });
  return cache;
}

}  // namespace graft::plugin
