#include "model/backend.h"

#include "core/workers.h"

namespace graft {

void observe_singly(const Subjects& subjects, std::size_t at_once, const OnObserved& on_observed,
                    const std::function<Observation(const Subject&)>& look) {
  std::vector<Observation> observations(subjects.size());
  parallel_for(subjects.size(), at_once, [&](std::size_t index) {
    try {
      observations[index] = look(*subjects[index]);
    } catch (const Failure& failure) {
      observations[index].error = failure.error();
    }
  });
  for (std::size_t index = 0; index < subjects.size(); ++index) on_observed(index, std::move(observations[index]));
}

std::string alias_of(const std::string& type, const std::string& uid) { return type + " " + uid; }

std::string provider_of(const std::string& type) { return type.substr(0, type.find('_')); }

}  // namespace graft
