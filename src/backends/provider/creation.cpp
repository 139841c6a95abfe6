#include "backends/provider/creation.h"

#include "backends/provider/declaration.h"
#include "backends/provider/entries.h"
#include "backends/provider/lookup.h"
#include "backends/provider/marker.h"
#include "backends/provider/natural_key.h"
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

// The provider retries a call whose reply was lost, and the cloud may then refuse the second for the first one's sake.
[[noreturn]] void fail_creation(Cloud& cloud, const Change& change, Error error) {
  if (error.kind == ErrorKind::terminal) {
    Stocks stocks;
    Diagnostics ignored;
    ignored.attempt({}, [&] {
      if (observe_subject(cloud, change.subject, stocks).matches_intent) error.kind = ErrorKind::transient;
    });
  }
  throw Failure(std::move(error));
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
  for (const Member& field : fields.members()) {
    if (!holds_entries(type, field.key)) preview.changes.push_back({field.key, {}, field.value});
  }
  for (const std::string& path : subject.unknown_entries) preview.changes.push_back({path, {}, Value::unknown()});
  Memo memo = memo_of_declaration(type, change);
  memo.region = reader.region();
  memo.marked = is_marked(type, NaturalKey::of(type, fields));
  preview.memo = memo.stored();
  return preview;
}

Written write_creation(Cloud& cloud, const Change& change, const Preview& preview) {
  const Subject& subject = change.subject;
  const Reader reader = reader_for(cloud, subject.type, subject.body["fields"]);
  const ResourceType& type = reader.type();
  Memo memo = Memo::read(preview.memo.value_or(Value()));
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

  Sighting made{reader, reader.object_of(std::move(applied.instance))};
  if (type.provider().ledger_only || made.object.uid.empty()) made.object.uid = change.token;
  memo.remember(reader, made.object);
  change.journal(memo.stored());
  if (applied.error) throw Failure(*applied.error);
  if (is_sought_by_marker(type, NaturalKey::of(type, subject.body["fields"]))) {
    made.twins = twins_of(reader, made.object, change.token, memo.key);
    remove_twins(made, memo, change.token);
  }
  return settle(change, std::move(made), std::move(memo));
}

}  // namespace graft::provider
