#include "backends/kubernetes/task.h"

#include "backends/kubernetes/manifest.h"

namespace graft::kubernetes {

std::shared_ptr<const Type> Task::type() const {
  const std::string& api_version = subject.body["apiVersion"].str();
  const std::optional<Form> form =
      api_version.empty() ? std::nullopt : kinds.form_of(api_version, subject.body["kind"].str());
  return form ? form->type : Schema::custom({});
}

std::string Task::path_in(const kube::ApiResource& resource) const {
  return resource.path(address.space, address.name) + "?fieldManager=" + http::escape(manager.name());
}

// Always forced: conflicts are read from managedFields, and decided on, before anything is sent.
// An apply refuses unknown fields in any case. Validation would have the server parse it again, for duplicate keys.
kube::Call Task::apply(const kube::ApiResource& resource, Value body, bool dry_run) const {
  return {.method = "PATCH",
          .path = path_in(resource) + "&force=true&fieldValidation=Ignore" + (dry_run ? "&dryRun=All" : ""),
          .body = std::move(body),
          .content_type = kube::apply_patch};
}

kube::Call Task::update(const kube::ApiResource& resource, const Draft& draft, bool dry_run) const {
  if (draft.patch.is_null()) return apply(resource, draft.applied, dry_run);
  return {.method = "PATCH",
          .path = path_in(resource) + "&fieldValidation=Strict" + (dry_run ? "&dryRun=All" : ""),
          .body = draft.patch,
          .content_type = kube::merge_patch};
}

kube::Call Task::post(const kube::ApiResource& resource, bool dry_run) const {
  return {.method = "POST",
          .path = resource.collection(address.space) + "?fieldManager=" + http::escape(manager.name()) +
                  "&fieldValidation=Strict" + (dry_run ? "&dryRun=All" : ""),
          .body = subject.body};
}

// The record names each entry of an object that graft made.
Footprint Task::footprint(const Value& live, const Type& type) const {
  const bool is_own = change.operation == Operation::create || was_created(subject, change.observed);
  return Footprint::of(without_identity(is_own ? without_entries(subject.body, address) : subject.body), live, type);
}

}  // namespace graft::kubernetes
