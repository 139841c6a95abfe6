#include "backends/provider/import_id.h"

#include "backends/provider/pattern.h"
#include "backends/provider/proof.h"
#include "backends/provider/ways/guess.h"
#include "backends/provider/ways/id_forms.h"

namespace graft::provider {
namespace {

Names likely_import_ids(const Reader& reader, const Object& object) {
  const ResourceType& type = reader.type();
  Value scope = reader.scope(object.state());
  scope.set("@id", object.id);
  Names ids{object.id};
  for (const std::string& pattern : type.id_patterns()) ids.push_back(fill_text(pattern, scope));
  NameParts identity = name_parts(type, object.state());
  if (type.identity() != nullptr) {
    identity.clear();
    for (const Field& part : type.identity()->parts) {
      const Value& value = object.state()[part.name];
      if (part.required && value.is_scalar()) identity.push_back({.path = Path() / part.name, .value = value});
    }
  }
  for (const IdForm& form : bare_forms(identity)) ids.push_back(form.id(identity));
  for (const IdForm& form : composed_forms(identity, type.provider(), false)) ids.push_back(form.id(identity));
  ids.push_back(object.arn);
  return ids;
}

}  // namespace

std::string import_id_for(const Reader& reader, const Object& object) {
  if (reader.type().catalogued() || !reader.type().entry().importable) return object.id;
  Names tried{""};
  for (const std::string& id : likely_import_ids(reader, object)) {
    if (is_among(id, tried)) continue;
    tried.push_back(id);
    std::optional<Object> imported;
    is_understood([&] { imported = reader.by_id(id); });
    if (imported && same_object(*imported, object)) return id;
  }
  return object.id;
}

}  // namespace graft::provider
