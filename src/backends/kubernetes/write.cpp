#include <algorithm>

#include "backends/kubernetes/advice.h"
#include "backends/kubernetes/draft.h"
#include "backends/kubernetes/manifest.h"
#include "backends/kubernetes/merge.h"
#include "backends/kubernetes/reader.h"
#include "backends/kubernetes/refusals.h"
#include "backends/kubernetes/task.h"
#include "core/path.h"

namespace graft::kubernetes {
namespace {

using namespace std::chrono_literals;

constexpr int most_collisions = 10;
constexpr Duration longest_wait_for_crd = 30s;

Value preconditions_of(const Value& object) {
  const Value& metadata = object["metadata"];
  return Value::map({{"resourceVersion", metadata["resourceVersion"]}, {"uid", metadata["uid"]}});
}

// Follows one object through the requests of one write. Each carries the uid and the resourceVersion last seen.
class Writer {
 public:
  explicit Writer(const Task& task) : task_(task), written_{task.change.observed} {
    if (written_.observed.presence == Presence::present) resource_ = detail_of(written_.observed).resource;
  }

  Written create(BackendState state) {
    const std::string& api_version = task_.subject.body["apiVersion"].str();
    resource_ = task_.kinds.resource_of(task_.address.group, task_.address.kind, api_version);
    if (!resource_ || resource_->api_version != api_version) {
      fail(ErrorKind::transient, fmt::format("the cluster does not serve {} in {}", task_.address.kind, api_version));
    }
    // An apply ignores the resourceVersion of a missing object, and no existing one has this: it can only create.
    Value body = task_.subject.body;
    body.edit("metadata").set("resourceVersion", "1");
    const std::shared_ptr<const Type> type = task_.type();
    const bool is_applied = !obstacle_to_apply(body, *type);
    try {
      send(is_applied ? task_.apply(*resource_, std::move(body)) : task_.post(*resource_));
    } catch (const kube::ApiFailure& failure) {
      refuse_create(failure, state);
      throw;
    }
    settle(state, *type);
    if (!is_applied) give_up_claims(task_.subject.body, state, {});
    return conclude(state);
  }

  Written update(BackendState state, const UpdateDetail& detail) {
    const std::shared_ptr<const Type> type = task_.type();
    const auto compare = [&](const Observation& observed) {
      return contrast(task_.subject, task_.address, *type, observed, state);
    };
    const auto decided_on = [&](const Observation& observed) {
      Value all;
      for (const Difference& difference : compare(observed).open) all.push_back(difference.digest());
      for (const Removal& removal : detail.removals) {
        const Value* value = find_field(observed.value, removal.field);
        all.push_back(value != nullptr ? *value : Value());
      }
      return all;
    };
    insist(
        [&](const Observation& fresh) {
          return has_same_entries(fresh) && decided_on(fresh) == decided_on(written_.observed);
        },
        [&] { apply_changes(compare(written_.observed), *type, state, detail.removals); });
    // What still differs is the server's doing. Later, it could be someone else's.
    settle(state, *type);
    give_up_claims(task_.subject.body, state, removals_still_due(),
                   task_.change.takes_over ? detail.appliers : Appliers());
    keep_verdict_on_leftovers(state, *type, detail.appliers);

    const auto is_dropped = [&](const Field& field) { return find_field(task_.subject.body, field) == nullptr; };
    std::erase_if(state.added, is_dropped);
    for (Loan& loan : state.loans) std::erase_if(loan.fields, is_dropped);
    if (task_.change.takes_over) {
      std::erase_if(state.loans,
                    [&](const Loan& loan) { return detail.appliers.contains(loan.lender["manager"].str()); });
    }
    return conclude(state);
  }

  Written release() {
    const BackendState state = BackendState::read(stored_state_of(task_.subject, written_.observed));
    give_up_claims({}, state, task_.change.edits);
    give_up_claims({}, state, {});  // the server counts a restored entry as ours
    return std::move(written_);
  }

  Written remove() {
    if (written_.observed.terminating) return std::move(written_);
    const bool is_config = task_.address.is("", "ConfigMap");  // someone may have joined a text in it meanwhile
    insist([&](const Observation& fresh) { return !is_config || fresh.value["data"] == live()["data"]; },
           [&] {
             const kube::Call call{.method = "DELETE",
                                   .path = resource_->path(task_.address.space, task_.address.name),
                                   .body = Value::map({{"apiVersion", "v1"},
                                                       {"kind", "DeleteOptions"},
                                                       {"preconditions", preconditions_of(live())},
                                                       {"propagationPolicy", "Background"}})};
             try {
               send(call);
             } catch (const kube::ApiFailure& failure) {
               if (!failure.says_object_is_missing()) throw;
             }
           });
    if (!written_.observed.terminating) written_.observed = {.presence = Presence::absent};
    return std::move(written_);
  }

 private:
  const Value& live() const { return written_.observed.value; }
  FieldOwners owners() const { return {detail_of(written_.observed).managed_fields, task_.manager}; }
  Locator locator() const { return {resource_, task_.address.space, task_.address.name}; }
  Observation observe(Value object) const {
    return observation_of(task_.subject, task_.address, std::move(object), resource_);
  }

  void send(const kube::Call& call) { written_.observed = observe(task_.client.call(call, &written_.warnings)); }

  // Status updates and other writers' fields move the resourceVersion too. A refused request had no effect, so it is
  // made anew for as long as all that the engine decided on is as it was.
  template <typename Same, typename Attempt>
  void insist(const Same& is_same, const Attempt& attempt) {
    for (int collisions = 0;; ++collisions) {
      try {
        return attempt();
      } catch (const kube::ApiFailure& failure) {
        if (!missed_precondition(failure) && failure.code() != 404) throw;
      }
      task_.client.time().sleep_for(backoff(collisions, 5ms, 300ms));
      std::optional<Value> object = read_object(task_.client, locator());
      if (!object || collisions == most_collisions) fail_changed(task_.address);
      Observation fresh = observe(std::move(*object));
      const Observation& known = written_.observed;
      if (fresh.uid != known.uid || fresh.overrides != known.overrides || fresh.other_stacks != known.other_stacks ||
          !is_same(fresh)) {
        fail_changed(task_.address);
      }
      written_.observed = std::move(fresh);
    }
  }

  void patch(Value body) {
    pin(body);
    send({.method = "PATCH",
          .path = task_.path_in(*resource_),
          .body = std::move(body),
          .content_type = kube::merge_patch});
  }

  void pin(Value& body) const {
    for (const char* key : {"resourceVersion", "uid"}) body.edit("metadata").set(key, live()["metadata"][key]);
  }

  void apply_changes(const Contrast& found, const Type& type, const BackendState& state, const Removals& removals) {
    const FieldOwners held = owners();
    const std::vector<EntryEdit> edits = edits_to_make(task_.change.edits, held);
    if (found.open.empty() && removals.empty() && edits.empty()) return;
    const Draft draft = draft_update({task_.subject, live(), type, held, state, edits}, found, removals);
    kube::Call call = task_.update(*resource_, draft);
    pin(call.body);
    send(call);
  }

  // The write may have moved them. What the plan learnt of them still holds, and the next need not ask again.
  void keep_verdict_on_leftovers(BackendState& state, const Type& type, const Appliers& appliers) const {
    if (state.leftovers.empty()) return;
    const FieldOwners held = owners();
    Subject settled = task_.subject;
    settled.record = nullptr;
    const Removals left = leftovers_of({settled, live(), type, held, state, {}}, appliers);
    const bool takes_over = task_.change.takes_over;
    state.leftovers = digest_of_leftovers(takes_over ? left : without_marks(left), live(), takes_over);
  }

  bool has_same_entries(const Observation& fresh) const {
    return std::all_of(task_.change.edits.begin(), task_.change.edits.end(), [&](const EntryEdit& edit) {
      return fresh.entries[edit.path] == written_.observed.entries[edit.path];
    });
  }

  // An apply removes only the entries that its manager held.
  std::vector<EntryEdit> removals_still_due() const {
    std::vector<EntryEdit> due = task_.change.edits;
    std::erase_if(
        due, [&](const EntryEdit& edit) { return edit.after || edit.before != written_.observed.entries[edit.path]; });
    return due;
  }

  // An entry that keeps graft's value passes to another holder, which could not restore it if its lender had it back.
  std::vector<Loan> loans_due(const BackendState& state) const {
    std::vector<Loan> loans = state.loans;
    if (loans.empty()) return loans;
    for (const Member& entry : written_.observed.entries.members()) {
      if (std::ranges::count(task_.change.edits, entry.key, &EntryEdit::path) != 0) continue;
      for (Loan& loan : loans) loan.fields.erase(field_at(entry.key));
    }
    return loans;
  }

  void give_up_claims(const Value& declared, const BackendState& state, const std::vector<EntryEdit>& wanted,
                      const Appliers& succeeded = {}) {
    insist([&](const Observation& fresh) { return wanted.empty() || has_same_entries(fresh); },
           [&] {
             const FieldOwners held = owners();
             const std::vector<EntryEdit> edits = edits_to_make(wanted, held);
             const std::optional<Value> narrowed = held.narrowed_to(declared, loans_due(state), succeeded);
             if (edits.empty() && !narrowed) return;
             Value body;
             for (const EntryEdit& edit : edits) Path::parse(edit.path).edit_in(body) = edit.after.value_or(Value());
             if (narrowed) body.edit("metadata").set("managedFields", *narrowed);
             patch(std::move(body));
           });
  }

  void refuse_create(const kube::ApiFailure& failure, BackendState& state) const {
    if (state.creates_bare && failure.code() < 500 && task_.change.journal) {
      state.creates_bare = false;  // whatever has this name now, graft did not make it
      task_.change.journal(state.write());
    }
    const std::string& message = failure.error().message;
    if (missed_precondition(failure)) {
      fail(ErrorKind::transient, fmt::format("{} was created meanwhile by someone else", task_.address.label()));
    }
    if (lacks_service_account(failure)) fail(ErrorKind::transient, message);
    if (failure.code() == 404 && failure.status()["details"]["kind"].str() == "namespaces") {
      fail(ErrorKind::terminal, message, "create the Namespace, or add it to the stack");
    }
  }

  void settle(BackendState& state, const Type& type) {
    const std::set<std::string> known = std::exchange(state.settled, {});
    const auto keep = [&](const std::string& path, const std::string& digest, bool is_plain) {
      state.settled.insert(digest);
      if (is_plain && !known.contains(digest)) {
        written_.warnings.push_back(path +
                                    " is not as declared: the server changed it, and graft will not write it again");
      }
    };
    for (const Difference& difference : contrast(task_.subject, task_.address, type, written_.observed, {}).open) {
      keep(difference.path, difference.digest(), difference.kind != Difference::Kind::doubtful);
    }
    for (const auto& [path, digest] :
         unmet_entries(task_.subject, entries_of(live(), task_.address), task_.change.salt)) {
      keep(path, digest, true);
    }
    state.footprint = task_.footprint(live(), type);
  }

  Written conclude(BackendState& state) {
    state.creates_bare = false;
    written_.memo = state.write();
    // The write stands whatever comes of this, and the CRD's objects report their own trouble.
    if (task_.address.is_crd()) Diagnostics().attempt({}, [&] { wait_until_served(); });
    return std::move(written_);
  }

  bool is_served() const {
    const Value& spec = live()["spec"];
    kube::Discovery& discovery = task_.client.discovery();
    return std::all_of(spec["versions"].items().begin(), spec["versions"].items().end(), [&](const Value& version) {
      const std::string api_version = spec["group"].str() + "/" + version["name"].str();
      discovery.forget(api_version);
      return !version["served"].is_true() || discovery.find(api_version, spec["names"]["kind"].str());
    });
  }

  void wait_until_served() {
    const auto deadline = task_.client.time().now() + longest_wait_for_crd;
    for (int attempt = 0; !written_.observed.unready.empty() || !is_served(); ++attempt) {
      if (task_.client.time().now() > deadline || written_.observed.unready.starts_with("NamesAccepted")) {
        written_.warnings.push_back("the cluster does not serve its kind yet. " + written_.observed.unready);
        return;
      }
      task_.client.time().sleep_for(backoff(attempt, 20ms, 500ms));
      std::optional<Value> object = read_object(task_.client, locator());
      if (!object || (*object)["metadata"]["uid"].str() != written_.observed.uid) return;
      written_.observed = observe(std::move(*object));
    }
  }

  const Task& task_;
  Written written_;
  std::shared_ptr<const kube::ApiResource> resource_;
};

BackendState memo_for(const Task& task, const Preview& preview) {
  return BackendState::read(preview.memo ? *preview.memo : stored_state_of(task.subject, task.change.observed));
}

}  // namespace

Written write_create(const Task& task, const Preview& preview) { return Writer(task).create(memo_for(task, preview)); }
Written write_update(const Task& task, const Preview& preview) {
  const auto* detail = std::any_cast<UpdateDetail>(&preview.detail);
  return Writer(task).update(memo_for(task, preview), detail != nullptr ? *detail : UpdateDetail());
}
Written write_release(const Task& task) { return Writer(task).release(); }
Written write_remove(const Task& task) { return Writer(task).remove(); }

}  // namespace graft::kubernetes
