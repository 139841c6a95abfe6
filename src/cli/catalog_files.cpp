#include "cli/catalog_files.h"

#include "backends/provider/providers.h"
#include "input/yaml.h"

namespace graft::cli {

Value with_catalog_files(Value entries, const Arguments& arguments, Diagnostics& diagnostics) {
  for (const input::Source& file : arguments.catalogs) {
    for (const Value& document : input::parse_documents(file.bytes, file.name, diagnostics)) {
      if (!document.is_map()) {
        diagnostics.error(document.position(),
                          fmt::format("a catalog maps types to their entries, and this is {}", document.kind_name()));
        continue;
      }
      for (const Member& entry : document.members()) entries.set(entry.key, entry.value);
    }
  }
  return entries;
}

void use_catalog_files(provider::Providers& providers, const Arguments& arguments) {
  Diagnostics diagnostics;
  providers.use_catalog(with_catalog_files({}, arguments, diagnostics), diagnostics);
  diagnostics.throw_if_any();
}

}  // namespace graft::cli
