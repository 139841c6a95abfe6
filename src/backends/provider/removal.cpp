#include "backends/provider/removal.h"

#include <algorithm>

#include "backends/provider/declaration.h"
#include "backends/provider/pattern.h"
#include "core/json_writer.h"

namespace graft::provider {
namespace {

// The declared options over the catalog's. A replacement has a declaration; teardown has what the memo kept of it.
Value delete_options(const Reader& reader, const Object& object, const Value& declared, const std::string& token) {
  Value scope = reader.scope(object.state());
  scope.set("@token", token.substr(0, 8));
  const ResourceType& type = reader.type();
  const Value& common = type.provider().on_delete;
  const auto has_field = [&](const Member& option) { return type.root().part(option.key) != nullptr; };
  const bool takes_common = type.entry().on_delete.is_null() && std::ranges::all_of(common.members(), has_field);
  Value options = fill_arguments(takes_common ? common : type.entry().on_delete, scope);
  for (const Member& option : declared.members()) options.set(option.key, option.value);
  return options;
}

Value declared_options(const Change& change, const ResourceType& type) {
  const Value& fields = change.subject.body["fields"];
  if (fields.is_map()) return options_in(type, fields);
  return change.subject.record ? Memo::read(change.subject.record->memo).options : Value();
}

// A delete reads its options from the prior state, where an import has put values that skip every precaution.
void delete_object(const Reader& reader, const Object& object, const Value& declared, const std::string& token) {
  plugin::Client& client = reader.cloud().client();
  const std::string& type = reader.type().name();
  plugin::Instance prior = object.instance;
  const Value options = delete_options(reader, object, declared, token);
  for (const Member& option : options.members()) prior.state.set(option.key, option.value);
  plugin::Instance planned{.private_data = prior.private_data};
  if (client.schema().plans_destroy()) planned.private_data = client.plan(type, prior, {}, {}).planned.private_data;
  if (const std::optional<Error> error = client.apply(type, prior, planned, {}).error) throw Failure(*error);
}

}  // namespace

void describe_twins(const Sighting& sighting, Preview& preview) {
  for (const Object& twin : sighting.twins) {
    preview.changes.push_back({child_path("twins", twin.id), twin.id, {}, "a retried create made it too"});
  }
}

void remove_twins(Sighting& sighting, Memo& memo, const std::string& token) {
  for (const Object& twin : sighting.twins) delete_object(sighting.reader, twin, memo.options, token);
  sighting.twins.clear();
  memo.twin.clear();
}

Preview preview_removal(const Change& change) {
  const auto& sighting = std::any_cast<const Sighting&>(change.observed.detail);
  const ResourceType& type = sighting.reader.type();
  Preview preview;
  describe_twins(sighting, preview);
  // The token is not known yet, so an option that is named after it is not shown.
  const Value options = delete_options(sighting.reader, sighting.object, declared_options(change, type), "");
  for (const Member& option : options.members()) {
    preview.notes.push_back(fmt::format("it is deleted with {} = {}", option.key, to_json(option.value)));
  }
  return preview;
}

Written write_removal(const Change& change) {
  auto sighting = std::any_cast<Sighting>(change.observed.detail);
  Memo memo{.options = declared_options(change, sighting.reader.type())};
  remove_twins(sighting, memo, change.token);
  delete_object(sighting.reader, sighting.object, memo.options, change.token);
  return {.observed = {.presence = Presence::absent}};
}

}  // namespace graft::provider
