#include "core/value.h"

#include <algorithm>
#include <bit>

#include "core/error.h"

namespace graft {
namespace {

const std::string no_text;
const Value::Items no_items;
const Value::Members no_members;
const Value null_value;

template <typename Members>
auto lower_bound_of(Members& members, std::string_view key) {
  return std::lower_bound(members.begin(), members.end(), key,
                          [](const Member& member, std::string_view wanted) { return wanted.compare(member.key) > 0; });
}

template <typename Container>
Container& unshared(std::shared_ptr<Container>& shared) {
  if (shared.use_count() > 1) shared = std::make_shared<Container>(*shared);
  return *shared;
}

template <typename Test>
bool any_part(const Value& value, const Test& test) {
  if (test(value)) return true;
  if (value.is_list()) {
    return std::any_of(value.items().begin(), value.items().end(),
                       [&](const Value& item) { return any_part(item, test); });
  }
  return value.is_map() && std::any_of(value.members().begin(), value.members().end(),
                                       [&](const Member& member) { return any_part(member.value, test); });
}

}  // namespace

Value::Value(double value) : kind_(Kind::real), integer_(std::bit_cast<std::int64_t>(value)) {}
Value::Value(std::string value) : kind_(Kind::string), data_(std::move(value)) {}
Value::Value(std::string_view value) : Value(std::string(value)) {}
Value::Value(const char* value) : Value(std::string(value)) {}
Value::Value(const Value& other) = default;
Value::~Value() = default;

Value::Value(Value&& other) noexcept
    : kind_(other.kind_),
      sensitive_(other.sensitive_),
      open_(other.open_),
      spelling_lost_(other.spelling_lost_),
      position_(other.position_),
      integer_(other.integer_),
      data_(std::move(other.data_)) {
  other.kind_ = Kind::null;
}

// Both go through a temporary, because `other` may be a part of this value.
Value& Value::operator=(const Value& other) {
  if (this != &other) *this = Value(other);
  return *this;
}

Value& Value::operator=(Value&& other) noexcept {
  Value taken(std::move(other));
  kind_ = taken.kind_;
  sensitive_ = taken.sensitive_;
  open_ = taken.open_;
  spelling_lost_ = taken.spelling_lost_;
  position_ = taken.position_;
  integer_ = taken.integer_;
  data_ = std::move(taken.data_);
  return *this;
}

Value Value::list(Items items) {
  Value value;
  value.kind_ = Kind::list;
  value.data_ = std::make_shared<Items>(std::move(items));
  return value;
}

Value Value::map() { return map(Members{}); }
Value Value::map(std::initializer_list<Member> members) { return map(Members(members)); }

Value Value::map(Members members) {
  const auto not_before = [](const Member& left, const Member& right) { return left.key >= right.key; };
  if (std::adjacent_find(members.begin(), members.end(), not_before) != members.end()) {
    // Sorting pointers moves each member once.
    std::vector<Member*> order;
    order.reserve(members.size());
    for (Member& member : members) order.push_back(&member);
    std::sort(order.begin(), order.end(), [](const Member* left, const Member* right) {
      const int comparison = left->key.compare(right->key);
      return comparison != 0 ? comparison < 0 : left > right;
    });
    Members sorted;
    sorted.reserve(members.size());
    for (Member* member : order) {
      if (sorted.empty() || sorted.back().key != member->key) sorted.push_back(std::move(*member));
    }
    members = std::move(sorted);
  }
  Value value;
  value.kind_ = Kind::map;
  value.data_ = std::make_shared<Members>(std::move(members));
  return value;
}

Value Value::strings(const std::vector<std::string>& texts) { return list(Items(texts.begin(), texts.end())); }

Value Value::unknown() {
  Value value;
  value.kind_ = Kind::unknown;
  return value;
}

std::string_view Value::kind_name() const {
  switch (kind_) {
    case Kind::null: return "null";
    case Kind::boolean: return "a boolean";
    case Kind::integer: return "an integer";
    case Kind::real: return "a number";
    case Kind::string: return "a string";
    case Kind::list: return "a list";
    case Kind::map: return "a map";
    case Kind::unknown: break;
  }
  return "a value that is known only after apply";
}

void Value::fail_expecting(std::string_view wanted) const {
  fail_at(position_, fmt::format("expected {}, found {}", wanted, kind_name()));
}

bool Value::as_bool() const {
  if (!is_bool()) fail_expecting("true or false");
  return integer_ != 0;
}

std::int64_t Value::as_int() const {
  if (!is_int()) fail_expecting("an integer");
  return integer_;
}

double Value::as_double() const {
  if (!is_number()) fail_expecting("a number");
  return is_int() ? static_cast<double>(integer_) : std::bit_cast<double>(integer_);
}

const std::string& Value::as_string() const {
  if (!is_string()) fail_expecting("a string");
  return std::get<std::string>(data_);
}

std::string Value::as_text() const {
  if (!is_scalar()) fail_expecting("a string");
  if (is_string()) return as_string();
  if (!spelling().empty()) return spelling();
  if (spelling_lost_) {
    fail_at(position_, fmt::format("expected a string, found {}", kind_name()),
            "put it in quotes: the API server does not keep the text of an unquoted value");
  }
  if (is_bool()) return is_true() ? "true" : "false";
  return is_int() ? std::to_string(integer_) : fmt::format("{}", as_double());
}

const std::string& Value::str() const { return is_string() ? std::get<std::string>(data_) : no_text; }

const Value::Items& Value::items() const {
  if (is_null()) return no_items;
  if (!is_list()) fail_expecting("a list");
  return *std::get<std::shared_ptr<Items>>(data_);
}

const Value::Members& Value::members() const {
  if (is_null()) return no_members;
  if (!is_map()) fail_expecting("a map");
  return *std::get<std::shared_ptr<Members>>(data_);
}

std::size_t Value::size() const {
  if (is_list()) return items().size();
  return is_map() ? members().size() : 0;
}

const Value* Value::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  const Members& all = members();
  const auto found = lower_bound_of(all, key);
  return found != all.end() && found->key == key ? &found->value : nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  const Value* found = find(key);
  return found != nullptr ? *found : null_value;
}

Value::Items& Value::edit_items() {
  if (is_null()) {
    kind_ = Kind::list;
    data_ = std::make_shared<Items>();
  }
  if (!is_list()) fail_expecting("a list");
  return unshared(std::get<std::shared_ptr<Items>>(data_));
}

Value::Members& Value::edit_members() {
  if (is_null()) {
    kind_ = Kind::map;
    data_ = std::make_shared<Members>();
  }
  if (!is_map()) fail_expecting("a map");
  return unshared(std::get<std::shared_ptr<Members>>(data_));
}

Value& Value::edit(std::string_view key) {
  Members& all = edit_members();
  auto found = lower_bound_of(all, key);
  if (found == all.end() || found->key != key) found = all.insert(found, Member{std::string(key), {}});
  return found->value;
}

void Value::set(std::string_view key, Value value) { edit(key) = std::move(value); }

bool Value::erase(std::string_view key) {
  if (!contains(key)) return false;
  Members& all = edit_members();
  all.erase(lower_bound_of(all, key));
  return true;
}

void Value::push_back(Value value) { edit_items().push_back(std::move(value)); }

const std::string& Value::spelling() const { return is_bool() || is_number() ? std::get<std::string>(data_) : no_text; }

void Value::set_spelling(std::string text) {
  if (is_bool() || is_number()) data_ = std::move(text);
}

template <typename Visit>
void Value::edit_deep(const Visit& visit) {
  visit(*this);
  if (is_list()) {
    for (Value& item : edit_items()) item.edit_deep(visit);
  } else if (is_map()) {
    for (Member& member : edit_members()) member.value.edit_deep(visit);
  }
}

void Value::mark_spelling_lost() {
  edit_deep([](Value& part) { part.spelling_lost_ = true; });
}

void Value::mark_sensitive() {
  edit_deep([](Value& part) { part.sensitive_ = true; });
}

void Value::mark_open() {
  edit_deep([](Value& part) { part.open_ = part.is_map(); });
}

bool Value::contains_sensitive() const {
  return any_part(*this, [](const Value& part) { return part.sensitive(); });
}

bool Value::contains_unknown() const {
  return any_part(*this, [](const Value& part) { return part.is_unknown(); });
}

bool Value::operator==(const Value& other) const {
  if (kind_ != other.kind_) return is_number() && other.is_number() && as_double() == other.as_double();
  switch (kind_) {
    case Kind::boolean:
    case Kind::integer: return integer_ == other.integer_;
    case Kind::real: return as_double() == other.as_double();
    case Kind::string: return str() == other.str();
    case Kind::list: return &items() == &other.items() || items() == other.items();
    case Kind::map: return &members() == &other.members() || members() == other.members();
    case Kind::null:
    case Kind::unknown: break;
  }
  return true;
}

Value sensitive(Value value) {
  value.mark_sensitive();
  return value;
}

Value placed(Value value, Position position) {
  value.set_position(position);
  return value;
}

}  // namespace graft
