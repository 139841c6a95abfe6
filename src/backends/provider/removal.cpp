#include "backends/provider/removal.h"

#include <algorithm>

#include "backends/provider/declaration.h"
#include "backends/provider/members.h"
#include "backends/provider/pattern.h"
#include "backends/provider/recheck.h"
#include "backends/provider/timeouts.h"
#include "core/json_writer.h"

namespace graft::provider {
namespace {

// The first of the catalog's sets of options that the type has all the fields of.
Value usual_delete_options(const ResourceType& type, const Value& state) {
  Value own = type.entry().on_delete;
  const auto is_met = [&](const Member& condition) {
    return is_like_any(state[condition.key].str(), {condition.value.str()});
  };
  if (std::ranges::any_of(own["unless"].members(), is_met)) return {};
  own.erase("unless");
  if (own.size() != 0) return own;
  const auto has_field = [&](const Member& option) { return type.root().part(option.key) != nullptr; };
  for (const Value& options : type.provider().on_delete.items()) {
    if (std::ranges::all_of(options.members(), has_field)) return options;
  }
  return {};
}

// The declared options over the catalog's. A replacement has a declaration; teardown has what the memo kept of it.
Value delete_options(const Reader& reader, const Object& object, const Value& declared, const std::string& token) {
  Value scope = reader.scope(object.state());
  scope.set("@token", token.substr(0, 8));
  Value options = fill_arguments(usual_delete_options(reader.type(), object.state()), scope);
  for (const Member& option : declared.members()) options.set(option.key, option.value);
  return options;
}

Value declared_options(const Change& change, const ResourceType& type) {
  const Value& fields = change.subject.body["fields"];
  if (fields.is_map()) return options_in(type, fields);
  return change.subject.record ? BackendState::read(change.subject.record->memo).options : Value();
}

}  // namespace

// A delete reads its options from the prior state, where an import has put values that skip every precaution.
void delete_object(const Reader& reader, const Object& object, const Value& declared, const std::string& token) {
  plugin::Client& client = reader.cloud().client();
  const std::string& type = reader.type().name();
  plugin::Instance prior = object.instance;
  const Value options = delete_options(reader, object, declared, token);
  for (const Member& option : options.members()) prior.state.set(option.key, option.value);
  prior.private_data = private_data_with_timeouts(reader, prior);
  plugin::Instance planned{.private_data = prior.private_data};
  if (client.schema().plans_destroy()) planned.private_data = client.plan(type, prior, {}, {}).planned.private_data;
  if (const std::optional<Error> error = client.apply(type, prior, planned, {}, patience_for(options, "delete")).error)
    throw Failure(*error);
}

void describe_twins(const FoundObject& found, Preview& preview) {
  for (const Object& twin : found.twins) {
    preview.changes.push_back({child_path("twins", twin.id), twin.id, {}, "a retried create made it too"});
  }
}

void remove_twins(FoundObject& found, BackendState& memo, const std::string& token) {
  for (const Object& twin : found.twins) delete_object(found.reader, twin, memo.options, token);
  found.twins.clear();
  memo.twin.clear();
}

Preview preview_removal(const Change& change) {
  const auto& found = std::any_cast<const FoundObject&>(change.observed.detail);
  const ResourceType& type = found.reader.type();
  Preview preview;
  describe_twins(found, preview);
  note_foreign_members(change, found, preview.notes);
  const Value options = delete_options(found.reader, found.object, declared_options(change, type),
                                       "*");  // the token is not known yet
  for (const Member& option : options.members()) {
    preview.notes.push_back(fmt::format("it is deleted with {} = {}", option.key, to_json(option.value)));
  }
  return preview;
}

Written write_removal(const Change& change) {
  auto found = std::any_cast<FoundObject>(change.observed.detail);
  BackendState memo{.options = declared_options(change, found.reader.type())};
  Object fresh = read_again(found);
  expect_same_members(found, fresh);
  found.object = std::move(fresh);
  remove_twins(found, memo, change.token);
  if (!remove_own_members(change, found)) delete_object(found.reader, found.object, memo.options, change.token);
  return {.observed = {.presence = Presence::absent}};
}

}  // namespace graft::provider
