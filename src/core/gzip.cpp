#include "core/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <memory>

namespace graft {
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

}  // namespace

std::optional<std::string> gzip(std::string_view content) {
  z_stream stream{};
  constexpr int memory_level = 8;
  if (content.size() >= largest_content ||
      deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window_bits, memory_level, Z_DEFAULT_STRATEGY) != Z_OK) {
    return std::nullopt;
  }
  const StreamGuard guard(&stream, deflateEnd);
  feed(stream, content);
  std::string bytes;
  int status = Z_OK;
  while (status == Z_OK) {
    bytes.resize(std::max(bytes.size() * 2, content.size() / 4 + 256));
    drain_into(stream, bytes, stream.total_out);
    status = deflate(&stream, Z_FINISH);
  }
  if (status != Z_STREAM_END) return std::nullopt;
  bytes.resize(stream.total_out);
  return bytes;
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

}  // namespace graft
