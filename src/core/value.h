#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/position.h"

namespace graft {

struct Member;

// A JSON-like tree. Copies are cheap and independent: texts, lists and maps are shared until one side changes.
// The as_* accessors throw an input error at the value's position when the kind is another.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, integer, real, string, list, map, unknown };
  using Items = std::vector<Value>;
  using Members = std::vector<Member>;  // sorted by key

  // NOLINTBEGIN(google-explicit-constructor): scalars convert, so that trees can be written as literals
  Value() = default;
  template <std::same_as<bool> Bool>
  Value(Bool value) : head_{Kind::boolean}, data_{value ? 1 : 0} {}
  template <std::integral Integer>
  requires(!std::same_as<Integer, bool>) Value(Integer value)
      : head_{Kind::integer}, data_{static_cast<std::int64_t>(value)} {}
  Value(double value);
  Value(std::string value);
  Value(std::string_view value);
  Value(const char* value);
  // NOLINTEND(google-explicit-constructor)

  Value(const Value& other) noexcept : head_(other.head_), data_(other.data_) {
    if (head_.boxed) data_.box->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Value(Value&& other) noexcept : head_(other.head_), data_(other.data_) {
    other.head_.kind = Kind::null;
    other.head_.boxed = false;
  }
  // By value, because `other` may be a part of this one.
  Value& operator=(Value other) noexcept {
    std::swap(head_, other.head_);
    std::swap(data_, other.data_);
    return *this;
  }
  ~Value() {
    if (head_.boxed) let_go();
  }

  static Value list(Items items = {});
  static Value map();
  static Value map(std::initializer_list<Member> members);
  static Value map(Members members);  // in any order; of equal keys, the last is kept
  static Value strings(const std::vector<std::string>& texts);
  static Value unknown();  // known only after apply

  Kind kind() const { return head_.kind; }
  std::string_view kind_name() const;  // "a string", "a list", ...
  bool is_null() const { return head_.kind == Kind::null; }
  bool is_bool() const { return head_.kind == Kind::boolean; }
  bool is_int() const { return head_.kind == Kind::integer; }
  bool is_number() const { return head_.kind == Kind::integer || head_.kind == Kind::real; }
  bool is_string() const { return head_.kind == Kind::string; }
  bool is_scalar() const { return is_bool() || is_number() || is_string(); }
  bool is_list() const { return head_.kind == Kind::list; }
  bool is_map() const { return head_.kind == Kind::map; }
  bool is_unknown() const { return head_.kind == Kind::unknown; }

  bool as_bool() const;
  std::int64_t as_int() const;
  double as_double() const;  // of either kind of number
  const std::string& as_string() const;
  // A scalar as a string field takes it: unquoted 1.30 is "1.30". An error if its source text was lost.
  std::string as_text() const;
  // Lenient reads, for replies in which a field may be missing.
  const std::string& str() const;  // empty unless a string
  bool is_true() const { return is_bool() && bits() != 0; }
  std::int64_t int_or(std::int64_t fallback) const { return is_int() ? bits() : fallback; }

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
  Position position() const { return head_.position; }
  void set_position(Position position) { head_.position = position; }

  // The source text of an unquoted boolean or number, or the digits of a number that a double cannot hold.
  const std::string& spelling() const;
  void set_spelling(std::string text);
  void mark_spelling_lost();  // all the way down: the tree came through an API server's JSON

  // Marks go all the way down, so a part taken from a sensitive value is sensitive.
  bool sensitive() const { return head_.sensitive; }
  void mark_sensitive();
  // An open map may gain members at apply, so a missing one is unknown and not an error.
  bool open() const { return head_.open; }
  void mark_open();

  bool contains_sensitive() const;
  bool contains_unknown() const;

  // Compares data alone: marks, spellings and positions do not count, and 1 equals 1.0.
  bool operator==(const Value& other) const;

 private:
  // A run holds millions of values, so one is three words, and what does not fit is in a box that its copies share.
  struct Box {
    std::atomic<std::size_t> owners = 1;
  };
  template <typename Content>
  struct BoxOf;
  struct Head {
    Kind kind = Kind::null;
    bool boxed = false;  // an empty text, list or map needs no box, nor does a number with no spelling
    bool sensitive = false;
    bool open : 1 = false;
    bool spelling_lost : 1 = false;
    Position position;
  };
  union Data {
    std::int64_t bits;  // of a boolean or a number
    Box* box;
  };

  template <typename Content>
  void put_in_box(Content content);
  template <typename Content>
  const Content& content() const;
  template <typename Content>
  Content& edit_content();
  void let_go() noexcept;
  std::int64_t bits() const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;
  template <typename Visit>
  void edit_deep(const Visit& visit);

  Head head_;
  Data data_{0};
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
