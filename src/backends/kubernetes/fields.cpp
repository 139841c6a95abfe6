#include "backends/kubernetes/fields.h"

#include <algorithm>

#include "core/json_writer.h"
#include "core/path.h"
#include "input/json.h"

namespace graft::kubernetes {
namespace {

bool names_member(std::string_view step) { return step.starts_with("f:"); }

Value step_content(std::string_view step) { return input::parse_json(std::string(step.substr(2)), "a managed field"); }

// Go escapes more characters in JSON than graft does.
std::string in_own_spelling(const std::string& step) {
  if (names_member(step) || step.find('\\') == std::string::npos) return step;
  return step.substr(0, 2) + to_json(step_content(step));
}

void flatten_fields(const Value& node, Field& here, FieldSet& fields) {
  if (!here.empty() && (node.size() == 0 || node.contains("."))) fields.insert(here);
  for (const Member& member : node.members()) {
    if (member.key == ".") continue;
    here.push_back(in_own_spelling(member.key));
    flatten_fields(member.value, here, fields);
    here.pop_back();
  }
}

// With no schema at hand, a declared item may lack a key that the server gave its default.
bool has_keys(const Value& item, const Value& keys) {
  bool any = false;
  for (const Member& key : keys.members()) {
    const Value* own = item.find(key.key);
    if (own != nullptr && *own != key.value) return false;
    any = any || own != nullptr;
  }
  return any;
}

bool has_same_key(const Value& item, const Value& other, const Type& list) {
  if (list.keys.empty()) return other == item;
  return std::all_of(list.keys.begin(), list.keys.end(),
                     [&](const std::string& key) { return other[key] == item[key]; });
}

std::size_t index_of_step(const Value::Items& items, std::string_view step) {
  const Value content = step_content(step);
  const auto matches = [&](const Value& item) { return step[0] == 'k' ? has_keys(item, content) : item == content; };
  return static_cast<std::size_t>(std::find_if(items.begin(), items.end(), matches) - items.begin());
}

Value& edit_parent(Value& root, const Field& field) {
  Value* here = &root;
  for (auto step = field.begin(); step + 1 != field.end(); ++step) {
    here = names_member(*step) ? &here->edit(step->substr(2))
                               : &here->edit_items().at(index_of_step(here->items(), *step));
  }
  return *here;
}

// The step for another item of the list that `step` leads into.
std::string sibling_step(std::string_view step, const Value& item) {
  if (step[0] != 'k') return "v:" + to_json(item);
  Value keys = step_content(step);
  for (Member& key : keys.edit_members()) key.value = item[key.key];
  return "k:" + to_json(keys);
}

std::size_t place_among(const Value::Items& items, std::string_view step, const Value* order) {
  if (order == nullptr || !order->is_list()) return items.size();
  for (std::size_t before = index_of_step(order->items(), step); before > 0; --before) {
    const std::size_t at = index_of_step(items, sibling_step(step, order->items()[before - 1]));
    if (at < items.size()) return at + 1;
  }
  return 0;
}

}  // namespace

FieldSet read_fields(const Value& fields_v1) {
  FieldSet fields;
  Field here;
  flatten_fields(fields_v1, here, fields);
  return fields;
}

Value write_fields(const FieldSet& fields) {
  Value root = Value::map();
  for (auto field = fields.begin(); field != fields.end(); ++field) {
    Value* node = &root;
    for (const std::string& step : *field) node = &node->edit(step);
    const auto next = std::next(field);
    *node = next != fields.end() && lies_within(*next, *field) ? Value::map({{".", Value::map()}}) : Value::map();
  }
  return root;
}

std::string packed_fields(const FieldSet& fields) { return fields.empty() ? "" : to_json(write_fields(fields)); }

FieldSet unpacked_fields(const std::string& text) {
  return text.empty() ? FieldSet() : read_fields(input::parse_json(text, "a list of fields in the ledger"));
}

void add_fields(FieldSet& fields, Field field, const Value& value, const Type& type) {
  if (!field.empty()) fields.insert(field);
  if (!type.merges(value)) return;
  field.emplace_back();
  if (value.is_map()) {
    for (const Member& member : value.members()) {
      field.back() = "f:" + member.key;
      add_fields(fields, field, member.value, type.member_or_any(member.key));
    }
    return;
  }
  for (const Value& item : value.items()) {
    field.back() = item_step(item, type);
    add_fields(fields, field, type.keys.empty() ? Value() : item, type.item());
  }
}

Field field_at(std::string_view path) {
  Field field;
  const Path parsed = Path::parse(path);
  for (const Path::Step& step : parsed.steps()) field.push_back("f:" + std::get<std::string>(step));
  return field;
}

bool names_item(const Field& field) { return !field.empty() && !names_member(field.back()); }

const Type& type_at(const Type& root, const Field& field) {
  const Type* type = &root;
  for (const std::string& step : field)
    type = names_member(step) ? &type->member_or_any(step.substr(2)) : &type->item();
  return *type;
}

bool lies_within(const Field& field, const Field& ancestor) {
  return field.size() >= ancestor.size() && std::equal(ancestor.begin(), ancestor.end(), field.begin());
}

bool touches(const FieldSet& fields, const Field& field) {
  const auto next = fields.lower_bound(field);
  return next != fields.end() && lies_within(*next, field);
}

std::string item_step(const Value& item, const Type& list) {
  if (list.keys.empty()) return "v:" + to_json(item);
  Value keys = Value::map();
  for (const std::string& key : list.keys) {
    if (item.contains(key)) keys.set(key, item[key]);
  }
  return "k:" + to_json(keys);
}

std::size_t find_item(const Value::Items& items, const Value& item, const Type& list) {
  const auto matches = [&](const Value& other) { return has_same_key(item, other, list); };
  return static_cast<std::size_t>(std::find_if(items.begin(), items.end(), matches) - items.begin());
}

Value items_with_key_of(const Value& item, const Value& items, const Type& list) {
  Value found = Value::list();
  for (const Value& other : items.items()) {
    if (has_same_key(item, other, list)) found.push_back(other);
  }
  return found;
}

bool has_unknown_key(const Value& item, const Type& list) {
  if (list.keys.empty()) return item.contains_unknown();
  return item.is_unknown() || std::any_of(list.keys.begin(), list.keys.end(),
                                          [&](const std::string& key) { return item[key].is_unknown(); });
}

const Value* find_step(const Value& parent, std::string_view step) {
  if (names_member(step)) return parent.find(step.substr(2));
  if (!parent.is_list()) return nullptr;
  const std::size_t index = index_of_step(parent.items(), step);
  return index < parent.size() ? &parent.items()[index] : nullptr;
}

const Value* find_field(const Value& root, const Field& field) {
  const Value* here = &root;
  for (auto step = field.begin(); step != field.end() && here != nullptr; ++step) here = find_step(*here, *step);
  return here;
}

Field outermost_missing(const Value& tree, const Field& field) {
  const Value* here = &tree;
  for (auto step = field.begin(); step != field.end(); ++step) {
    const Value* next = find_step(*here, *step);
    if (next == nullptr && (here->is_unknown() || (here->is_list() && here->contains_unknown()))) return {};
    // An empty list in an apply holds on to nothing.
    const bool is_hollow = next != nullptr && step + 1 != field.end() && next->is_list() && next->size() == 0;
    if (next == nullptr || is_hollow) return {field.begin(), step + 1};
    here = next;
  }
  return {};
}

void erase_field(Value& root, const Field& field) {
  if (find_field(root, field) == nullptr) return;
  Value& parent = edit_parent(root, field);
  if (names_member(field.back())) {
    parent.erase(field.back().substr(2));
  } else {
    Value::Items& items = parent.edit_items();
    for (std::size_t at = 0; (at = index_of_step(items, field.back())) < items.size();)
      items.erase(items.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

void put_field(Value& root, const Field& field, Value value, const Value& order) {
  Value& parent = edit_parent(root, field);
  const std::string& step = field.back();
  if (names_member(step)) return parent.set(step.substr(2), std::move(value));
  Value::Items& items = parent.edit_items();
  if (const std::size_t index = index_of_step(items, step); index < items.size()) {
    items[index] = std::move(value);
    return;
  }
  const std::size_t at = place_among(items, step, find_field(order, Field(field.begin(), field.end() - 1)));
  items.insert(items.begin() + static_cast<std::ptrdiff_t>(at), std::move(value));
}

std::string path_of(const Field& field, const Value& root) {
  std::string path;
  const Value* here = &root;
  for (const std::string& step : field) {
    path = names_member(step) ? child_path(path, step.substr(2)) : child_path(path, index_of_step(here->items(), step));
    here = find_step(*here, step);
    if (here == nullptr) break;
  }
  return path;
}

std::string Trail::path() const {
  if (parent == nullptr) return {};
  return list != nullptr ? child_path(parent->path(), index) : child_path(parent->path(), key);
}

Field Trail::field() const {
  if (parent == nullptr) return {};
  Field steps = parent->field();
  steps.push_back(list != nullptr ? item_step(*item, *list) : "f:" + std::string(key));
  return steps;
}

}  // namespace graft::kubernetes
