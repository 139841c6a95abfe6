#include "model/record.h"

#include "core/encoding.h"
#include "core/json_writer.h"

namespace graft {

std::string salted_digest(std::string_view salt, const Value& value) {
  constexpr std::size_t digits = 24;
  std::string text(salt);
  append_json(text, value);
  return sha256_hex(text).substr(0, digits);
}

}  // namespace graft
