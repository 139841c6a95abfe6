#include "cel/convert.h"

#include <fmt/core.h>

#include <cmath>

#include "cel/library/library.h"
#include "core/encoding.h"
#include "core/utf8.h"

namespace graft::cel {
namespace {

std::string_view standard_name(Type type) {
  switch (type) {
    case Type::null: return "null_type";
    case Type::optional: return "optional_type";
    case Type::timestamp: return "google.protobuf.Timestamp";
    case Type::duration: return "google.protobuf.Duration";
    default: return name_of(type);
  }
}

std::string real_text(double real) {
  if (std::isnan(real)) return "NaN";
  if (std::isinf(real)) return real < 0 ? "-Infinity" : "Infinity";
  return fmt::format("{}", real);
}

Value collection_value(const Datum& collection) {
  Value::Items items;
  Value::Members members;
  bool sensitive_keys = false;
  for (std::size_t index = 0; index < collection.size(); ++index) {
    std::optional<Value> part = to_value(collection.at(index));
    if (!part) continue;
    if (collection.is(Type::list)) {
      items.push_back(std::move(*part));
    } else {
      sensitive_keys |= collection.key_at(index).sensitive();
      members.push_back({text_of(collection.key_at(index)), std::move(*part)});
    }
  }
  if (collection.is(Type::list)) return Value::list(std::move(items));
  const std::size_t count = members.size();
  Value map = Value::map(std::move(members));
  if (map.size() != count) fault("two keys of the map are the same as text");
  return sensitive_keys ? sensitive(std::move(map)) : map;
}

Value computed_value(const Datum& datum) {
  switch (datum.type()) {
    case Type::null: return {};
    case Type::unknown: return Value::unknown();
    case Type::boolean: return datum.truth();
    case Type::integer:
    case Type::unsigned_integer: return Datum::whole(datum.number()).integer();
    case Type::real:
      if (!std::isfinite(datum.real())) fault("the result is not a finite number");
      return datum.real();
    case Type::bytes: return base64_encode(datum.text());
    case Type::list:
    case Type::map: return collection_value(datum);
    case Type::type: fault(fmt::format("the result is the type {}, not a value", datum.text()));
    default: return text_of(datum);
  }
}

}  // namespace

void Marks::add(const Datum& datum) {
  sensitive |= datum.sensitive();
  unknown |= datum.is(Type::unknown);
}

void Marks::add_deeply(const Datum& datum, Budget& budget) {
  add(datum);
  unknown |= datum.open();
  budget.spend(datum.size());
  budget.spend_on_bytes(datum.text().size());
  for (std::size_t index = 0; index < datum.size(); ++index) {
    if (datum.is(Type::map)) add_deeply(datum.key_at(index), budget);
    add_deeply(datum.at(index), budget);
  }
}

std::string text_of(const Datum& datum) {
  if (datum.source() != nullptr && !datum.source()->spelling().empty()) return datum.source()->spelling();
  switch (datum.type()) {
    case Type::boolean: return datum.truth() ? "true" : "false";
    case Type::integer:
    case Type::unsigned_integer: return fmt::format("{}", datum.number());
    case Type::real: return real_text(datum.real());
    case Type::timestamp: return timestamp_text(datum.number());
    case Type::duration: return billionths_text(datum.number()) + "s";
    case Type::quantity: return billionths_text(datum.number());
    case Type::bytes:
      if (!is_utf8(datum.text())) fault("the bytes are not UTF-8", "use base64.encode()");
      return datum.text();
    case Type::list:
    case Type::map:
      fault(fmt::format("a {} cannot become text", name_of(datum.type())), "use json.marshal() or join()");
    case Type::optional: fault("an optional cannot become text", "use orValue()");
    case Type::null:
    case Type::omitted: fault(fmt::format("{} cannot become text", name_of(datum.type())));
    default: return datum.text();
  }
}

std::optional<Value> to_value(const Datum& datum) {
  if (datum.is(Type::omitted)) return std::nullopt;
  if (datum.is(Type::optional)) return datum.size() == 0 ? std::nullopt : to_value(datum.at(0));
  Value value = datum.source() != nullptr ? *datum.source() : computed_value(datum);
  if (datum.sensitive() && !value.sensitive()) value.mark_sensitive();
  return value;
}

Datum type_of(const Datum& datum) { return Datum(std::string(standard_name(datum.type())), Type::type); }

std::optional<Datum> type_constant(std::string_view name) {
  for (auto index = 0; index <= static_cast<int>(Type::optional); ++index) {
    if (standard_name(static_cast<Type>(index)) == name) return Datum(std::string(name), Type::type);
  }
  return std::nullopt;
}

}  // namespace graft::cel
