#include "cel/datum.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "cel/compare.h"
#include "cel/fault.h"
#include "core/error.h"

namespace graft::cel {
namespace {

constexpr std::array<std::string_view, 20> type_names = {
    "null",     "bool", "int",      "uint", "double", "string", "bytes",    "list",   "map",  "timestamp",
    "duration", "type", "optional", "ip",   "cidr",   "url",    "quantity", "semver", "omit", "unknown"};

bool fits(Wide number, Type type) {
  constexpr Wide year_1 = Wide{-62'135'596'800} * billion;
  constexpr Wide year_10000 = Wide{253'402'300'800} * billion;
  constexpr Wide largest_quantity = Wide{1} << 100;
  switch (type) {
    case Type::unsigned_integer: return number >= 0 && number <= std::numeric_limits<std::uint64_t>::max();
    case Type::timestamp: return number >= year_1 && number < year_10000;
    case Type::quantity: return number >= -largest_quantity && number <= largest_quantity;
    default: return number == static_cast<std::int64_t>(number);
  }
}

int key_family(const Datum& key) { return key.is_number() ? -1 : static_cast<int>(key.type()); }

bool key_before(const Datum& left, const Datum& right) {
  if (key_family(left) != key_family(right)) return key_family(left) < key_family(right);
  return order(left, right) == std::partial_ordering::less;
}

}  // namespace

std::string_view name_of(Type type) { return type_names.at(static_cast<std::size_t>(type)); }

std::optional<Type> type_named(std::string_view name) {
  const auto* found = std::find(type_names.begin(), type_names.end(), name);
  if (found == type_names.end()) return std::nullopt;
  return static_cast<Type>(found - type_names.begin());
}

struct Datum::Content {
  std::string text;
  Items items;
  Items keys;
};

Datum::Datum(const Datum& other) = default;
Datum::Datum(Datum&& other) noexcept = default;
Datum& Datum::operator=(const Datum& other) = default;
Datum& Datum::operator=(Datum&& other) noexcept = default;
Datum::~Datum() = default;

Datum::Datum(double value) : number_(std::bit_cast<std::int64_t>(value)), type_(Type::real) {}

Datum::Datum(std::string text, Type type)
    : content_(std::make_shared<Content>(Content{std::move(text)})), type_(type) {}

Datum::Datum(Type type, Items items, Items keys) : type_(type) {
  for (const Datum& item : items) levels_ = std::max(levels_, item.levels_);
  if (++levels_ > deepest_nesting) fail_at({}, "the expression builds a value that is more than 200 levels deep");
  content_ = std::make_shared<Content>(Content{{}, std::move(items), std::move(keys)});
}

Datum Datum::whole(Wide number, Type type) {
  if (!fits(number, type)) fault(fmt::format("the result is out of the range of {}", name_of(type)));
  Datum datum = marker(type);
  datum.number_ = number;
  return datum;
}

Datum Datum::view(const Value& value) {
  Datum datum;
  switch (value.kind()) {
    case Value::Kind::null: break;
    case Value::Kind::boolean: datum = Datum(value.as_bool()); break;
    case Value::Kind::integer: datum = whole(value.as_int()); break;
    case Value::Kind::real: datum = Datum(value.as_double()); break;
    case Value::Kind::string: datum.type_ = Type::string; break;
    case Value::Kind::list: datum.type_ = Type::list; break;
    case Value::Kind::map: datum.type_ = Type::map; break;
    case Value::Kind::unknown: datum.type_ = Type::unknown; break;
  }
  datum.source_ = &value;
  datum.sensitive_ = value.sensitive();
  return datum;
}

Datum Datum::list(Items items) { return {Type::list, std::move(items), {}}; }

Datum Datum::map(Entries entries) {
  for (const auto& [key, value] : entries) {
    if (!key.is_whole() && !key.is(Type::string) && !key.is(Type::boolean)) {
      fault(fmt::format("a map's key cannot be of type {}", name_of(key.type())));
    }
  }
  std::sort(entries.begin(), entries.end(),
            [](const auto& left, const auto& right) { return key_before(left.first, right.first); });
  Items keys;
  Items values;
  for (auto& [key, value] : entries) {
    if (!keys.empty() && equal(keys.back(), key)) fault("the map has the same key twice");
    keys.push_back(std::move(key));
    values.push_back(std::move(value));
  }
  return {Type::map, std::move(values), std::move(keys)};
}

Datum Datum::optional(std::optional<Datum> content) {
  return {Type::optional, content ? Items{std::move(*content)} : Items{}, {}};
}

Datum Datum::marker(Type type) {
  Datum datum;
  datum.type_ = type;
  return datum;
}

double Datum::real() const { return is(Type::real) ? std::bit_cast<double>(integer()) : static_cast<double>(number_); }

const std::string& Datum::text() const {
  static const std::string none;
  if (source_ != nullptr) return source_->str();
  return content_ ? content_->text : none;
}

std::size_t Datum::size() const {
  if (source_ != nullptr) return source_->size();
  return content_ ? content_->items.size() : 0;
}

Datum Datum::at(std::size_t index) const {
  if (source_ == nullptr) return content_->items[index].sensitive_if(sensitive_);
  return view(is(Type::map) ? source_->members()[index].value : source_->items()[index]).sensitive_if(sensitive_);
}

Datum Datum::key_at(std::size_t index) const { return own_key_at(index).sensitive_if(sensitive_); }

Datum Datum::own_key_at(std::size_t index) const {
  return source_ == nullptr ? content_->keys[index] : Datum(source_->members()[index].key);
}

Datum::Items Datum::items() const {
  Items all;
  all.reserve(size());
  for (std::size_t index = 0; index < size(); ++index) all.push_back(at(index));
  return all;
}

std::optional<Datum> Datum::find(const Datum& key) const {
  if (source_ != nullptr) {
    const Value* found = key.is(Type::string) ? source_->find(key.text()) : nullptr;
    if (found == nullptr) return std::nullopt;
    return view(*found).sensitive_if(sensitive_);
  }
  const Items& keys = content_->keys;
  const auto found = std::lower_bound(keys.begin(), keys.end(), key, key_before);
  if (found == keys.end() || !equal(*found, key)) return std::nullopt;
  return at(static_cast<std::size_t>(found - keys.begin()));
}

Datum Datum::sensitive_if(bool condition) const {
  Datum copy = *this;
  copy.sensitive_ |= condition;
  return copy;
}

}  // namespace graft::cel
