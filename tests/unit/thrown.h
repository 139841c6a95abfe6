#pragma once

#include <string>

#include "core/error.h"

namespace graft {

// The text of what `step` throws, or "nothing".
template <typename Step>
std::string thrown_by(const Step& step) {
  try {
    step();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "nothing";
}

}  // namespace graft
