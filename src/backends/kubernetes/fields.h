#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "backends/kubernetes/schema.h"
#include "core/value.h"

// Fields as server-side apply names them: a list item by its keys, and not by its index.
namespace graft::kubernetes {

using Field = std::vector<std::string>;  // each step is f:NAME, k:{KEYS} or v:VALUE
using FieldSet = std::set<Field>;

FieldSet read_fields(const Value& fields_v1);
Value write_fields(const FieldSet& fields);
// As text, a set takes a tenth of the memory that it would as a tree. The empty set is the empty text.
std::string packed_fields(const FieldSet& fields);
FieldSet unpacked_fields(const std::string& text);
// The field itself and all that lies in its value.
void add_fields(FieldSet& fields, Field field, const Value& value, const Type& type);
Field field_at(std::string_view path);  // of a path that has no index

bool names_item(const Field& field);
const Type& type_at(const Type& root, const Field& field);
bool lies_within(const Field& field, const Field& ancestor);
bool touches(const FieldSet& fields, const Field& field);  // it holds the field, or a part of it

std::string item_step(const Value& item, const Type& list);
// The index of the same item in `items`, or their number if it is missing.
std::size_t find_item(const Value::Items& items, const Value& item, const Type& list);
Value items_with_key_of(const Value& item, const Value& items, const Type& list);  // a key may be repeated
bool has_unknown_key(const Value& item, const Type& list);

const Value* find_step(const Value& parent, std::string_view step);  // nullptr if missing
const Value* find_field(const Value& root, const Field& field);
// The outermost part of `field` that `tree` lacks; empty if it lacks none, or if that cannot be told yet.
Field outermost_missing(const Value& tree, const Field& field);
void erase_field(Value& root, const Field& field);
// Its parent must exist. A new list item comes after those that it follows in `order`, another version of the root.
void put_field(Value& root, const Field& field, Value value, const Value& order);
std::string path_of(const Field& field, const Value& root);  // for people, with the indexes that it has in `root`

// The way down a tree that is being walked. It lives on the stack, and costs nothing until it is asked.
struct Trail {
  const Trail* parent = nullptr;
  std::string_view key;
  const Type* list = nullptr;  // set for an item
  const Value* item = nullptr;
  std::size_t index = 0;

  Trail into(std::string_view member) const { return {this, member}; }
  Trail into(const Type& type, const Value::Items& items, std::size_t at) const {
    return {this, {}, &type, &items[at], at};
  }
  std::string path() const;
  Field field() const;
};

}  // namespace graft::kubernetes
