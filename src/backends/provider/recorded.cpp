#include "backends/provider/recorded.h"

#include <algorithm>

#include "backends/provider/backend_state.h"
#include "backends/provider/natural_key.h"
#include "backends/provider/proof.h"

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

ResourceType recorded_type(Cloud& cloud, const Subject& subject, const BackendState& memo) {
  if (!subject.body.is_null() || memo.own_entry.is_null()) return cloud.type(subject.type);
  return {subject.type, cloud.client().schema(), overlaid_entry(subject.type, memo.own_entry)};
}

class RecordedLookup {
 public:
  RecordedLookup(Cloud& cloud, const Subject& subject, ListCaches& caches)
      : record_(*subject.record),
        memo_(BackendState::read(record_.memo)),
        reader_(cloud, recorded_type(cloud, subject, memo_), memo_.region),
        cache_(caches.find(reader_, memo_.key)) {}

  std::optional<FoundObject> run() {
    Time& time = reader_.cloud().time();
    const bool is_recent =
        record_.origin != Origin::adopted && time.unix_seconds() - record_.created_at < lag_seconds &&
        !reader_.type().provider().ledger_only && !(record_.intent && record_.intent->operation == Operation::remove);
    const int looks = !is_recent ? 1 : record_.has_pending_create() ? looks_after_intent : looks_after_create;
    for (int look = 1;; ++look) {
      std::optional<FoundObject> found = record_.has_pending_create() ? find_pending() : find_known();
      if (found || look == looks) return found;
      cache_ = nullptr;
      time.sleep_for(first_lag_pause * (1 << (look - 1)));
    }
  }

 private:
  std::optional<Object> by_memo() const {
    if (cache_ != nullptr) {
      for (const Object& object : cache_->listed()) {
        if (object.id == memo_.id) return object;
      }
    }
    return memo_.recall(reader_);
  }

  std::optional<FoundObject> find_known() const {
    std::optional<Object> object = by_memo();
    if (!object) return std::nullopt;
    Objects twins = memo_.twin.empty() ? Objects() : twins_of(reader_, *object, memo_.twin, memo_.key);
    return FoundObject{reader_, std::move(*object), std::move(twins), "by its id in the ledger"};
  }

  std::optional<FoundObject> find_pending() const {
    const std::string& token = record_.intent->token;
    const std::optional<NaturalKey> key = NaturalKey::of(reader_.type(), memo_.key);
    Objects made =
        is_sought_by_marker(reader_.type(), key) ? marked_with(reader_, memo_.key, token_tags(token)) : Objects();
    std::sort(made.begin(), made.end(), [](const Object& left, const Object& right) { return left.uid < right.uid; });

    std::optional<Object> object = memo_.recall(reader_);
    if (!object && !made.empty()) object = made.front();
    if (!object && (key ? !key->rule().weak : memo_.key.size() != 0)) {
      object =
          look_for(reader_, {.fields = memo_.key, .heeds_weak_keys = false, .only_proofs = true, .has_only_key = true})
              .object;
      if (object && memo_.marked && !has_tags(*object, token_tags(token))) object.reset();
    }
    if (!object) return std::nullopt;
    keep_twins(reader_, *object, token, memo_.key, made);
    return FoundObject{reader_, std::move(*object), std::move(made), "by the create that was interrupted", true};
  }

  const Record& record_;
  BackendState memo_;
  Reader reader_;
  ListCache* cache_;
};

}  // namespace

std::optional<FoundObject> find_recorded(Cloud& cloud, const Subject& subject, ListCaches& caches) {
  return RecordedLookup(cloud, subject, caches).run();
}

Objects twins_of(const Reader& reader, const Object& object, const std::string& token, const Value& fields) {
  if (!has_assigned_id(reader, fields, object, token)) return {};
  Objects twins = marked_with(reader, fields, token_tags(token));
  keep_twins(reader, object, token, fields, twins);
  return twins;
}

}  // namespace graft::provider
