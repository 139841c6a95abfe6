#include "backends/provider/observer.h"

#include <algorithm>

#include "backends/provider/backend_state.h"
#include "backends/provider/declaration.h"
#include "backends/provider/entries.h"
#include "backends/provider/lookup.h"
#include "backends/provider/marker.h"
#include "backends/provider/meaning.h"
#include "backends/provider/pattern.h"
#include "backends/provider/proof.h"
#include "backends/provider/recorded.h"
#include "backends/provider/sharing.h"
#include "backends/provider/unfinished.h"
#include "backends/provider/witnesses.h"
#include "documents/document.h"

namespace graft::provider {
namespace {

Query query_of(const Reader& reader, const Subject& subject, ListCache* cache, const RunMarkers* run_markers) {
  const bool plain = reader.type().provider().plain_tags;
  const auto is_another = [&subject, run_markers, plain](const Object& object) {
    const std::string& marker = object.tags[marker_tag].str();
    return other_stack_in(marker, subject.stack, plain) || (run_markers != nullptr && run_markers->has(marker));
  };
  const auto is_new = [run_markers](const std::string& id) {
    return run_markers != nullptr && run_markers->has_new_id(id);
  };
  return {.fields = subject.body["fields"],
          .find = subject.body["find"],
          .markers = markers_of(subject.stack, subject.slot, plain),
          .cache = cache,
          .heeds_weak_keys = subject.lifecycle.adopt,
          .is_another = is_another,
          .traces = subject.body["traces"],
          .is_new = is_new};
}

Observation observe_declared(Cloud& cloud, const Subject& subject, ListCaches& caches, const RunMarkers* run_markers) {
  Observation nothing{.presence = Presence::absent, .absent = Absent::shown_by("in the ledger")};
  if (subject.body.is_null() || cloud.type(subject.type).provider().ledger_only) return nothing;
  const Value& fields = subject.body["fields"];
  const Reader reader = reader_for(cloud, subject.type, fields);
  Finding finding = look_for(reader, query_of(reader, subject, caches.find(reader, fields), run_markers));
  // A look may fail for want of a parent that the run has yet to make. Apply looks again.
  if (finding.outcome == Finding::Outcome::cannot_be_looked_for && subject.lifecycle.adopt &&
      !subject.awaits_dependency) {
    fail(ErrorKind::terminal,
         fmt::format("graft cannot tell whether this {} exists: {}", subject.type, finding.absent.text()),
         std::string(unseen_hint));
  }
  if (!finding.object) {
    nothing.detail = LookedAt{cloud.time().now()};
    refuse_obstacle(reader, fields);
    nothing.absent = std::move(finding.absent);
    return nothing;
  }
  FoundObject found{reader, std::move(*finding.object), {}, std::move(finding.found_by)};
  // The search by token may lag this one.
  found.matches_intent = subject.record && subject.record->has_pending_create() &&
                         found.object.tags[token_tag].str() == subject.record->intent->token;
  read_primed_fields(found, subject);
  return observation_of(subject, std::move(found));
}

// The ledger outranks the key, so a key that has moved has to be followed before the object is made to match it.
void check_key(Cloud& cloud, const Subject& subject, ListCaches& caches, Observation& observed) {
  if (!subject.body["fields"].is_map() || subject.body["find"].contains_unknown()) return;
  const auto& found = std::any_cast<const FoundObject&>(observed.detail);
  Query query{.fields = subject.body["fields"], .find = subject.body["find"], .heeds_weak_keys = false};
  if (has_declared_key(found.reader.type(), query, found.object)) return;
  const Reader reader = reader_for(cloud, subject.type, query.fields);
  query.cache = caches.find(reader, query.fields);
  const std::optional<Object> other = look_for(reader, query).object;
  if (other && same_object(*other, found.object)) return;
  observed.leaves_key = true;
  if (other) observed.rival_uid = other->uid;
}

Evidence evidence_of_pending(const Subject& subject, const FoundObject& found) {
  const BackendState memo = BackendState::read(subject.record->memo);
  if (memo.made_anew) return Evidence::assigned_id;
  // The declaration may have changed since the create.
  const bool has_key = memo.key.size() != 0 || !subject.body["fields"].is_map();
  return evidence_of(found.reader, has_key ? memo.key : subject.body["fields"], found.object,
                     subject.record->intent->token);
}

std::string unready_reason(const ResourceType& type, const Value& state) {
  for (const Member& condition : type.entry().ready.members()) {
    const Value::Items& wanted = condition.value.items();
    const Value& live = state[condition.key];
    if (std::find(wanted.begin(), wanted.end(), live) == wanted.end()) {
      return fmt::format("its {} is \"{}\"", condition.key, live.str());
    }
  }
  return {};
}

}  // namespace

// The look for it is a courtesy: the create would be refused anyway.
void refuse_obstacle(const Reader& reader, const Value& fields) {
  const Obstacle& obstacle = reader.type().entry().obstacle;
  const Value scope = reader.scope(fields);
  const std::string message = fill_text(obstacle.says, scope);
  if (message.empty()) return;
  bool is_there = false;
  Diagnostics().attempt({},
                        [&] { is_there = !reader.cloud().search(obstacle.search, scope, reader.region()).empty(); });
  if (is_there) fail(ErrorKind::terminal, message, fill_text(obstacle.hint, scope));
}

Value visible_value(const ResourceType& type, Value state, const Value& fields) {
  if (!type.tags().empty() && !state[type.tags()].is_unknown()) {
    Value tags = type.tags_in(state);
    tags.erase(marker_tag);
    tags.erase(token_tag);
    for (const std::string& field : type.provider().all_tags) {
      if (state[field].is_map()) state.set(field, tags);
    }
    state.set(type.tags(), std::move(tags));
  }
  if (!fields.is_map()) return state;
  for (const Member& field : fields.members()) {
    if (state[field.key].is_null() || type.is_option(field.key)) state.set(field.key, field.value);
  }
  return state;
}

void read_primed_fields(FoundObject& found, const Subject& subject) {
  const ResourceType& type = found.reader.type();
  for (const std::string& field : type.entry().primed) {
    Value declared = subject.body["fields"][field];
    // A shared text has to stay in sight until its entries are given back.
    const Collection* shared = declared.is_null() ? type.collection(field) : nullptr;
    if (shared != nullptr && shared->document && shared->document->codec != documents::Rule::Codec::list &&
        documents::has_part_in(subject, field)) {
      declared = "{}";
    }
    if (is_blank(declared) || declared.contains_unknown()) continue;
    const Value live = live_entries(type, found.object, subject);
    const auto is_unseen = [&](const Member& entry) {
      return path_within(entry.key, field) && !live.contains(entry.key);
    };
    if (!is_blank(found.object.state()[field]) && std::ranges::none_of(subject.entries.members(), is_unseen)) continue;
    plugin::Instance known = found.object.instance;
    Value told = declared;
    // A member that has left the declaration has to stay in sight until it is removed.
    if (!type.entry().members.empty()) {
      for (const Value& item : known.state[field].items()) {
        if (std::ranges::count(told.items(), item) == 0) told.push_back(item);
      }
    }
    known.state.set(field, told);
    if (std::optional<Object> object = found.reader.by_stub(known, found.object.id)) {
      object->uid = found.object.uid;
      found.object = std::move(*object);
    }
  }
  heed_witnesses(type, subject.body["fields"], found.object);
}

Observation observation_of(const Subject& subject, FoundObject found) {
  const ResourceType& type = found.reader.type();
  const Object& object = found.object;
  Observation observed{.presence = Presence::present,
                       .uid = object.uid,
                       .found_by = found.found_by,
                       .value = visible_value(type, object.state(), subject.body["fields"]),
                       .entries = live_entries(type, object, subject),
                       .overrides = lifecycle_keys_in(object.tags),
                       .matches_intent = found.matches_intent,
                       .unready = unready_reason(type, object.state()),
                       .failure = failure_in(type, object.state())};
  if (!type.provider().ledger_only && !object.id.empty()) observed.label = type.name() + " " + object.id;
  observed.maker =
      other_stack_in(object.tags[marker_tag].str(), subject.stack, type.provider().plain_tags).value_or("");
  describe_sharing(type, subject, observed);
  observed.detail = std::move(found);
  return observed;
}

std::optional<Object> look_again(Cloud& cloud, const Subject& subject, const RunMarkers* run_markers) {
  const Reader reader = reader_for(cloud, subject.type, subject.body["fields"]);
  const Query query = query_of(reader, subject, nullptr, run_markers);
  std::optional<Object> object = look_for(reader, query).object;
  const std::string marker = object ? object->tags[marker_tag].str() : "";
  const bool is_siblings = run_markers != nullptr && run_markers->has(marker) && !is_among(marker, query.markers);
  return is_siblings ? std::nullopt : object;
}

Observation observe_subject(Cloud& cloud, const Subject& subject, ListCaches& caches, const RunMarkers* run_markers) {
  std::optional<FoundObject> recorded;
  if (subject.record) recorded = find_recorded(cloud, subject, caches);
  const bool is_namesake = recorded && !recorded->matches_intent && recorded->object.uid != subject.record->uid;
  Observation observed;
  if (!recorded || (is_namesake && !subject.body.is_null())) {
    observed = observe_declared(cloud, subject, caches, run_markers);
  } else {
    read_primed_fields(*recorded, subject);
    observed = observation_of(subject, std::move(*recorded));
    check_key(cloud, subject, caches, observed);
  }
  if (observed.matches_intent) {
    observed.evidence = evidence_of_pending(subject, std::any_cast<const FoundObject&>(observed.detail));
    observed.wants_redo = wants_redo(subject, observed);
  }
  return observed;
}

}  // namespace graft::provider
