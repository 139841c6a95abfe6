#include "clients/plugin/packing.h"

#include <cstdlib>
#include <limits>
#include <msgpack.hpp>

#include "core/debug_log.h"
#include "core/error.h"
#include "core/json_writer.h"
#include "input/json.h"

namespace graft::plugin {
namespace {

using Kind = Field::Kind;
using Packer = msgpack::packer<msgpack::sbuffer>;

constexpr std::size_t deepest_nesting = 200;

std::uint32_t count_of(std::size_t size) { return static_cast<std::uint32_t>(size); }

void pack_text(Packer& out, std::string_view text) {
  out.pack_str(count_of(text.size())).pack_str_body(text.data(), count_of(text.size()));
}

// The type that a value is sent with where the schema takes any.
Value implied_type(const Value& value) {
  if (value.is_string()) return "string";
  if (value.is_number()) return "number";
  if (value.is_bool()) return "bool";
  if (value.is_list()) {
    Value items = Value::list();
    for (const Value& item : value.items()) items.push_back(implied_type(item));
    return Value::list({"tuple", items});
  }
  if (!value.is_map()) return "dynamic";
  Value members = Value::map();
  for (const Member& member : value.members()) members.set(member.key, implied_type(member.value));
  return Value::list({"object", members});
}

void pack_value(Packer& out, const Value& value, const Field& field, const DynamicTypes* types);

void pack_null(Packer& out, const Field& field) {
  if (field.block && field.is_sequence()) {
    out.pack_array(0);
  } else if (field.block && field.kind == Kind::map) {
    out.pack_map(0);
  } else {
    out.pack_nil();
  }
}

void pack_number(Packer& out, const Value& value) {
  const std::string& digits = value.spelling();
  if (value.is_int()) {
    out.pack_int64(value.as_int());
  } else if (!digits.empty() && digits.find_first_not_of("-0123456789") == std::string::npos) {
    pack_text(out, digits);  // too large for 64 bits
  } else {
    out.pack_double(value.as_double());
  }
}

void pack_dynamic(Packer& out, const Value& value, const Field& field, const DynamicTypes* types) {
  const auto known = types == nullptr ? nullptr : types->type_for(field, value);
  const Value implied = known ? Value() : implied_type(value);
  const std::string json = known ? known->json : to_json(implied);
  out.pack_array(2).pack_bin(count_of(json.size())).pack_bin_body(json.data(), count_of(json.size()));
  if (known) return pack_value(out, value, known->field, nullptr);
  pack_value(out, value, field_of_type(implied), nullptr);
}

void pack_value(Packer& out, const Value& value, const Field& field, const DynamicTypes* types) {
  if (value.is_null()) return pack_null(out, field);
  if (value.is_unknown()) {
    out.pack_ext(1, 0).pack_ext_body("", 1);
    return;
  }
  switch (field.kind) {
    case Kind::string: return pack_text(out, value.as_text());
    case Kind::number: return pack_number(out, value);
    case Kind::dynamic: return pack_dynamic(out, value, field, types);
    case Kind::boolean: out.pack(value.as_bool()); return;
    case Kind::list:
    case Kind::set:
      out.pack_array(count_of(value.size()));
      for (const Value& item : value.items()) pack_value(out, item, field.element(), types);
      return;
    case Kind::tuple:
      if (value.size() != field.parts.size()) {
        fail_at(value.position(), fmt::format("expected a list of {} items", field.parts.size()));
      }
      out.pack_array(count_of(value.size()));
      for (std::size_t i = 0; i < value.size(); ++i) pack_value(out, value.items()[i], field.parts[i], types);
      return;
    case Kind::map:
      out.pack_map(count_of(value.size()));
      for (const Member& member : value.members()) {
        pack_text(out, member.key);
        pack_value(out, member.value, field.element(), types);
      }
      return;
    case Kind::object:
      out.pack_map(count_of(field.parts.size()));
      for (const Field& part : field.parts) {
        pack_text(out, part.name);
        pack_value(out, value[part.name], part, types);
      }
  }
}

[[noreturn]] void fail_malformed() {
  fail(ErrorKind::terminal, "the provider sent a value that does not fit its schema");
}

std::string text_of(const msgpack::object& object) {
  if (object.type == msgpack::type::STR) return {object.via.str.ptr, object.via.str.size};
  if (object.type == msgpack::type::BIN) return {object.via.bin.ptr, object.via.bin.size};
  fail_malformed();
}

Value number_from_text(const std::string& digits) {
  Value number(std::strtod(digits.c_str(), nullptr));
  number.set_spelling(digits);
  return number;
}

Value unpack_number(const msgpack::object& object) {
  switch (object.type) {
    case msgpack::type::NEGATIVE_INTEGER: return object.via.i64;
    case msgpack::type::POSITIVE_INTEGER:
      if (object.via.u64 <= std::numeric_limits<std::int64_t>::max()) return object.via.u64;
      return number_from_text(std::to_string(object.via.u64));
    case msgpack::type::FLOAT32:
    case msgpack::type::FLOAT64: return object.via.f64;
    default: return number_from_text(text_of(object));
  }
}

Value unpack_value(const msgpack::object& object, const Field& field, DynamicTypes* types);

Value unpack_array(const msgpack::object& object, const Field& field, DynamicTypes* types) {
  if (object.type != msgpack::type::ARRAY) fail_malformed();
  const msgpack::object_array& array = object.via.array;
  if (field.kind == Kind::dynamic) {
    if (array.size != 2) fail_malformed();
    const Value type = input::parse_json(text_of(array.ptr[0]), "the provider's type");
    Field given = field_of_type(type);
    Value value = unpack_value(array.ptr[1], given, nullptr);
    if (types != nullptr && type != implied_type(value)) types->remember(field, {to_json(type), std::move(given)});
    return value;
  }
  if (field.kind == Kind::tuple && array.size != field.parts.size()) fail_malformed();
  Value::Items items;
  items.reserve(array.size);
  for (std::size_t i = 0; i < array.size; ++i) {
    items.push_back(unpack_value(array.ptr[i], field.kind == Kind::tuple ? field.parts[i] : field.element(), types));
  }
  return Value::list(std::move(items));
}

Value unpack_map(const msgpack::object& object, const Field& field, DynamicTypes* types) {
  if (object.type != msgpack::type::MAP) fail_malformed();
  Value::Members members;
  members.reserve(object.via.map.size);
  for (std::size_t i = 0; i < object.via.map.size; ++i) {
    std::string key = text_of(object.via.map.ptr[i].key);
    const Field* part = field.kind == Kind::map ? &field.element() : field.part(key);
    if (part == nullptr) fail_malformed();
    members.push_back({std::move(key), unpack_value(object.via.map.ptr[i].val, *part, types)});
  }
  return Value::map(std::move(members));
}

Value unpack_unmarked(const msgpack::object& object, const Field& field, DynamicTypes* types) {
  if (object.type == msgpack::type::EXT) return Value::unknown();
  switch (field.kind) {
    case Kind::string: return text_of(object);
    case Kind::number: return unpack_number(object);
    case Kind::boolean:
      if (object.type != msgpack::type::BOOLEAN) fail_malformed();
      return object.via.boolean;
    case Kind::map:
    case Kind::object: return unpack_map(object, field, types);
    default: return unpack_array(object, field, types);
  }
}

Value unpack_value(const msgpack::object& object, const Field& field, DynamicTypes* types) {
  if (object.is_nil()) return {};
  Value value = unpack_unmarked(object, field, types);
  if (field.sensitive) {
    value.mark_sensitive();
    debug::hide(value);
  }
  return value;
}

}  // namespace

std::string pack(const Value& value, const Field& field, const DynamicTypes* types) {
  debug::hide(value);
  msgpack::sbuffer buffer;
  Packer out(buffer);
  pack_value(out, value, field, types);
  return {buffer.data(), buffer.size()};
}

Value with_dynamic_types(Value value, const Field& field) {
  if (value.is_null()) return value;
  if (field.kind == Kind::dynamic) return Value::map({{"type", implied_type(value)}, {"value", value}});
  if (field.parts.empty()) return value;
  if (value.is_map()) {
    for (Member& member : value.edit_members()) {
      const Field* part = field.kind == Kind::map ? &field.element() : field.part(member.key);
      if (part != nullptr) member.value = with_dynamic_types(member.value, *part);
    }
  } else if (value.is_list() && field.is_sequence()) {
    for (Value& item : value.edit_items()) item = with_dynamic_types(item, field.element());
  }
  return value;
}

Value unpack(std::string_view bytes, const Field& field, DynamicTypes* types) {
  if (bytes.empty()) return {};
  // No count can exceed the number of bytes, so a false one allocates nothing.
  const std::size_t most = bytes.size();
  try {
    const msgpack::unpack_limit limit(most, most, most, most, most, deepest_nesting);
    return unpack_value(msgpack::unpack(bytes.data(), bytes.size(), nullptr, nullptr, limit).get(), field, types);
  } catch (const msgpack::unpack_error&) {
    fail_malformed();
  }
}

}  // namespace graft::plugin
