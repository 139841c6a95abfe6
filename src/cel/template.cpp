#include "cel/template.h"

#include <optional>
#include <set>

#include "cel/free_names.h"
#include "cel/interpolation.h"
#include "cel/parser.h"

namespace graft::cel {
namespace {

// A part of the tree that holds an expression. The rest of the tree is shared with the source.
struct Hole {
  std::size_t index = 0;  // among its parent's items or members
  std::vector<Node> key;
  std::vector<Node> text;
  std::vector<Hole> inner;

  bool changes_value() const { return !text.empty() || !inner.empty(); }
};

const Value& part_of(const Value& collection, std::size_t index) {
  return collection.is_map() ? collection.members()[index].value : collection.items()[index];
}

class HoleFinder {
 public:
  explicit HoleFinder(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  Hole find(const Value& tree) {
    Hole hole;
    hole.text = parse(tree.str(), tree.position());
    for (std::size_t index = 0; index < tree.size(); ++index) {
      const Value& part = part_of(tree, index);
      Hole inner = find(part);
      inner.index = index;
      if (tree.is_map()) inner.key = parse(tree.members()[index].key, part.position());
      if (inner.changes_value() || !inner.key.empty()) hole.inner.push_back(std::move(inner));
    }
    return hole;
  }

  std::vector<Reference> references() const {
    std::vector<Reference> distinct;
    std::set<std::string_view> seen;
    for (const Selection& selection : selections_) {
      if (seen.insert(selection.name).second) distinct.push_back({selection.name, selection.position});
    }
    return distinct;
  }

 private:
  std::vector<Node> parse(std::string_view text, Position position) {
    std::vector<Node> pieces;
    if (holds_expression(text)) diagnostics_.attempt(position, [&] { pieces = parse_pieces(text); });
    for (const Node& piece : pieces) find_free_names(piece, position, selections_);
    return pieces;
  }

  Diagnostics& diagnostics_;
  std::vector<Selection> selections_;
};

// So that a fault in a part that was passed on points to the expression, and not into another resource.
void place_deeply(Value& value, Position position) {
  value.set_position(position);
  if (value.is_list()) {
    for (Value& item : value.edit_items()) place_deeply(item, position);
  } else if (value.is_map()) {
    for (Member& member : value.edit_members()) place_deeply(member.value, position);
  }
}

class HoleFiller {
 public:
  explicit HoleFiller(const Scope& scope) : scope_(scope) {}

  Value fill_root(const Hole& hole, const Value& source) {
    std::optional<Value> value = fill(hole, source);
    diagnostics_.throw_if_any();
    return value ? std::move(*value) : placed({}, source.position());
  }

 private:
  std::optional<Value> fill(const Hole& hole, const Value& source) {
    if (!hole.changes_value()) return source;
    std::optional<Value> value;
    if (hole.text.empty()) {
      value = placed(fill_collection(hole, source), source.position());
    } else {
      value = evaluate(hole.text, source.position());
    }
    if (value && source.sensitive()) value->mark_sensitive();
    return value;
  }

  std::optional<Value> evaluate(const std::vector<Node>& pieces, Position position) {
    std::optional<Value> value = Value::unknown();
    diagnostics_.attempt(position, [&] { value = interpolate(pieces, scope_); });
    if (value) place_deeply(*value, position);
    return value;
  }

  Value fill_collection(const Hole& hole, const Value& source) {
    Value::Items items;
    Value::Members members;
    std::vector<std::pair<Value, Value>> computed_members;
    auto next = hole.inner.begin();
    for (std::size_t index = 0; index < source.size(); ++index) {
      const Value& part = part_of(source, index);
      const Hole* inner = next != hole.inner.end() && next->index == index ? &*next++ : nullptr;
      std::optional<Value> value = inner != nullptr ? fill(*inner, part) : part;
      if (!value) continue;
      if (source.is_list()) {
        items.push_back(std::move(*value));
      } else if (inner == nullptr || inner->key.empty()) {
        members.push_back({source.members()[index].key, std::move(*value)});
      } else if (std::optional<Value> key = evaluate(inner->key, part.position())) {
        computed_members.emplace_back(std::move(*key), std::move(*value));
      }
    }
    if (source.is_list()) return Value::list(std::move(items));
    return with_computed_members(Value::map(std::move(members)), computed_members);
  }

  // A key cannot carry a mark, so an unknown one marks its map.
  Value with_computed_members(Value map, const std::vector<std::pair<Value, Value>>& members) {
    bool any_unknown = false;
    for (const auto& member : members) {
      const Value& key = member.first;
      any_unknown |= key.is_unknown();
      diagnostics_.attempt(key.position(), [&] {
        if (key.contains_sensitive()) refuse_secret_key(key.position());
        if (key.is_unknown()) return;
        if (map.contains(key.as_text()))
          fail_at(key.position(), "this expression gives a key that the map has already");
        map.set(key.as_text(), member.second);
      });
    }
    return any_unknown ? Value::unknown() : map;
  }

  const Scope& scope_;
  Diagnostics diagnostics_;
};

}  // namespace

struct Template::Program {
  Hole root;
  std::vector<Reference> references;
};

Template Template::compile(const Value& tree, Diagnostics& diagnostics) {
  Template compiled = literal(tree);
  HoleFinder finder(diagnostics);
  if (Hole root = finder.find(tree); root.changes_value()) {
    compiled.program_ = std::make_shared<Program>(Program{std::move(root), finder.references()});
  }
  return compiled;
}

Template Template::literal(Value tree) {
  Template constant;
  constant.source_ = std::move(tree);
  return constant;
}

const std::vector<Reference>& Template::references() const {
  static const std::vector<Reference> none;
  return program_ ? program_->references : none;
}

Value Template::evaluate(const Scope& scope) const {
  return program_ ? HoleFiller(scope).fill_root(program_->root, source_) : source_;
}

}  // namespace graft::cel
