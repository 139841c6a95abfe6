#include "backends/kubernetes/backend.h"

#include "backends/kubernetes/builtin_kinds.h"
#include "backends/kubernetes/manifest.h"
#include "backends/kubernetes/reader.h"
#include "backends/kubernetes/revert.h"
#include "backends/kubernetes/shared_texts.h"
#include "backends/kubernetes/target.h"
#include "backends/kubernetes/task.h"
#include "backends/kubernetes/typing.h"
#include "core/secrets.h"

namespace graft::kubernetes {
namespace {

Observation absent() { return {.presence = Presence::absent, .absent = Absent::shown_by("by its name")}; }
Observation unseen(const Failure& failure) { return {.presence = Presence::unknown, .error = failure.error()}; }

// At teardown, an object that someone else has made under the recorded name is not the one that is looked for.
bool is_namesake(const Subject& subject, const Observation& observed) {
  return subject.body.is_null() && subject.record && subject.record->uid != observed.uid && !observed.matches_intent;
}

Value own_fields_of(Value manifest) {
  manifest.erase("apiVersion");
  manifest.erase("kind");
  if (manifest["metadata"].is_map()) {
    for (const char* key : {"name", "namespace"}) manifest.edit("metadata").erase(key);
  }
  return manifest;
}

// Nothing tells when each API server has taken up an updated CRD, other than that it stops refusing what that allows.
// A refused request had no effect, so it can be made again.
template <typename Step>
auto once_crd_is_served(const Task& task, const Step& step) {
  for (int attempt = 0;; ++attempt) {
    try {
      return step(task);
    } catch (const kube::ApiFailure& failure) {
      const bool is_by_schema = failure.code() >= 422 && failure.error().kind == ErrorKind::terminal;
      if (!is_by_schema || !task.kinds.may_be_outdated(task.address.group, task.address.kind)) throw;
    }
    task.client.time().sleep_for(backoff(attempt, Duration(50), Duration(2000)));
  }
}

class ClusterBackend final : public Backend {
 public:
  ClusterBackend(const kube::Client& client, std::string space, ReadListener on_read)
      : client_(client.throttled()), kinds_(client_), space_(std::move(space)), on_read_(std::move(on_read)) {}

  Place place() override {
    const std::string uid = client_.discovery().cluster_uid();
    return {uid.empty() ? client_.config().server : uid, "cluster " + client_.config().name};
  }

  void prepare(Subject& subject) override {
    Diagnostics diagnostics;
    check_identity(subject.body, diagnostics);
    diagnostics.throw_if_any();
    Address address = declared_address(subject.body);
    const std::optional<Form> form = form_for(subject);
    Value body = without_server_fields(subject.body);
    if (form) body = typed_by_latest(body, *form->type);
    normalise_entries(body, address, diagnostics);
    diagnostics.throw_if_any();

    const bool is_placed = form ? place_in_namespace(body, address, form->namespaced) : !address.space.empty();
    const bool is_known = is_placed && !address.name.empty() && !address.kind.empty() && body["apiVersion"].is_string();
    if (address.is_crd() && subject.lifecycle.update) kinds_.learn_from_crd(body);
    if (is_known) subject.address = address.str();
    if (address.name.empty()) address.name = unknown_mask;
    subject.label = address.label();
    subject.entries = entries_of(body, address);
    subject.unknown_entries = unknown_entry_maps(body, address);
    subject.holds_data = address.holds_data();
    subject.own_fields = own_fields_of(body);
    subject.body = std::move(body);
    anchor_target(subject);
  }

  void observe(const Subjects& subjects, const OnObserved& on_observed) override {
    std::vector<Locator> locators;
    std::vector<std::size_t> indexes;
    locate(subjects, on_observed, locators, indexes);
    const auto sighted = [&](std::size_t at, std::optional<std::string> version) {
      const Locator& locator = locators[at];
      if (on_read_) on_read_({client_, *locator.resource, locator.space, locator.name, std::move(version)});
    };
    for (std::size_t at = 0; at < locators.size(); ++at) sighted(at, std::nullopt);
    const auto found = [&](std::size_t at, Value object) {
      sighted(at, object["metadata"]["resourceVersion"].str());
      const Subject& subject = *subjects[indexes[at]];
      Observation observed = observation_of(subject, address_of(subject), std::move(object), locators[at].resource);
      if (is_namesake(subject, observed)) observed = absent();
      on_observed(indexes[at], std::move(observed));
    };
    const auto missing = [&](std::size_t at) {
      sighted(at, "");
      on_observed(indexes[at], absent());
    };
    const auto failed = [&](std::size_t at, const Failure& failure) {
      const auto* refusal = dynamic_cast<const kube::ApiFailure*>(&failure);
      if (refusal != nullptr && refusal->code() == 404) kinds_.forget(*locators[at].resource);
      on_observed(indexes[at], unseen(failure));
    };
    read_objects(client_, locators, {found, missing, failed});
  }

  Preview preview(const Change& change) override {
    const Task task{client_, kinds_, change};
    switch (change.operation) {
      case Operation::create: return preview_create(task);
      case Operation::update: return once_crd_is_served(task, preview_update);
      case Operation::release: return preview_reverting_release(task);
      case Operation::remove: break;
    }
    return preview_remove(task);
  }

  Written write(const Change& change, const Preview& preview) override {
    const Task task{client_, kinds_, change};
    Written written = once_crd_is_served(task, [&](const Task&) { return carry_out(task, preview); });
    if (task.address.is_crd() && change.operation == Operation::update) kinds_.note_updated_crd(written.observed.value);
    const Observation& present = written.observed.presence == Presence::present ? written.observed : change.observed;
    if (on_read_ && present.presence == Presence::present) {
      on_read_({client_, *detail_of(present).resource, task.address.space, task.address.name,
                written.observed.value["metadata"]["resourceVersion"].str()});
    }
    return written;
  }

 private:
  static Written carry_out(const Task& task, const Preview& preview) {
    switch (task.change.operation) {
      case Operation::create: return write_create(task, preview);
      case Operation::update: return write_update(task, preview);
      case Operation::release: return write_reverting_release(task);
      case Operation::remove: break;
    }
    return write_remove(task);
  }

  // Nothing if the kind is not known yet, or may come with something that has yet to be written.
  std::optional<Form> form_for(const Subject& subject) {
    const std::string& api_version = subject.body["apiVersion"].str();
    const Value& kind = subject.body["kind"];
    if (api_version.empty() || kind.is_unknown()) return std::nullopt;
    std::optional<Form> form = kinds_.form_of(api_version, kind.str());
    if (form || (subject.awaits_dependency && builtin_group(kube::group_of(api_version)) == nullptr)) return form;
    fail_at(kind.position(), fmt::format("the cluster has no kind \"{}\" in {}", kind.str(), api_version),
            kinds_.hint_for_unknown(api_version, kind.str()));
  }

  // Before a manifest is refused, the schema is looked at again: its CRD may have changed a moment ago.
  Value typed_by_latest(const Value& body, const Type& type) {
    Diagnostics first;
    Value result = typed(body, type, first);
    if (first.errors().empty()) return result;
    const std::optional<Form> latest = kinds_.form_of(body["apiVersion"].str(), body["kind"].str(), true);
    Diagnostics second;
    result = typed(body, latest ? *latest->type : type, second);
    second.throw_if_any();
    return result;
  }

  // Returns whether the namespace is known.
  bool place_in_namespace(Value& body, Address& address, bool namespaced) const {
    if (!body["metadata"].is_map()) return false;
    if (!namespaced) {
      if (body["metadata"].contains("namespace")) body.edit("metadata").erase("namespace");
      address.space.clear();
    } else if (body["metadata"]["namespace"].is_unknown()) {
      return false;
    } else if (address.space.empty()) {
      address.space = space_;
      body.edit("metadata").set("namespace", space_);
    }
    return true;
  }

  // An object of a kind that the cluster does not serve is absent. Each kind is looked up once.
  void locate(const Subjects& subjects, const OnObserved& on_observed, std::vector<Locator>& locators,
              std::vector<std::size_t>& indexes) {
    struct Lookup {
      std::shared_ptr<const kube::ApiResource> resource;
      std::optional<Failure> failure;
    };
    std::map<std::tuple<std::string, std::string, std::string>, Lookup> lookups;
    for (std::size_t index = 0; index < subjects.size(); ++index) {
      Address address = address_of(*subjects[index]);
      if (address.name.empty()) {
        on_observed(index, absent());
        continue;
      }
      const std::string& api_version = subjects[index]->body["apiVersion"].str();
      const auto [entry, is_new] = lookups.try_emplace({address.group, address.kind, api_version});
      Lookup& lookup = entry->second;
      try {
        if (is_new) lookup.resource = kinds_.resource_of(address.group, address.kind, api_version);
      } catch (const Failure& failure) {
        lookup.failure = failure;
      }
      if (!lookup.resource) {
        on_observed(index, lookup.failure ? unseen(*lookup.failure) : absent());
        continue;
      }
      locators.push_back({lookup.resource, std::move(address.space), std::move(address.name)});
      indexes.push_back(index);
    }
  }

  kube::Client client_;
  Kinds kinds_;
  std::string space_;
  ReadListener on_read_;
};

}  // namespace

std::shared_ptr<Backend> make_backend(const kube::Client& client, std::string space, ReadListener on_read) {
  return with_shared_texts(std::make_shared<ClusterBackend>(client, std::move(space), std::move(on_read)));
}

}  // namespace graft::kubernetes
