#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.h"

namespace graft::cel {

using Wide = __int128;
inline constexpr std::int64_t billion = 1'000'000'000;

enum class Type : std::uint8_t {
  null,
  boolean,
  integer,
  unsigned_integer,
  real,
  string,
  bytes,
  list,
  map,
  timestamp,
  duration,
  type,
  optional,
  ip,
  cidr,
  url,
  quantity,
  semver,
  omitted,
  unknown,
};

std::string_view name_of(Type type);  // as messages and signatures spell it
std::optional<Type> type_named(std::string_view name);

// A value during evaluation. It has CEL's types, which are more than Value's. One that comes from the scope is a view
// of the Value there, so selecting from a large object costs nothing, and what is passed on is still the same Value.
class Datum {
 public:
  using Items = std::vector<Datum>;
  using Entries = std::vector<std::pair<Datum, Datum>>;

  Datum() = default;
  template <std::same_as<bool> Bool>
  explicit Datum(Bool value) : number_(value ? 1 : 0), type_(Type::boolean) {}
  explicit Datum(double value);
  explicit Datum(std::string text, Type type = Type::string);
  // Integers, and timestamps, durations and quantities in billionths. A fault if the type cannot hold the number.
  static Datum whole(Wide number, Type type = Type::integer);
  static Datum view(const Value& value);  // `value` must outlive the result
  static Datum list(Items items);
  static Datum map(Entries entries);  // a fault for a repeated key, or one of a type that cannot be a key
  static Datum optional(std::optional<Datum> content);
  static Datum marker(Type type);  // unknown or omitted

  Datum(const Datum& other);
  Datum(Datum&& other) noexcept;
  Datum& operator=(const Datum& other);
  Datum& operator=(Datum&& other) noexcept;
  ~Datum();

  Type type() const { return type_; }
  bool is(Type type) const { return type_ == type; }
  bool is_whole() const { return is(Type::integer) || is(Type::unsigned_integer); }
  bool is_number() const { return is_whole() || is(Type::real); }
  bool is_collection() const { return is(Type::list) || is(Type::map); }

  bool truth() const { return number_ != 0; }
  Wide number() const { return number_; }
  std::int64_t integer() const { return static_cast<std::int64_t>(number_); }
  double real() const;  // of any kind of number
  const std::string& text() const;

  // Of a list, a map in the order of its keys, or an optional. The parts of a sensitive whole are sensitive.
  std::size_t size() const;
  Datum at(std::size_t index) const;
  Datum key_at(std::size_t index) const;
  Datum own_key_at(std::size_t index) const;  // sensitive only if it was so before it became a key
  Items items() const;
  std::optional<Datum> find(const Datum& key) const;

  const Value* source() const { return source_; }
  bool open() const { return source_ != nullptr && source_->open(); }
  bool sensitive() const { return sensitive_; }
  Datum sensitive_if(bool condition) const;

 private:
  struct Content;
  Datum(Type type, Items items, Items keys);

  Wide number_ = 0;  // also a boolean, or the bits of a real
  std::shared_ptr<const Content> content_;
  const Value* source_ = nullptr;
  Type type_ = Type::null;
  bool sensitive_ = false;
  std::uint8_t levels_ = 0;
};

}  // namespace graft::cel
