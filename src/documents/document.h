#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "documents/rule.h"
#include "model/backend.h"

namespace graft::documents {

// Splits a shared value into entries, and joins edits back. An entry's path is where it stands in the document, with an
// item's name in place of its index: `policy.Statement.ReadLogs`. Its value is what it means.
class Document {
 public:
  using Normalise = std::function<Value(const Value& item)>;

  // `root` is the path of the value in its object. The rule must outlive it.
  Document(const Rule& rule, std::string root, Normalise normalise = {});

  // Returns whether all of them can be named yet. Throws an input error if it cannot be parsed.
  bool split_declared(const Value& declared, Value& entries) const;
  // Throws if it cannot be parsed, unless the subject has no part in it.
  void split_live(const Value& live, const Subject& subject, Value& entries) const;

  // What an edit writes is spelt as in `declared`, or as in `originals`, which goes by path.
  Value join(const Value& live, const std::vector<EntryEdit>& edits, const Value& declared,
             const Value& originals = {}) const;
  Value original_of(const Value& live, const EntryEdit& edit) const;  // the item that it overwrites, as it is spelt
  bool is_empty(const Value& value) const;

 private:
  struct Item {
    std::string path;
    Value spelt;
    Value meant;
    std::size_t index = 0;  // in the list; the atoms of a split item share it
  };

  Value parse(const Value& value, bool is_declared) const;
  bool holds_keys(const Value& tree) const;
  Value::Items list_in(const Value& tree) const;
  Value meant(const Value& item) const;
  std::string name_of(const Value& meant) const;
  std::vector<Item> items_in(const Value::Items& list) const;
  Value members_in(const Value& tree) const;
  Value without_key(Value meant) const;
  Value as_far_as(Value meant, const Value& other) const;
  Value as_owned(const Value& meant, const std::string& path, const Record* record) const;
  std::optional<Item> find_item(const Value::Items& list, const std::string& path, const Value& meant) const;
  Value spelling_for(const EntryEdit& edit, const Value& declared_tree, const Value& originals) const;
  void edit_list(Value::Items& list, const EntryEdit& edit, const Value& spelt) const;
  void add_frame(Value& tree, const Value& declared_tree) const;

  const Rule& rule_;
  std::string root_;
  std::string holder_;  // the path of the list or the map
  Normalise normalise_;
};

// Whether the subject declares or owns an entry within `root`.
bool has_part_in(const Subject& subject, const std::string& root);
// The entries within `root`, as a map that stands for the document among Subject::own_fields.
Value entries_within(const Value& entries, const std::string& root);
std::string foreign_entries_note(std::size_t count, const std::string& root);

}  // namespace graft::documents
