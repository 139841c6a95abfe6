#include "core/value.h"

#include <algorithm>
#include <bit>

#include "core/error.h"

namespace graft {
namespace {

constexpr std::size_t most_scanned_members = 16;

struct Spelled {
  std::int64_t bits = 0;
  std::string text;
};

template <typename Content>
const Content no_content{};
const Value null_value;

template <typename Members>
auto lower_bound_of(Members& members, std::string_view key) {
  return std::lower_bound(members.begin(), members.end(), key,
                          [](const Member& member, std::string_view wanted) { return wanted.compare(member.key) > 0; });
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

template <typename Content>
struct Value::BoxOf : Box {
  explicit BoxOf(Content given) : content(std::move(given)) {}

  Content content;
};

template <typename Content>
void Value::put_in_box(Content content) {
  Box* box = new BoxOf<Content>(std::move(content));
  if (head_.boxed) let_go();
  data_.box = box;
  head_.boxed = true;
}

template <typename Content>
const Content& Value::content() const {
  return head_.boxed ? static_cast<const BoxOf<Content>*>(data_.box)->content : no_content<Content>;
}

template <typename Content>
Content& Value::edit_content() {
  if (!head_.boxed || data_.box->owners.load(std::memory_order_acquire) > 1) put_in_box(content<Content>());
  return static_cast<BoxOf<Content>*>(data_.box)->content;
}

void Value::let_go() noexcept {
  Box* box = data_.box;
  // A sole owner has nobody to race with, and a load is much cheaper than a locked subtraction.
  if (box->owners.load(std::memory_order_acquire) > 1 && box->owners.fetch_sub(1, std::memory_order_acq_rel) > 1)
    return;
  switch (kind()) {
    case Kind::string: delete static_cast<BoxOf<std::string>*>(box); break;
    case Kind::list: delete static_cast<BoxOf<Items>*>(box); break;
    case Kind::map: delete static_cast<BoxOf<Members>*>(box); break;
    default: delete static_cast<BoxOf<Spelled>*>(box);
  }
}

std::int64_t Value::bits() const { return head_.boxed ? content<Spelled>().bits : data_.bits; }

Value::Value(double value) : head_{Kind::real}, data_{std::bit_cast<std::int64_t>(value)} {}
Value::Value(std::string_view value) : Value(std::string(value)) {}
Value::Value(const char* value) : Value(std::string(value)) {}

Value::Value(std::string value) : head_{Kind::string} {
  if (!value.empty()) put_in_box(std::move(value));
}

Value Value::list(Items items) {
  Value value;
  value.head_.kind = Kind::list;
  if (!items.empty()) value.put_in_box(std::move(items));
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
  value.head_.kind = Kind::map;
  if (!members.empty()) value.put_in_box(std::move(members));
  return value;
}

Value Value::strings(const std::vector<std::string>& texts) { return list(Items(texts.begin(), texts.end())); }

Value Value::unknown() {
  Value value;
  value.head_.kind = Kind::unknown;
  return value;
}

std::string_view Value::kind_name() const {
  switch (kind()) {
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
  fail_at(position(), fmt::format("expected {}, found {}", wanted, kind_name()));
}

bool Value::as_bool() const {
  if (!is_bool()) fail_expecting("true or false");
  return bits() != 0;
}

std::int64_t Value::as_int() const {
  if (!is_int()) fail_expecting("an integer");
  return bits();
}

double Value::as_double() const {
  if (!is_number()) fail_expecting("a number");
  return is_int() ? static_cast<double>(bits()) : std::bit_cast<double>(bits());
}

const std::string& Value::as_string() const {
  if (!is_string()) fail_expecting("a string");
  return content<std::string>();
}

std::string Value::as_text() const {
  if (!is_scalar()) fail_expecting("a string");
  if (is_string()) return as_string();
  if (!spelling().empty()) return spelling();
  if (head_.spelling_lost) {
    fail_at(position(), fmt::format("expected a string, found {}", kind_name()),
            "put it in quotes: the API server does not keep the text of an unquoted value");
  }
  if (is_bool()) return is_true() ? "true" : "false";
  return is_int() ? std::to_string(bits()) : fmt::format("{}", as_double());
}

const std::string& Value::str() const { return is_string() ? content<std::string>() : no_content<std::string>; }

const Value::Items& Value::items() const {
  if (!is_list() && !is_null()) fail_expecting("a list");
  return content<Items>();
}

const Value::Members& Value::members() const {
  if (!is_map() && !is_null()) fail_expecting("a map");
  return content<Members>();
}

std::size_t Value::size() const {
  if (is_list()) return items().size();
  return is_map() ? members().size() : 0;
}

const Value* Value::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  const Members& all = content<Members>();
  // In a small map, comparing lengths first rules most keys out without reading them.
  if (all.size() <= most_scanned_members) {
    for (const Member& member : all) {
      if (member.key == key) return &member.value;
    }
    return nullptr;
  }
  const auto found = lower_bound_of(all, key);
  return found != all.end() && found->key == key ? &found->value : nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  const Value* found = find(key);
  return found != nullptr ? *found : null_value;
}

Value::Items& Value::edit_items() {
  if (is_null()) head_.kind = Kind::list;
  if (!is_list()) fail_expecting("a list");
  return edit_content<Items>();
}

Value::Members& Value::edit_members() {
  if (is_null()) head_.kind = Kind::map;
  if (!is_map()) fail_expecting("a map");
  return edit_content<Members>();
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

const std::string& Value::spelling() const {
  return is_bool() || is_number() ? content<Spelled>().text : no_content<std::string>;
}

void Value::set_spelling(std::string text) {
  if (is_bool() || is_number()) put_in_box(Spelled{bits(), std::move(text)});
}

template <typename Visit>
void Value::edit_deep(const Visit& visit) {
  visit(*this);
  if (!head_.boxed) return;
  if (is_list()) {
    for (Value& item : edit_items()) item.edit_deep(visit);
  } else if (is_map()) {
    for (Member& member : edit_members()) member.value.edit_deep(visit);
  }
}

void Value::mark_spelling_lost() {
  edit_deep([](Value& part) { part.head_.spelling_lost = true; });
}

void Value::mark_sensitive() {
  edit_deep([](Value& part) { part.head_.sensitive = true; });
}

void Value::mark_open() {
  edit_deep([](Value& part) { part.head_.open = part.is_map(); });
}

bool Value::contains_sensitive() const {
  return any_part(*this, [](const Value& part) { return part.sensitive(); });
}

bool Value::contains_unknown() const {
  return any_part(*this, [](const Value& part) { return part.is_unknown(); });
}

bool Value::operator==(const Value& other) const {
  if (kind() != other.kind()) return is_number() && other.is_number() && as_double() == other.as_double();
  switch (kind()) {
    case Kind::boolean:
    case Kind::integer: return bits() == other.bits();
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
