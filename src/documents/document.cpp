#include "documents/document.h"

#include <algorithm>
#include <set>

#include "core/encoding.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "documents/meanings.h"
#include "documents/rewrite.h"
#include "input/json.h"
#include "input/yaml.h"

namespace graft::documents {
namespace {

std::string fingerprint(const Value& meant) {
  constexpr std::size_t digits = 12;
  return "#" + sha256_hex(to_json(meant)).substr(0, digits);
}

std::string extended(std::string path, const Path& more) {
  for (const Path::Step& step : more.steps()) path = child_path(path, std::get<std::string>(step));
  return path;
}

const OwnedEntry* owned_at(const Record* record, const std::string& path) {
  if (record == nullptr) return nullptr;
  const auto found = std::ranges::find(record->entries, path, &OwnedEntry::path);
  return found == record->entries.end() ? nullptr : &*found;
}

// A block that graft did not add keeps the fields that are not declared, as any adopted object does.
bool is_borrowed_block(const Rule& rule, const OwnedEntry* owned) {
  return rule.codec == Rule::Codec::list && (owned == nullptr || owned->displaced);
}

Names field_names_of(const Value& block) {
  Names names;
  for (const Member& field : block.members()) names.push_back(field.key);
  return names;
}

Value parse_text(const std::string& text, Rule::Codec codec) {
  const std::string_view body = text.starts_with("\xef\xbb\xbf") ? std::string_view(text).substr(3) : text;
  if (trim(body).empty()) return {};
  return codec == Rule::Codec::json ? input::parse_json(std::string(body), "the text") : input::parse_yaml(body);
}

Value marked_as(const Value& source, const Value& value) { return source.sensitive() ? sensitive(value) : value; }

Value without_member(Value map, const std::string& key) {
  map.erase(key);
  return map;
}

}  // namespace

Document::Document(const Rule& rule, std::string root, Normalise normalise)
    : rule_(rule), root_(std::move(root)), holder_(extended(root_, rule.at)), normalise_(std::move(normalise)) {}

Value Document::parse(const Value& value, bool is_declared) const {
  if (value.is_null() || value.is_unknown()) return {};
  const auto refuse = [&](const std::string& why) {
    const std::string_view codec = rule_.codec == Rule::Codec::json ? "JSON" : "YAML";
    const std::string message =
        fmt::format("{}{} cannot be read as {}{}", is_declared ? "" : "the live ", root_,
                    rule_.codec == Rule::Codec::list ? "a list" : codec, value.contains_sensitive() ? "" : ": " + why);
    if (is_declared) fail_at(value.position(), message);
    fail(ErrorKind::terminal, message, "other writers' parts would be lost, so nothing is written; repair it by hand");
  };
  if (rule_.codec == Rule::Codec::list ? !value.is_list() : !value.is_string())
    refuse(fmt::format("it is {}", value.kind_name()));
  if (value.is_list()) return value;
  Value tree;
  try {
    tree = parse_text(value.str(), rule_.codec);
  } catch (const Failure& failure) {
    const Error& cause = failure.error();
    refuse(cause.position.known() ? fmt::format("{} in its line {}", cause.message, cause.position.line)
                                  : cause.message);
  }
  const Value* holder = &tree;
  for (const Path::Step& step : rule_.at.steps()) {
    if (!holder->is_null() && !holder->is_map()) refuse(fmt::format("it has no map with {}", rule_.at.str()));
    holder = &(*holder)[std::get<std::string>(step)];
  }
  const bool is_lone_statement = holder->is_map() && rule_.meaning == Rule::Meaning::aws_statement;
  if (holder->is_scalar() || (holder->size() != 0 && holder->is_map() && !rule_.key.empty() && !is_lone_statement)) {
    refuse(fmt::format("{} is {}, not a list", rule_.at.steps().empty() ? "it" : rule_.at.str(), holder->kind_name()));
  }
  return tree;
}

bool Document::holds_keys(const Value& tree) const {
  const Value* holder = rule_.at.find_in(tree);
  return holder != nullptr && holder->is_map() && rule_.key.empty();
}

Value::Items Document::list_in(const Value& tree) const {
  const Value* holder = rule_.at.find_in(tree);
  if (holder == nullptr || holder->size() == 0 || holds_keys(tree)) return {};
  return holder->is_map() ? Value::Items{*holder} : holder->items();
}

Value Document::meant(const Value& item) const {
  const Value typed = normalise_ ? normalise_(item) : item;
  return marked_as(item,
                   meaning_of(rule_, rule_.codec == Rule::Codec::list ? without_unset(typed, rule_.unset) : typed));
}

// Empty if it has no key.
std::string Document::name_of(const Value& meant) const {
  Value::Items parts = meant.is_scalar() ? Value::Items{meant} : Value::Items();
  for (const std::string& field : rule_.key) {
    const Value* part = Path::parse(field).find_in(meant);
    if (part != nullptr && !part->is_null()) parts.push_back(field == rule_.split ? part->items().front() : *part);
  }
  Names words;
  for (const Value& part : parts) {
    const bool is_shown = !part.contains_sensitive() && part.is_scalar();
    words.push_back(!is_shown ? fingerprint(part) : part.is_string() ? part.str() : to_json(part));
  }
  std::string name = graft::join(words, " ");
  if (rule_.meaning != Rule::Meaning::txt) return name;
  const std::string text = replace_all(name, "\"", "");
  const std::string first_word = lower(text.substr(0, text.find_first_of(" ;")));
  const auto kind = std::ranges::find(rule_.one_each, first_word, [](const std::string& each) { return lower(each); });
  return kind == rule_.one_each.end() ? text : *kind;
}

// Items that share a name share a path here.
std::vector<Document::Item> Document::items_in(const Value::Items& list) const {
  std::vector<Item> items;
  const auto add = [&](const Value& spelt, std::size_t index) {
    Value meaning = meant(spelt);
    const std::string name = meaning.contains_unknown() ? "" : name_of(meaning);
    std::string path = child_path(holder_, name.empty() ? fingerprint(meaning) : name);
    items.push_back({std::move(path), spelt, std::move(meaning), index});
  };
  for (std::size_t index = 0; index < list.size(); ++index) {
    if (rule_.split.empty() || !list[index].contains(rule_.split)) {
      add(list[index], index);
      continue;
    }
    const Value& peers = list[index][rule_.split];
    for (const Value& peer : peers.is_list() ? peers.items() : Value::Items{peers}) {
      Value atom = list[index];
      atom.set(rule_.split, Value::list({peer}));
      add(atom, index);
    }
  }
  return items;
}

// The keys of a map, and all that stands beside the way to it or to the list, by path.
Value Document::members_in(const Value& tree) const {
  Value members = Value::map();
  std::string path = root_;
  const Value* map = &tree;
  for (const Path::Step& step : rule_.at.steps()) {
    const auto& next = std::get<std::string>(step);
    for (const Member& member : map->members()) {
      if (member.key == next || std::ranges::count(rule_.frame, member.key) != 0) continue;
      if (!member.value.is_null()) members.set(child_path(path, member.key), member.value);
    }
    path = child_path(path, next);
    map = &(*map)[next];
  }
  if (!holds_keys(tree)) return members;
  for (const Member& member : map->members()) {
    if (!member.value.is_null()) members.set(child_path(path, member.key), member.value);
  }
  return members;
}

Value Document::without_key(Value meant) const {
  for (const std::string& field : rule_.key) Path::parse(field).erase_in(meant);
  return meant;
}

// Without what the service has filled in, and `other` leaves out.
Value Document::as_far_as(Value meant, const Value& other) const {
  for (const std::string& field : rule_.filled) {
    if (meant.is_map() && !other.contains(field)) meant.erase(field);
  }
  return meant;
}

// With no declaration at hand, only the digest tells which of those fields graft wrote.
Value Document::as_owned(const Value& meant, const std::string& path, const Record* record) const {
  constexpr std::size_t most_tried_fields = 12;
  const OwnedEntry* owned = meant.is_map() ? owned_at(record, path) : nullptr;
  if (owned == nullptr) return meant;
  const Names loose =
      is_borrowed_block(rule_, owned) && meant.size() <= most_tried_fields ? field_names_of(meant) : rule_.filled;
  for (unsigned choice = 0; choice < 1U << loose.size(); ++choice) {
    Value written = meant;
    for (std::size_t bit = 0; bit < loose.size(); ++bit) {
      if ((choice >> bit & 1U) != 0) written.erase(loose[bit]);
    }
    const std::string digest = salted_digest(record->salt, written);
    if (digest == owned->written || digest == owned->pending) return written;
  }
  return meant;
}

bool Document::split_declared(const Value& declared, Value& entries) const {
  const Value tree = parse(declared, true);
  bool all_known = !declared.is_unknown();
  Value own = members_in(tree);
  for (Item& item : items_in(list_in(tree))) {
    all_known = all_known && !item.meant.contains_unknown();
    if (item.meant.contains_unknown() || own[item.path] == item.meant) continue;
    if (own.contains(item.path)) {
      // Some services take two statements with one Sid.
      if (rule_.meaning != Rule::Meaning::aws_statement) {
        fail_at(declared.position(), fmt::format("{} is declared twice", declared.sensitive() ? root_ : item.path),
                "there can be only one");
      }
      item.path = child_path(holder_, fingerprint(item.meant));
    }
    own.set(item.path, item.meant);
  }
  for (const Member& entry : own.members()) entries.set(entry.key, marked_as(declared, entry.value));
  return all_known;
}

void Document::split_live(const Value& live, const Subject& subject, Value& entries) const {
  Value tree;
  try {
    tree = parse(live, false);
  } catch (const Failure&) {
    if (has_part_in(subject, root_)) throw;
  }
  const Record* record = subject.record.get();
  const auto is_ours = [&](const std::string& path) {
    return subject.entries.contains(path) || owned_at(record, path) != nullptr;
  };
  std::vector<Item> items = items_in(list_in(tree));
  for (Item& item : items) {
    const Value* declared = subject.entries.find(item.path);
    item.meant = declared != nullptr ? as_far_as(item.meant, *declared) : as_owned(item.meant, item.path, record);
    if (declared != nullptr && item.meant.is_map() && is_borrowed_block(rule_, owned_at(record, item.path)))
      std::erase_if(item.meant.edit_members(), [&](const Member& field) { return !declared->contains(field.key); });
  }
  // Of several with one name, the declared one has it.
  std::stable_partition(items.begin(), items.end(),
                        [&](const Item& item) { return subject.entries[item.path] == item.meant; });
  Value found = members_in(tree);
  std::set<std::string> taken;
  for (const Item& item : items) taken.insert(item.path);
  for (Item& item : items) {
    if (found.contains(item.path) && found[item.path] != item.meant)
      item.path = child_path(holder_, fingerprint(item.meant));
    // One that is declared with no name is met by the same under any name.
    const Value nameless = without_key(item.meant);
    const std::string by_meaning = child_path(holder_, fingerprint(nameless));
    if (!is_ours(item.path) && is_ours(by_meaning) && taken.insert(by_meaning).second) {
      found.set(by_meaning, nameless);
    } else {
      found.set(item.path, item.meant);
    }
  }
  for (const auto& [path, value] : found.members()) {
    entries.set(path, subject.entries[path].sensitive() ? sensitive(value) : marked_as(live, value));
  }
}

std::optional<Document::Item> Document::find_item(const Value::Items& list, const std::string& path,
                                                  const Value& meant) const {
  const std::vector<Item> items = items_in(list);
  auto found = std::ranges::find(items, meant, [&](const Item& item) { return as_far_as(item.meant, meant); });
  if (found == items.end()) found = std::ranges::find(items, path, &Item::path);
  if (found == items.end())
    found = std::ranges::find(items, meant, [&](const Item& item) { return without_key(item.meant); });
  return found == items.end() ? std::nullopt : std::optional(*found);
}

Value Document::spelling_for(const EntryEdit& edit, const Value& declared_tree, const Value& originals) const {
  const Value* original = edit.releases ? originals.find(edit.path) : nullptr;
  const Value& wanted = edit.after.value();
  for (const Item& item : items_in(original != nullptr ? Value::Items{*original} : list_in(declared_tree))) {
    if (as_far_as(item.meant, wanted) == wanted || (original != nullptr && item.path == edit.path)) return item.spelt;
  }
  return wanted;
}

// An item that changes keeps its place.
void Document::edit_list(Value::Items& list, const EntryEdit& edit, const Value& spelt) const {
  std::optional<Item> old = find_item(list, edit.path, edit.before.value_or(edit.after.value_or(Value())));
  // With nothing before, only a copy is in the way.
  if (old && !edit.before && old->meant != edit.after) old.reset();
  if (old && edit.after && rule_.split.empty()) {
    list[old->index] = spelt;
    const bool hid_fields = rule_.codec == Rule::Codec::list && edit.before && old->meant.is_map();
    for (const std::string& field : hid_fields ? field_names_of(old->meant) : Names()) {
      if (!edit.before->contains(field) && !edit.after->contains(field) && std::ranges::count(rule_.filled, field) == 0)
        list[old->index].set(field, old->spelt[field]);
    }
    return;
  }
  for (const Value gone = old ? old->meant : Value(); old && old->meant == gone; old = find_item(list, "", gone)) {
    Value& item = list[old->index];
    const bool has_peers = !rule_.split.empty() && item[rule_.split].is_list();
    if (has_peers) std::erase(item.edit(rule_.split).edit_items(), old->spelt[rule_.split].items().front());
    if (!has_peers || item[rule_.split].size() == 0) list.erase(list.begin() + static_cast<std::ptrdiff_t>(old->index));
  }
  if (!edit.after) return;
  const auto group = std::ranges::find_if(list, [&](const Value& item) {
    return !rule_.split.empty() && item[rule_.split].is_list() && spelt[rule_.split].size() == 1 &&
           meant(without_member(item, rule_.split)) == meant(without_member(spelt, rule_.split));
  });
  if (group == list.end()) return list.push_back(spelt);
  group->edit(rule_.split).push_back(spelt[rule_.split].items().front());
}

void Document::add_frame(Value& tree, const Value& declared_tree) const {
  for (const std::string& name : rule_.frame) {
    const Value* declared = declared_tree.find(name);
    if (declared == nullptr) continue;
    // The older policy language would take a declared statement's variables for plain text.
    const bool is_newer =
        rule_.meaning == Rule::Meaning::aws_statement && name == "Version" && declared->str() > tree[name].str();
    if (!tree.contains(name) || is_newer) tree.set(name, *declared);
  }
}

Value Document::join(const Value& live, const std::vector<EntryEdit>& edits, const Value& declared,
                     const Value& originals) const {
  const Value before = parse(live, false);
  const Value declared_tree = parse(declared, true);
  const Value* holder = rule_.at.find_in(before);
  const bool is_blank = holder == nullptr || holder->size() == 0;
  const bool has_keys = holds_keys(is_blank && !declared_tree.is_null() ? declared_tree : before);
  if (!is_blank && (has_keys ? !list_in(declared_tree).empty() : holds_keys(declared_tree))) {
    fail(ErrorKind::terminal,
         fmt::format("one of the live and the declared {} is a list, and the other a map", holder_));
  }
  Value tree = before;
  Value::Items list = list_in(before);
  bool is_secret = live.sensitive() || declared.sensitive();
  if (is_blank && has_keys) rule_.at.edit_in(tree) = Value::map();
  for (const EntryEdit& edit : edits) {
    is_secret = is_secret || (edit.after && edit.after->contains_sensitive());
    if (!has_keys && path_within(edit.path, holder_)) {
      edit_list(list, edit, edit.after ? spelling_for(edit, declared_tree, originals) : Value());
      continue;
    }
    const Path inner = Path::parse(edit.path.substr(root_.size() + (edit.path[root_.size()] == '.' ? 1 : 0)));
    if (edit.after) {
      inner.edit_in(tree) = *edit.after;
    } else {
      inner.erase_in(tree);
    }
  }
  if (!has_keys && (tree.is_null() || list != list_in(before))) rule_.at.edit_in(tree) = Value::list(std::move(list));
  if (rule_.codec == Rule::Codec::list) return tree;
  add_frame(tree, declared_tree);
  if (before.is_null() && tree == declared_tree) return declared;
  const bool is_json = rule_.codec == Rule::Codec::json;
  const Value text = is_json ? rewrite_json(live.str(), before, tree) : rewrite_yaml(live.str(), before, tree);
  return is_secret ? sensitive(text) : text;
}

Value Document::original_of(const Value& live, const EntryEdit& edit) const {
  if (!edit.before || !path_within(edit.path, holder_)) return {};
  const std::optional<Item> item = find_item(list_in(parse(live, false)), edit.path, *edit.before);
  return item ? marked_as(*edit.before, item->spelt) : Value();
}

bool Document::is_empty(const Value& value) const {
  const Value tree = parse(value, false);
  return list_in(tree).empty() && members_in(tree).size() == 0;
}

bool has_part_in(const Subject& subject, const std::string& root) {
  const auto is_within = [&](const std::string& path) { return path_within(path, root); };
  return std::ranges::any_of(subject.entries.members(), is_within, &Member::key) ||
         std::ranges::any_of(subject.unknown_entries, is_within) ||
         (subject.record && std::ranges::any_of(subject.record->entries, is_within, &OwnedEntry::path));
}

Value entries_within(const Value& entries, const std::string& root) {
  Value within = Value::map();
  for (const auto& [path, value] : entries.members()) {
    if (path == root || !path_within(path, root)) continue;
    // As a text, since two resources may not share even the fields of one item.
    Path::parse(path.substr(root.size() + (path[root.size()] == '.' ? 1 : 0))).edit_in(within) =
        marked_as(value, to_json(value));
  }
  return within;
}

std::string foreign_entries_note(std::size_t count, const std::string& root) {
  return count == 1 ? fmt::format("1 other entry of {} is left as it is", root)
                    : fmt::format("{} other entries of {} are left as they are", count, root);
}

}  // namespace graft::documents
