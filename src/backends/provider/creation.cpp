#include "backends/provider/creation.h"

#include "backends/provider/declaration.h"
#include "backends/provider/entries.h"
#include "backends/provider/lookup.h"
#include "backends/provider/marker.h"
#include "backends/provider/natural_key.h"
#include "backends/provider/proof.h"
#include "backends/provider/removal.h"
#include "backends/provider/states.h"
#include "backends/provider/update.h"

namespace graft::provider {
namespace {

Value config_of_new(const ResourceType& type, const Subject& subject) {
  return with_entries(type, subject.body["fields"], {subject.entries, subject.unknown_entries});
}

plugin::Instance plan_new(const Reader& reader, const Value& config) {
  const ResourceType& type = reader.type();
  return reader.cloud().client().plan(type.name(), {}, proposed_state(type.root(), {}, config), config).planned;
}

// Only its token tells what a create made, whose reply was lost, from what someone else made first.
[[noreturn]] void fail_as_present(const Change& change, const Value& tags, Error error) {
  error.kind = tags[token_tag].str() == change.token ? ErrorKind::transient : ErrorKind::exists;
  throw Failure(std::move(error));
}

// The provider retries a call whose reply was lost, and the cloud may then refuse the second for the first one's sake.
[[noreturn]] void fail_creation(Cloud& cloud, const Change& change, Error error) {
  if (error.kind != ErrorKind::terminal && error.kind != ErrorKind::exists) throw Failure(std::move(error));
  ListCaches caches;
  Observation observed;
  Diagnostics().attempt({}, [&] { observed = observe_subject(cloud, change.subject, caches); });
  if (const auto* found = std::any_cast<FoundObject>(&observed.detail))
    fail_as_present(change, found->object.tags, error);
  if (error.kind == ErrorKind::exists && error.hint.empty()) error.hint = "name the object that exists with find.id";
  throw Failure(std::move(error));
}

// A cloud that has a bulk read for a type keeps its key unique, and refuses a second itself.
void expect_still_absent(const Reader& reader, const Change& change, const RunMarkers* run_markers) {
  constexpr Duration longest_trusted{2000};
  const auto* looked = std::any_cast<LookedAt>(&change.observed.detail);
  if (looked == nullptr || reader.type().entry().bulk || reader.cloud().time().now() - looked->time < longest_trusted)
    return;
  if (const std::optional<Object> object = look_again(reader.cloud(), change.subject, run_markers)) {
    fail_as_present(change, object->tags,
                    {.message = fmt::format("{} was made while the create was waiting", object->id)});
  }
}

}  // namespace

Preview preview_creation(Cloud& cloud, const Change& change) {
  const Subject& subject = change.subject;
  const Value& fields = subject.body["fields"];
  if (fields.is_unknown()) return {.changes = {{"", {}, fields}}, .planned = fields};
  const Reader reader = reader_for(cloud, subject.type, fields);
  const ResourceType& type = reader.type();
  const Value config = config_of_new(type, subject);
  validate_config(reader, subject, config, Validation::whole);

  Preview preview{.planned = visible_value(type, plan_new(reader, config).state, fields)};
  const Value plain = without_entries(type, fields);
  for (const Member& field : plain.members()) preview.changes.push_back({field.key, {}, field.value});
  for (const std::string& path : subject.unknown_entries) preview.changes.push_back({path, {}, Value::unknown()});
  BackendState memo = memo_of_declaration(type, change);
  memo.region = reader.region();
  memo.marked = is_marked(type, NaturalKey::of(type, fields));
  preview.memo = memo.stored();
  return preview;
}

Written write_creation(Cloud& cloud, const Change& change, const Preview& preview, const RunMarkers* run_markers) {
  const Subject& subject = change.subject;
  const Value& fields = subject.body["fields"];
  const Reader reader = reader_for(cloud, subject.type, fields);
  const ResourceType& type = reader.type();
  expect_still_absent(reader, change, run_markers);
  BackendState memo = BackendState::read(preview.memo.value_or(Value()));
  Value config = config_of_new(type, subject);
  if (memo.marked) {
    Value& tags = config.edit(type.tags());
    tags.set(marker_tag, markers_of(subject.stack, subject.slot, type.provider().plain_tags).front());
    tags.set(token_tag, change.token);
  }
  plugin::Applied applied = cloud.client().apply(type.name(), {}, plan_new(reader, config), config);
  if (applied.instance.state.is_null() || (applied.error && applied.instance.state["id"].is_unknown())) {
    fail_creation(cloud, change, applied.error.value_or(Error{ErrorKind::terminal, "the provider made no object"}));
  }

  FoundObject made{reader, reader.object_of(std::move(applied.instance))};
  if (applied.error && applied.error->kind == ErrorKind::exists) {
    // Some providers set the id before the call. Under an assigned id, it is a later step that met something.
    if (!has_assigned_id(reader, fields, made.object, change.token)) fail_creation(cloud, change, *applied.error);
    applied.error->kind = ErrorKind::terminal;
  }
  if (type.provider().ledger_only || made.object.uid.empty()) made.object.uid = change.token;
  memo.remember(reader, made.object);
  memo.ending = applied.error ? BackendState::Ending::failed : BackendState::Ending::complete;
  memo.made_anew = is_made_anew(type, fields, made.object);
  change.journal(memo.stored());
  if (applied.error) throw Failure(*applied.error);
  if (is_sought_by_marker(type, NaturalKey::of(type, fields))) {
    made.twins = twins_of(reader, made.object, change.token, memo.key);
    remove_twins(made, memo, change.token);
  }
  const bool made_anew = memo.made_anew;
  Written written = settle(change, std::move(made), std::move(memo));
  const Object& object = std::any_cast<const FoundObject&>(written.observed.detail).object;
  written.observed.evidence = made_anew ? Evidence::assigned_id : evidence_of(reader, fields, object, change.token);
  return written;
}

}  // namespace graft::provider
