#include "backends/provider/observer.h"

#include <algorithm>
#include <thread>

#include "backends/provider/entries.h"
#include "backends/provider/lookup.h"
#include "backends/provider/marker.h"
#include "backends/provider/meaning.h"
#include "backends/provider/memo.h"
#include "backends/provider/natural_key.h"

namespace graft::provider {
namespace {

// A cloud's reads may lag its creates by some seconds.
constexpr std::int64_t lag_seconds = 60;
constexpr Duration first_lag_pause{500};
constexpr int looks_after_create = 4;
constexpr int looks_after_intent = 3;

Value token_tags(const std::string& token) { return Value::map({{std::string(token_tag), token}}); }

// Finds the object that a record speaks of, or that its pending create made.
class RecordedLookup {
 public:
  RecordedLookup(Cloud& cloud, const Subject& subject, Stocks& stocks)
      : record_(*subject.record),
        memo_(Memo::read(record_.memo)),
        reader_(cloud, cloud.type(subject.type), memo_.region),
        stock_(stocks.find(reader_, memo_.key)) {}

  std::optional<Sighting> run() {
    const bool is_recent = record_.origin == Origin::created && unix_seconds() - record_.created_at < lag_seconds &&
                           !reader_.type().provider().ledger_only &&
                           !(record_.intent && record_.intent->operation == Operation::remove);
    const int looks = !is_recent ? 1 : record_.has_pending_create() ? looks_after_intent : looks_after_create;
    for (int look = 1;; ++look) {
      std::optional<Sighting> sighting = record_.has_pending_create() ? find_pending() : find_known();
      if (sighting || look == looks) return sighting;
      stock_ = nullptr;
      std::this_thread::sleep_for(first_lag_pause * (1 << (look - 1)));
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
    if (!object && key && !key->rule().weak) {
      object = look_for(reader_, {.fields = memo_.key, .heeds_weak_keys = false}).object;
      if (object && memo_.marked && !has_tags(*object, token_tags(token))) object.reset();
    }
    if (!object) return std::nullopt;
    std::erase_if(made, [&](const Object& each) { return each.uid == object->uid; });
    return Sighting{reader_, std::move(*object), std::move(made), "by the create that was interrupted", true};
  }

  const Record& record_;
  Memo memo_;
  Reader reader_;
  Stock* stock_;
};

std::optional<Sighting> find_declared(Cloud& cloud, const Subject& subject, Stocks& stocks, const Kin* kin) {
  if (subject.body.is_null() || cloud.type(subject.type).provider().ledger_only) return std::nullopt;
  const Value& fields = subject.body["fields"];
  const Reader reader = reader_for(cloud, subject.type, fields);
  const bool plain = reader.type().provider().plain_tags;
  const auto is_another = [&](const Object& object) {
    const std::string& marker = object.tags[marker_tag].str();
    return other_stack_in(marker, subject.stack, plain) || (kin != nullptr && kin->has(marker));
  };
  Finding finding =
      look_for(reader, {fields, subject.body["find"], markers_of(subject.stack, subject.slot, plain),
                        stocks.find(reader, fields), subject.lifecycle.adopt, is_another, subject.body["traces"]});
  if (!finding.object) return std::nullopt;
  Sighting sighting{reader, std::move(*finding.object), {}, std::move(finding.found_by)};
  // The search by token may lag this one.
  sighting.matches_intent = subject.record && subject.record->has_pending_create() &&
                            has_tags(sighting.object, token_tags(subject.record->intent->token));
  return sighting;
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
  Objects twins = marked_with(reader, fields, token_tags(token));
  std::erase_if(twins, [&](const Object& twin) { return twin.uid == object.uid; });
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
    known.state.set(field, declared);
    if (std::optional<Object> object = sighting.reader.by_state(known)) sighting.object = std::move(*object);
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
                       .unready = unready_reason(type, object.state())};
  if (!type.provider().ledger_only && !object.id.empty()) observed.label = type.name() + " " + object.id;
  if (auto other = other_stack_in(object.tags[marker_tag].str(), subject.stack, type.provider().plain_tags)) {
    observed.other_stacks.push_back(std::move(*other));
  }
  observed.detail = std::move(sighting);
  return observed;
}

Observation observe_subject(Cloud& cloud, const Subject& subject, Stocks& stocks, const Kin* kin) {
  std::optional<Sighting> sighting;
  if (subject.record) sighting = RecordedLookup(cloud, subject, stocks).run();
  const bool is_namesake = sighting && !sighting->matches_intent && sighting->object.uid != subject.record->uid;
  if (!sighting || (is_namesake && !subject.body.is_null())) sighting = find_declared(cloud, subject, stocks, kin);
  if (!sighting) {
    const ResourceType type = cloud.type(subject.type);
    const bool is_shown = type.provider().ledger_only || NaturalKey::of(type, subject.body["fields"]);
    return {.presence = Presence::absent,
            .absent = is_shown ? Absent::shown_by("by its key") : Absent::not_looked_for("it declares no key")};
  }
  read_primed_fields(*sighting, subject);
  return observation_of(subject, std::move(*sighting));
}

}  // namespace graft::provider
