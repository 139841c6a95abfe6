#include "backends/kubernetes/task.h"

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

}  // namespace graft::kubernetes
