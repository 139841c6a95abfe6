#include "ledger/envelope.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>

#include "core/error.h"

namespace graft::ledger {
namespace {

constexpr int gzip_window_bits = 15 + 16;
constexpr std::size_t largest_content = std::size_t{1} << 31;

using StreamGuard = std::unique_ptr<z_stream, int (*)(z_stream*)>;

void feed(z_stream& stream, std::string_view bytes) {
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
}

void drain_into(z_stream& stream, std::string& out, std::size_t offset) {
  stream.next_out = reinterpret_cast<Bytef*>(out.data() + offset);
  stream.avail_out = static_cast<uInt>(out.size() - offset);
}

std::optional<std::string> gunzip(std::string_view bytes) {
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window_bits) != Z_OK) return std::nullopt;
  const StreamGuard guard(&stream, inflateEnd);
  feed(stream, bytes);
  std::string content;
  int status = Z_OK;
  while (status == Z_OK && content.size() < largest_content) {
    content.resize(std::min(largest_content, std::max(content.size() * 2, bytes.size() * 6 + 256)));
    drain_into(stream, content, stream.total_out);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  if (status != Z_STREAM_END || stream.avail_in != 0) return std::nullopt;
  content.resize(stream.total_out);
  return content;
}

}  // namespace

std::string seal(std::string_view format, int version, std::string_view content) {
  z_stream stream{};
  constexpr int memory_level = 8;
  if (content.size() >= largest_content ||
      deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window_bits, memory_level, Z_DEFAULT_STRATEGY) != Z_OK) {
    fail(ErrorKind::terminal, fmt::format("the {} is too large to store", format));
  }
  const StreamGuard guard(&stream, deflateEnd);
  std::string bytes = fmt::format("graft {} {}\n", format, version);
  const std::size_t header = bytes.size();
  bytes.resize(header + deflateBound(&stream, content.size()));
  feed(stream, content);
  drain_into(stream, bytes, header);
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END)
    fail(ErrorKind::terminal, fmt::format("cannot compress the {}", format));
  bytes.resize(header + stream.total_out);
  return bytes;
}

std::string unseal(std::string_view format, int newest, std::string_view bytes, std::string_view what) {
  const std::string prefix = fmt::format("graft {} ", format);
  const std::size_t line_end = bytes.find('\n');
  int version = 0;
  if (bytes.starts_with(prefix) && line_end != std::string_view::npos) {
    std::from_chars(bytes.data() + prefix.size(), bytes.data() + line_end, version);
  }
  if (version < 1) fail(ErrorKind::terminal, fmt::format("{} is damaged, or is no graft {}", what, format));
  if (version > newest) {
    fail(ErrorKind::terminal, fmt::format("{} has format {}, and this graft reads up to {}", what, version, newest),
         "a newer graft wrote it: use that release or a later one");
  }
  std::optional<std::string> content = gunzip(bytes.substr(line_end + 1));
  if (!content) fail(ErrorKind::terminal, fmt::format("{} is damaged: it is cut off, or its checksum is wrong", what));
  return std::move(*content);
}

}  // namespace graft::ledger
