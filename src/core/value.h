#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/position.h"

namespace graft {

struct Member;

// A JSON-like tree. Copies are cheap and independent: lists and maps are shared until one side changes.
// The as_* accessors throw an input error at the value's position when the kind is another.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, integer, real, string, list, map, unknown };
  using Items = std::vector<Value>;
  using Members = std::vector<Member>;  // sorted by key

  // NOLINTBEGIN(google-explicit-constructor): scalars convert, so that trees can be written as literals
  Value() = default;
  template <std::same_as<bool> Bool>
  Value(Bool value) : kind_(Kind::boolean), integer_(value ? 1 : 0) {}
  template <std::integral Integer>
  requires(!std::same_as<Integer, bool>) Value(Integer value)
      : kind_(Kind::integer), integer_(static_cast<std::int64_t>(value)) {}
  Value(double value);
  Value(std::string value);
  Value(std::string_view value);
  Value(const char* value);
  // NOLINTEND(google-explicit-constructor)

  // Out of line, which keeps the variant's machinery out of every other file's build.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  static Value list(Items items = {});
  static Value map();
  static Value map(std::initializer_list<Member> members);
  static Value map(Members members);  // in any order; of equal keys, the last is kept
  static Value strings(const std::vector<std::string>& texts);
  static Value unknown();  // known only after apply

  Kind kind() const { return kind_; }
  std::string_view kind_name() const;  // "a string", "a list", ...
  bool is_null() const { return kind_ == Kind::null; }
  bool is_bool() const { return kind_ == Kind::boolean; }
  bool is_int() const { return kind_ == Kind::integer; }
  bool is_number() const { return kind_ == Kind::integer || kind_ == Kind::real; }
  bool is_string() const { return kind_ == Kind::string; }
  bool is_scalar() const { return is_bool() || is_number() || is_string(); }
  bool is_list() const { return kind_ == Kind::list; }
  bool is_map() const { return kind_ == Kind::map; }
  bool is_unknown() const { return kind_ == Kind::unknown; }

  bool as_bool() const;
  std::int64_t as_int() const;
  double as_double() const;  // of either kind of number
  const std::string& as_string() const;
  // A scalar as a string field takes it: unquoted 1.30 is "1.30". An error if its source text was lost.
  std::string as_text() const;
  // Lenient reads, for replies in which a field may be missing.
  const std::string& str() const;  // empty unless a string
  bool is_true() const { return is_bool() && integer_ != 0; }
  std::int64_t int_or(std::int64_t fallback) const { return is_int() ? integer_ : fallback; }

  // Null reads as an empty list or map, and becomes one when it is changed.
  const Items& items() const;
  const Members& members() const;
  std::size_t size() const;                             // of a list or a map, else 0
  const Value* find(std::string_view key) const;        // nullptr if missing, or if this is not a map
  const Value& operator[](std::string_view key) const;  // null if missing, or if this is not a map
  bool contains(std::string_view key) const { return find(key) != nullptr; }

  Items& edit_items();
  Members& edit_members();            // the caller keeps the keys sorted
  Value& edit(std::string_view key);  // adds a null member if it is missing
  void set(std::string_view key, Value value);
  bool erase(std::string_view key);
  void push_back(Value value);

  // For a member of a map, the position of its key.
  Position position() const { return position_; }
  void set_position(Position position) { position_ = position; }

  // The source text of an unquoted boolean or number, or the digits of a number that a double cannot hold.
  const std::string& spelling() const;
  void set_spelling(std::string text);
  void mark_spelling_lost();  // all the way down: the tree came through an API server's JSON

  // Marks go all the way down, so a part taken from a sensitive value is sensitive.
  bool sensitive() const { return sensitive_; }
  void mark_sensitive();
  // An open map may gain members at apply, so a missing one is unknown and not an error.
  bool open() const { return open_; }
  void mark_open();

  bool contains_sensitive() const;
  bool contains_unknown() const;

  // Compares data alone: marks, spellings and positions do not count, and 1 equals 1.0.
  bool operator==(const Value& other) const;

 private:
  [[noreturn]] void fail_expecting(std::string_view wanted) const;
  template <typename Visit>
  void edit_deep(const Visit& visit);

  Kind kind_ = Kind::null;
  bool sensitive_ = false;
  bool open_ = false;
  bool spelling_lost_ = false;
  Position position_;
  std::int64_t integer_ = 0;  // also a boolean, or the bits of a real
  std::variant<std::string, std::shared_ptr<Items>, std::shared_ptr<Members>> data_;
};

struct Member {
  std::string key;
  Value value;

  bool operator==(const Member&) const = default;
};

// Copies that differ in one mark, for use in expressions.
Value sensitive(Value value);
Value placed(Value value, Position position);

}  // namespace graft
