#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "cel/functions.h"

namespace graft::cel {

using Library = std::vector<Overload>;

// Of one function's overloads, the first that fits is taken.
Library operators();
Library conversions();
Library optionals();
Library strings();
Library formatting();
Library lists();
Library math();
Library times();
Library encodings();
Library patterns();
Library networks();
Library urls();
Library quantities();
Library versions();

std::string timestamp_text(Wide nanoseconds);
std::string billionths_text(Wide billionths);  // "1.5"
Datum sorted_by_key(Datum::Entries items_and_keys);
Datum extreme_of(const Datum::Items& items, bool greatest);

// For functions such as isIP(), which ask whether another would succeed.
template <Datum (*Parse)(Call)>
Datum succeeds(Call call) {
  try {
    Parse(call);
    return Datum(true);
  } catch (const Fault&) {
    call.budget.spend(100);
    return Datum(false);
  }
}

}  // namespace graft::cel
