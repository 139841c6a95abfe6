#pragma once

#include <optional>
#include <string>

#include "cel/datum.h"
#include "cel/fault.h"

namespace graft::cel {

// What a value, or a function's arguments, pass on to what is computed from them.
struct Marks {
  bool sensitive = false;
  bool unknown = false;

  void add(const Datum& datum);
  void add_deeply(const Datum& datum, Budget& budget);  // also pays for reading all of it
};

// What `string()` gives. A scalar from the input gives its source text. A fault for a type that has no text.
std::string text_of(const Datum& datum);

std::optional<Value> to_value(const Datum& datum);  // nothing for an empty optional and for omit()

Datum type_of(const Datum& datum);
std::optional<Datum> type_constant(std::string_view name);  // `int`, `google.protobuf.Duration`, ...

}  // namespace graft::cel
