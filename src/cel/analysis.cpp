#include "cel/analysis.h"

#include <algorithm>
#include <cctype>

#include "cel/convert.h"
#include "cel/free_names.h"
#include "cel/parser.h"
#include "cel/selection.h"

namespace graft::cel {
namespace {

bool evaluates_every_child(Operation operation) {
  return operation == Operation::call || operation == Operation::list || operation == Operation::map ||
         operation == Operation::bind;
}

class FreeNameFinder {
 public:
  FreeNameFinder(Position position, std::vector<Selection>& found) : position_(position), found_(found) {}

  // Returns whether the last selection found is exactly `node`, so that its parent may extend it.
  bool visit(const Node& node, bool selected_from = false) {
    if (node.operation == Operation::name) {
      // `map` alone is a type, but `map.id` reads a resource of that name.
      if (std::count(bound_.begin(), bound_.end(), node.name) != 0) return false;
      if (!selected_from && type_constant(node.name)) return false;
      found_.push_back({node.name, {}, position_, !in_branch_});
      return true;
    }
    if (node.operation == Operation::select || node.operation == Operation::has) return visit_selection(node);
    const std::size_t outer_count = bound_.size();
    const bool outer_in_branch = in_branch_;
    in_branch_ |= node.operation == Operation::both || node.operation == Operation::either;
    for (const Node& child : node.children) {
      visit(child);
      in_branch_ |= !evaluates_every_child(node.operation);
      if (bound_.size() == outer_count) bound_.insert(bound_.end(), node.variables.begin(), node.variables.end());
    }
    bound_.resize(outer_count);
    in_branch_ = outer_in_branch;
    return false;
  }

 private:
  bool visit_selection(const Node& node) {
    const Datum& key = node.children[1].value;
    const bool is_constant = key.is(Type::string) || (key.is_whole() && key.number() >= 0);
    if (visit(node.children[0], true) && is_constant) {
      if (node.optional_select || node.operation == Operation::has) found_.back().always_needed = false;
      Path& path = found_.back().path;
      path = key.is(Type::string) ? path / key.text() : path / static_cast<std::size_t>(key.number());
      return node.operation == Operation::select;
    }
    visit(node.children[1]);
    return false;
  }

  Position position_;
  std::vector<Selection>& found_;
  std::vector<std::string_view> bound_;
  bool in_branch_ = false;
};

void find_in_text(std::string_view text, Position position, std::vector<Selection>& found) {
  Diagnostics reported_when_compiled;
  reported_when_compiled.attempt(position, [&] {
    for (const Node& piece : parse_pieces(text)) find_free_names(piece, position, found);
  });
}

void find_in_tree(const Value& tree, std::vector<Selection>& found) {
  if (tree.is_list()) {
    for (const Value& item : tree.items()) find_in_tree(item, found);
  } else if (tree.is_map()) {
    for (const Member& member : tree.members()) {
      find_in_text(member.key, member.value.position(), found);
      find_in_tree(member.value, found);
    }
  } else {
    find_in_text(tree.str(), tree.position(), found);
  }
}

}  // namespace

void find_free_names(const Node& node, Position position, std::vector<Selection>& found) {
  FreeNameFinder(position, found).visit(node);
}

std::vector<Selection> selections_in(const Template& compiled) {
  std::vector<Selection> found;
  if (!compiled.references().empty()) find_in_tree(compiled.source(), found);
  return found;
}

bool is_identifier(std::string_view text) {
  const auto fits = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !text.empty() && (text[0] < '0' || text[0] > '9') && std::all_of(text.begin(), text.end(), fits);
}

bool is_missing_data(const Error& error) {
  return error.message.starts_with(no_such_key) || error.message.starts_with(no_such_item);
}

}  // namespace graft::cel
