#pragma once

#include <string>
#include <string_view>

namespace graft::ledger {

// What graft stores is a line "graft FORMAT VERSION", then gzip, whose checksum finds damage.
std::string seal(std::string_view format, int version, std::string_view content);

// Throws a terminal error that begins with `what` for damage, and for a version after `newest`.
std::string unseal(std::string_view format, int newest, std::string_view bytes, std::string_view what);
int sealed_version(std::string_view format, std::string_view bytes);  // 0 if they are not of that format

}  // namespace graft::ledger
