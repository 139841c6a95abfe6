#include "ledger/envelope.h"

#include <charconv>

#include "core/error.h"
#include "core/gzip.h"

namespace graft::ledger {

std::string seal(std::string_view format, int version, std::string_view content) {
  const std::optional<std::string> packed = gzip(content);
  if (!packed) fail(ErrorKind::terminal, fmt::format("the {} is too large to store", format));
  return fmt::format("graft {} {}\n", format, version) + *packed;
}

int sealed_version(std::string_view format, std::string_view bytes) {
  const std::string prefix = fmt::format("graft {} ", format);
  const std::size_t line_end = bytes.find('\n');
  int version = 0;
  if (bytes.starts_with(prefix) && line_end != std::string_view::npos) {
    std::from_chars(bytes.data() + prefix.size(), bytes.data() + line_end, version);
  }
  return version;
}

std::string unseal(std::string_view format, int newest, std::string_view bytes, std::string_view what) {
  const int version = sealed_version(format, bytes);
  if (version < 1) fail(ErrorKind::terminal, fmt::format("{} is damaged, or is no graft {}", what, format));
  if (version > newest) {
    fail(ErrorKind::terminal, fmt::format("{} has format {}, and this graft reads up to {}", what, version, newest),
         "a newer graft wrote it: use that release or a later one");
  }
  std::optional<std::string> content = gunzip(bytes.substr(bytes.find('\n') + 1));
  if (!content) fail(ErrorKind::terminal, fmt::format("{} is damaged: it is cut off, or its checksum is wrong", what));
  return std::move(*content);
}

}  // namespace graft::ledger
