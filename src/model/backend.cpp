#include "model/backend.h"

namespace graft {

void Backend::observe_each(const std::vector<const Subject*>& subjects, const OnObserved& on_observed) {
  std::vector<Observation> observations = observe(subjects);
  for (std::size_t index = 0; index < subjects.size(); ++index) on_observed(index, std::move(observations.at(index)));
}

std::string provider_of(const std::string& type) { return type.substr(0, type.find('_')); }

}  // namespace graft
