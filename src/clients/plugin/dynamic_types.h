#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "clients/plugin/field.h"
#include "core/mutex.h"

namespace graft::plugin {

// A Value does not say whether its null is a missing string or a missing map, or whether its map is an object. A
// provider wants a dynamic attribute back with the type that it gave, so those types are kept. Threads may share it.
class DynamicTypes {
 public:
  struct Type {
    std::string json;
    Field field;
  };

  void remember(const Field& attribute, Type type);
  // The latest that the value fits; null if there is none.
  std::shared_ptr<const Type> type_for(const Field& attribute, const Value& value) const;

 private:
  mutable Mutex mutex_;
  std::map<const Field*, std::vector<std::shared_ptr<const Type>>> by_attribute_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::plugin
