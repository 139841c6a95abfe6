#include "core/digests.h"

#include <openssl/evp.h>

#include <array>

#include "core/error.h"

namespace graft {
namespace {

std::string digest_by(const char* algorithm, std::string_view bytes) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  std::size_t size = 0;
  if (EVP_Q_digest(nullptr, algorithm, nullptr, bytes.data(), bytes.size(), digest.data(), &size) != 1) {
    fail(ErrorKind::terminal, fmt::format("OpenSSL cannot compute {}", algorithm));
  }
  return {digest.data(), digest.data() + size};
}

}  // namespace

std::string md5_of(std::string_view bytes) { return digest_by("MD5", bytes); }
std::string sha256_of(std::string_view bytes) { return digest_by("SHA256", bytes); }

}  // namespace graft
