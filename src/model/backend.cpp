#include "model/backend.h"

namespace graft {

std::string provider_of(const std::string& type) { return type.substr(0, type.find('_')); }

}  // namespace graft
