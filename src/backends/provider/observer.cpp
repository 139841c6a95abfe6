#include "backends/provider/observer.h"

#include <algorithm>

#include "backends/provider/declaration.h"
#include "backends/provider/entries.h"
#include "backends/provider/lookup.h"
#include "backends/provider/marker.h"
#include "backends/provider/meaning.h"
#include "backends/provider/memo.h"
#include "backends/provider/natural_key.h"
#include "backends/provider/pattern.h"
#include "backends/provider/proof.h"
#include "backends/provider/unfinished.h"

namespace graft::provider {
namespace {

// A cloud's reads may lag its creates by some seconds.
constexpr std::int64_t lag_seconds = 60;
constexpr Duration first_lag_pause{500};
constexpr int looks_after_create = 4;
constexpr int looks_after_intent = 3;

Value token_tags(const std::string& token) { return Value::map({{std::string(token_tag), token}}); }

void keep_twins(const Reader& reader, const Object& object, const std::string& token, const Value& fields,
                Objects& marked) {
  std::erase_if(marked, [&](const Object& other) {
    return same_object(other, object) || !has_assigned_id(reader, fields, other, token) ||
           !has_assigned_id(reader, fields, object, token);
  });
}

// Finds the object that a record speaks of, or that its pending create made.
class RecordedLookup {
 public:
  RecordedLookup(Cloud& cloud, const Subject& subject, Stocks& stocks)
      : record_(*subject.record),
        memo_(Memo::read(record_.memo)),
        reader_(cloud, cloud.type(subject.type), memo_.region),
        stock_(stocks.find(reader_, memo_.key)) {}

  std::optional<Sighting> run() {
    Time& time = reader_.cloud().time();
    const bool is_recent =
        record_.origin != Origin::adopted && time.unix_seconds() - record_.created_at < lag_seconds &&
        !reader_.type().provider().ledger_only && !(record_.intent && record_.intent->operation == Operation::remove);
    const int looks = !is_recent ? 1 : record_.has_pending_create() ? looks_after_intent : looks_after_create;
    for (int look = 1;; ++look) {
      std::optional<Sighting> sighting = record_.has_pending_create() ? find_pending() : find_known();
      if (sighting || look == looks) return sighting;
      stock_ = nullptr;
      time.sleep_for(first_lag_pause * (1 << (look - 1)));
    }
  }

 private:
  std::optional<Object> by_memo() const {
    if (stock_ != nullptr) {
      for (const Object& object : stock_->listed()) {
        if (object.id == memo_.id) return object;
      }
    }
    return memo_.recall(reader_);
  }

  // It may be a namesake with another uid. The engine tells them apart.
  std::optional<Sighting> find_known() const {
    std::optional<Object> object = by_memo();
    if (!object) return std::nullopt;
    Objects twins = memo_.twin.empty() ? Objects() : twins_of(reader_, *object, memo_.twin, memo_.key);
    return Sighting{reader_, std::move(*object), std::move(twins), "by its id in the ledger"};
  }

  std::optional<Sighting> find_pending() const {
    const std::string& token = record_.intent->token;
    const std::optional<NaturalKey> key = NaturalKey::of(reader_.type(), memo_.key);
    Objects made =
        is_sought_by_marker(reader_.type(), key) ? marked_with(reader_, memo_.key, token_tags(token)) : Objects();
    std::sort(made.begin(), made.end(), [](const Object& left, const Object& right) { return left.uid < right.uid; });

    std::optional<Object> object = memo_.recall(reader_);
    if (!object && !made.empty()) object = made.front();
    if (!object && (key ? !key->rule().weak : memo_.key.size() != 0)) {
      object = look_for(reader_, {.fields = memo_.key, .heeds_weak_keys = false, .only_proofs = true}).object;
      if (object && memo_.marked && !has_tags(*object, token_tags(token))) object.reset();
    }
    if (!object) return std::nullopt;
    keep_twins(reader_, *object, token, memo_.key, made);
    return Sighting{reader_, std::move(*object), std::move(made), "by the create that was interrupted", true};
  }

  const Record& record_;
  Memo memo_;
  Reader reader_;
  Stock* stock_;
};

Query query_of(const Reader& reader, const Subject& subject, Stock* stock, const Kin* kin) {
  const bool plain = reader.type().provider().plain_tags;
  const auto is_another = [&subject, kin, plain](const Object& object) {
    const std::string& marker = object.tags[marker_tag].str();
    return other_stack_in(marker, subject.stack, plain) || (kin != nullptr && kin->has(marker));
  };
  return {subject.body["fields"],
          subject.body["find"],
          markers_of(subject.stack, subject.slot, plain),
          stock,
          subject.lifecycle.adopt,
          is_another,
          subject.body["traces"]};
}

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

Observation observe_declared(Cloud& cloud, const Subject& subject, Stocks& stocks, const Kin* kin) {
  Observation nothing{.presence = Presence::absent, .absent = Absent::shown_by("in the ledger")};
  if (subject.body.is_null() || cloud.type(subject.type).provider().ledger_only) return nothing;
  const Value& fields = subject.body["fields"];
  const Reader reader = reader_for(cloud, subject.type, fields);
  nothing.detail = LookedAt{cloud.time().now()};
  Finding finding = look_for(reader, query_of(reader, subject, stocks.find(reader, fields), kin));
  if (finding.outcome == Finding::Outcome::cannot_be_looked_for && subject.lifecycle.adopt) {
    fail(ErrorKind::terminal,
         fmt::format("graft cannot tell whether this {} exists: {}", subject.type, finding.absent.text()),
         std::string(unseen_hint));
  }
  if (!finding.object) {
    refuse_obstacle(reader, fields);
    nothing.absent = std::move(finding.absent);
    return nothing;
  }
  Sighting sighting{reader, std::move(*finding.object), {}, std::move(finding.found_by)};
  // The search by token may lag this one.
  sighting.matches_intent = subject.record && subject.record->has_pending_create() &&
                            has_tags(sighting.object, token_tags(subject.record->intent->token));
  read_primed_fields(sighting, subject);
  return observation_of(subject, std::move(sighting));
}

// The ledger outranks the key, so a key that has moved has to be followed before the object is made to match it.
void check_key(Cloud& cloud, const Subject& subject, Stocks& stocks, Observation& observed) {
  if (!subject.body["fields"].is_map() || subject.body["find"].contains_unknown()) return;
  const auto& sighting = std::any_cast<const Sighting&>(observed.detail);
  Query query{.fields = subject.body["fields"], .find = subject.body["find"], .heeds_weak_keys = false};
  if (has_declared_key(sighting.reader.type(), query, sighting.object)) return;
  const Reader reader = reader_for(cloud, subject.type, query.fields);
  query.stock = stocks.find(reader, query.fields);
  const std::optional<Object> other = look_for(reader, query).object;
  if (other && same_object(*other, sighting.object)) return;
  observed.leaves_key = true;
  if (other) observed.rival_uid = other->uid;
}

Evidence evidence_of_pending(const Subject& subject, const Sighting& sighting) {
  const Memo memo = Memo::read(subject.record->memo);
  if (memo.made_anew) return Evidence::assigned_id;
  // The declaration may have changed since the create.
  const bool has_key = memo.key.size() != 0 || !subject.body["fields"].is_map();
  return evidence_of(sighting.reader, has_key ? memo.key : subject.body["fields"], sighting.object,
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

Objects twins_of(const Reader& reader, const Object& object, const std::string& token, const Value& fields) {
  if (!has_assigned_id(reader, fields, object, token)) return {};
  Objects twins = marked_with(reader, fields, token_tags(token));
  keep_twins(reader, object, token, fields, twins);
  return twins;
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

void read_primed_fields(Sighting& sighting, const Subject& subject) {
  const ResourceType& type = sighting.reader.type();
  for (const std::string& field : type.entry().primed) {
    const Value& declared = subject.body["fields"][field];
    if (is_blank(declared) || declared.contains_unknown()) continue;
    const Value live = live_entries(type, sighting.object, subject);
    const auto is_unseen = [&](const Member& entry) {
      return path_within(entry.key, field) && !live.contains(entry.key);
    };
    if (!is_blank(sighting.object.state()[field]) && std::ranges::none_of(subject.entries.members(), is_unseen))
      continue;
    plugin::Instance known = sighting.object.instance;
    Value told = declared;
    // A member that has left the declaration has to stay in sight until it is removed.
    if (!type.entry().members.empty()) {
      for (const Value& item : known.state[field].items()) {
        if (std::ranges::count(told.items(), item) == 0) told.push_back(item);
      }
    }
    known.state.set(field, told);
    if (std::optional<Object> object = sighting.reader.by_stub(known, sighting.object.id)) {
      object->uid = sighting.object.uid;
      sighting.object = std::move(*object);
    }
  }
}

Observation observation_of(const Subject& subject, Sighting sighting) {
  const ResourceType& type = sighting.reader.type();
  const Object& object = sighting.object;
  Observation observed{.presence = Presence::present,
                       .uid = object.uid,
                       .found_by = sighting.found_by,
                       .value = visible_value(type, object.state(), subject.body["fields"]),
                       .entries = live_entries(type, object, subject),
                       .overrides = lifecycle_keys_in(object.tags),
                       .matches_intent = sighting.matches_intent,
                       .unready = unready_reason(type, object.state()),
                       .failure = failure_in(type, object.state())};
  if (!type.provider().ledger_only && !object.id.empty()) observed.label = type.name() + " " + object.id;
  if (auto other = other_stack_in(object.tags[marker_tag].str(), subject.stack, type.provider().plain_tags)) {
    observed.other_stacks.push_back(std::move(*other));
  }
  observed.detail = std::move(sighting);
  return observed;
}

std::optional<Object> look_again(Cloud& cloud, const Subject& subject, const Kin* kin) {
  const Reader reader = reader_for(cloud, subject.type, subject.body["fields"]);
  const Query query = query_of(reader, subject, nullptr, kin);
  std::optional<Object> object = look_for(reader, query).object;
  const std::string marker = object ? object->tags[marker_tag].str() : "";
  const bool is_siblings = kin != nullptr && kin->has(marker) && !is_among(marker, query.markers);
  return is_siblings ? std::nullopt : object;
}

Observation observe_subject(Cloud& cloud, const Subject& subject, Stocks& stocks, const Kin* kin) {
  std::optional<Sighting> recorded;
  if (subject.record) recorded = RecordedLookup(cloud, subject, stocks).run();
  const bool is_namesake = recorded && !recorded->matches_intent && recorded->object.uid != subject.record->uid;
  Observation observed;
  if (!recorded || (is_namesake && !subject.body.is_null())) {
    observed = observe_declared(cloud, subject, stocks, kin);
  } else {
    read_primed_fields(*recorded, subject);
    observed = observation_of(subject, std::move(*recorded));
    check_key(cloud, subject, stocks, observed);
  }
  if (observed.matches_intent) {
    observed.evidence = evidence_of_pending(subject, std::any_cast<const Sighting&>(observed.detail));
    observed.wants_redo = wants_redo(subject, observed);
  }
  return observed;
}

}  // namespace graft::provider
