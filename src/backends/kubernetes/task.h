#pragma once

#include <memory>

#include "backends/kubernetes/address.h"
#include "backends/kubernetes/draft.h"
#include "backends/kubernetes/field_manager.h"
#include "backends/kubernetes/kinds.h"
#include "backends/kubernetes/live.h"
#include "clients/kube/client.h"
#include "model/backend.h"

namespace graft::kubernetes {

// One change to one object, with all that previewing or writing it needs.
struct Task {
  const kube::Client& client;
  Kinds& kinds;
  const Change& change;
  const Subject& subject = change.subject;
  Address address = address_of(subject);
  FieldManager manager{subject};

  std::shared_ptr<const Type> type() const;
  std::string path_in(const kube::ApiResource& resource) const;  // with the field manager as its query
  kube::Call apply(const kube::ApiResource& resource, Value body, bool dry_run = false) const;
  kube::Call update(const kube::ApiResource& resource, const Draft& draft, bool dry_run = false) const;
  kube::Call post(const kube::ApiResource& resource, bool dry_run = false) const;  // a create that is no apply
  Footprint footprint(const Value& live, const Type& type) const;
};

// Preview::detail of an update.
struct UpdateDetail {
  Removals removals;
  Appliers appliers;
};

Preview preview_create(const Task& task);
Preview preview_update(const Task& task);
Preview preview_release(const Task& task);
Preview preview_remove(const Task& task);  // throws if it would take along what graft is not deleting

Written write_create(const Task& task, const Preview& preview);
Written write_update(const Task& task, const Preview& preview);
Written write_release(const Task& task);
Written write_remove(const Task& task);

}  // namespace graft::kubernetes
