#include <openssl/evp.h>

#include <cmath>

#include "cel/convert.h"
#include "cel/library/library.h"
#include "core/encoding.h"
#include "core/error.h"
#include "core/json_writer.h"
#include "input/json.h"

namespace graft::cel {
namespace {

std::string digest_of(std::string_view bytes, const EVP_MD* algorithm) {
  std::string digest(static_cast<std::size_t>(EVP_MD_get_size(algorithm)), '\0');
  auto* out = reinterpret_cast<unsigned char*>(digest.data());
  if (EVP_Digest(bytes.data(), bytes.size(), out, nullptr, algorithm, nullptr) != 1) {
    fault("this system's OpenSSL does not offer the hash");
  }
  return digest;
}

Datum fnv_hash(Call call) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : call[0].text()) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(hash >> shift);
  return Datum(std::move(bytes), Type::bytes);
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

// Names are made from this, so it gives what kro gives, which repeats after eight characters.
Datum seeded_string(Call call) {
  constexpr std::string_view alphabet = "0123456789abcdefghijklmnopqrstuvwxyz";
  if (call[0].number() <= 0) fault("random.seededString() needs a length of 1 or more");
  const auto length = static_cast<std::size_t>(call[0].number());
  call.budget.spend(length);
  const std::string digest = digest_of(call[1].text(), EVP_sha256());
  std::string text;
  while (text.size() < length) {
    text += alphabet[big_endian(digest.substr(text.size() * 4 % digest.size(), 4)) % alphabet.size()];
  }
  return Datum(std::move(text));
}

Datum seeded_integer(Call call) {
  const Wide span = call[1].number() - call[0].number();
  if (span <= 0) fault("random.seededInt() needs a minimum below its maximum");
  return Datum::whole(call[0].number() + big_endian(digest_of(call[2].text(), EVP_sha256()).substr(0, 8)) % span);
}

Datum encode_base64(Call call) { return Datum(base64_encode(call[0].text())); }

Datum decode_base64(Call call) {
  std::optional<std::string> bytes = base64_decode(call[0].text());
  if (!bytes) fault("the string is not base64");
  return Datum(std::move(*bytes), Type::bytes);
}

// Numbers are doubles, as in kro, unless that would lose digits.
Datum from_json(const Value& value) {
  if (value.is_list()) {
    Datum::Items items;
    for (const Value& item : value.items()) items.push_back(from_json(item));
    return Datum::list(std::move(items));
  }
  if (value.is_map()) {
    Datum::Entries entries;
    for (const Member& member : value.members()) entries.emplace_back(Datum(member.key), from_json(member.value));
    return Datum::map(std::move(entries));
  }
  if (value.is_int() && std::abs(value.as_double()) >= 0x1p53) return Datum::whole(value.as_int());
  if (value.is_number()) return Datum(value.as_double());
  if (value.is_bool()) return Datum(value.as_bool());
  return value.is_string() ? Datum(value.str()) : Datum();
}

Datum unmarshal_json(Call call) {
  call.budget.spend(call[0].text().size() / 2);
  Value parsed;
  try {
    parsed = input::parse_json(call[0].text(), "the string");
  } catch (const Failure& failure) {
    fault(failure.error().message);
  }
  return from_json(parsed);
}

}  // namespace

Library encodings() {
  return {
      {"base64.encode(bytes)", encode_base64},
      {"base64.encode(string)", encode_base64},
      {"base64.decode(string)", decode_base64},
      {"json.marshal(any)", [](Call call) { return Datum(to_json(to_value(call[0]).value_or(Value()))); }},
      {"json.unmarshal(string)", unmarshal_json},
      {"hash.sha256(string)", [](Call call) { return Datum(digest_of(call[0].text(), EVP_sha256()), Type::bytes); }},
      {"hash.md5(string)", [](Call call) { return Datum(digest_of(call[0].text(), EVP_md5()), Type::bytes); }},
      {"hash.fnv64a(string)", fnv_hash},
      {"random.seededString(int, string)", seeded_string},
      {"random.seededInt(int, int, string)", seeded_integer},
  };
}

}  // namespace graft::cel
