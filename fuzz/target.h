#pragma once

// What every fuzz target shares. A Failure is the right answer to bad input; any other exception is a finding.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "core/error.h"

namespace graft::fuzz {

void try_input(std::string_view bytes);

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s\n", property);
  std::abort();
}

}  // namespace graft::fuzz

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry, once in each program
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  graft::Diagnostics().attempt({}, [&] { graft::fuzz::try_input({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
