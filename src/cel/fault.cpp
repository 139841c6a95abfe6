#include "cel/fault.h"

#include "core/error.h"

namespace graft::cel {

void fault(std::string message, std::string hint) { throw Fault{std::move(message), std::move(hint)}; }

void Budget::spend(std::size_t steps) {
  if (steps > left_) {
    fail_at({}, fmt::format("the expression passes the cost limit of {} steps", limit),
            "look for a loop inside a loop");
  }
  left_ -= steps;
}

}  // namespace graft::cel
