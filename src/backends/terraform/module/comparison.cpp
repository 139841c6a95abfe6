#include "backends/terraform/module/comparison.h"

#include <algorithm>

#include "backends/provider/meaning.h"
#include "backends/terraform/module/tags.h"
#include "core/path.h"

namespace graft::terraform {
namespace {

using Cause = Difference::Cause;
using Blocks = std::vector<const hcl::Block*>;
using provider::Field;
using provider::is_blank;

// What a module says of one name, within some blocks.
struct Mention {
  bool as_argument = false;
  Blocks nested;

  Mention(const Blocks& blocks, const std::string& name) {
    for (const hcl::Block* block : blocks) {
      as_argument = as_argument || block->argument(name) != nullptr;
      for (const hcl::Block* inner : block->nested(name)) nested.push_back(inner);
    }
  }
  bool is_absent() const { return !as_argument && nested.empty(); }
};

Value without_blanks(const Value& value) {
  Value bare = value;
  if (value.is_list()) {
    for (Value& item : bare.edit_items()) item = without_blanks(item);
  } else if (value.is_map()) {
    for (Member& member : bare.edit_members()) member.value = without_blanks(member.value);
    std::erase_if(bare.edit_members(), [](const Member& member) { return is_blank(member.value); });
  }
  return is_blank(bare) ? Value() : bare;
}

// Whether two members of a set are the same, where one may have fields that are yet to be computed.
bool is_same_item(const Value& left, const Value& right) {
  if (left.is_unknown() || right.is_unknown()) return true;
  if (!left.is_map() || !right.is_map()) return without_blanks(left) == without_blanks(right);
  const auto agrees = [&](const Member& field) { return is_same_item(left[field.key], right[field.key]); };
  return std::all_of(left.members().begin(), left.members().end(), agrees) &&
         std::all_of(right.members().begin(), right.members().end(), agrees);
}

Value::Items items_missing_from(const Value& side, const Value& other) {
  Value::Items missing = side.is_list() ? side.items() : Value::Items();
  if (!other.is_list()) return missing;
  std::erase_if(missing, [&](const Value& item) {
    return std::any_of(other.items().begin(), other.items().end(),
                       [&](const Value& candidate) { return is_same_item(item, candidate); });
  });
  return missing;
}

bool holds_all_of(const Value& larger, const Value& smaller) {
  if (!smaller.is_map() || !larger.is_map()) return is_blank(smaller) || is_same_item(larger, smaller);
  return std::ranges::all_of(smaller.members(),
                             [&](const Member& member) { return holds_all_of(larger[member.key], member.value); });
}

bool is_list_of_blocks(const Value& value) { return value.is_list() && value.size() != 0 && value.items()[0].is_map(); }

class Comparer {
 public:
  void compare_members(const Value& before, const Value& after, const Blocks& blocks, const Field* schema,
                       const std::string& path) {
    for (const Member& member : after.members()) {
      if (path.empty()) attribute_ = member.key;
      const Field* field = schema != nullptr ? schema->part(member.key) : nullptr;
      if (before[member.key] == member.value || (field != nullptr && !field->settable())) continue;
      compare({attribute_, child_path(path, member.key), before[member.key], member.value}, Mention(blocks, member.key),
              field);
    }
  }

  std::vector<Difference> found;

 private:
  void compare(Difference difference, const Mention& mention, const Field* field) {
    const Value& before = difference.before;
    const Value& after = difference.after;
    const bool is_top = difference.path == attribute_;
    const bool is_single = field != nullptr ? field->single : before.size() <= 1 && after.size() <= 1;
    if (mention.is_absent()) {
      if (after.is_unknown()) return;
      difference.cause = Cause::undeclared;
    } else if (!mention.nested.empty() && before.is_map() && after.is_map()) {
      return compare_members(before, after, mention.nested, field, difference.path);
    } else if (!mention.nested.empty() && is_single && is_list_of_blocks(before) && is_list_of_blocks(after)) {
      return compare_members(before.items()[0], after.items()[0], mention.nested,
                             field != nullptr ? &field->element() : nullptr,
                             child_path(difference.path, std::size_t{0}));
    } else if (!is_single && !after.is_unknown() && (is_list_of_blocks(before) || is_list_of_blocks(after))) {
      difference.cause = Cause::items;
    } else if (after == Value::list() && field != nullptr && field->computed) {
      difference.cause = Cause::cleared;  // a module's way to leave the choice to the cloud
    } else if (!(is_top && mention.as_argument) && (after.is_null() || after == Value::list() || after == Value(""))) {
      difference.cause = Cause::cleared;
    }
    found.push_back(std::move(difference));
  }

  std::string attribute_;
};

}  // namespace

bool Difference::is_material() const {
  // A tag with an empty value is still a tag.
  if (path == "tags" && before.is_map() && after.is_map()) return before != after;
  return without_blanks(before) != without_blanks(after);
}

std::vector<Difference> differences_in(const PlannedChange& change, const hcl::Block* block,
                                       const std::optional<provider::ResourceType>& type) {
  if (change.before.is_null() || change.after.is_null() || block == nullptr) return {};
  const bool taggable = is_taggable(change.before);
  Value after = change.after;
  after.erase("id");
  if (taggable) {
    after.erase("tags");
    after.erase("tags_all");
  }
  Comparer comparer;
  comparer.compare_members(change.before, after, {block}, type ? &type->root() : nullptr, "");
  if (taggable) {
    const Value live = tags_in(without_markers(change.before));
    const Value planned = change.after["tags"].is_unknown() ? Value::unknown() : tags_in(without_markers(change.after));
    if (live != planned) comparer.found.push_back({"tags", "tags", live, planned});
  }
  return std::move(comparer.found);
}

bool declares(const hcl::Block& block, const std::string& path) {
  Blocks blocks = {&block};
  const Path parsed = Path::parse(path);
  for (const Path::Step& step : parsed.steps()) {
    const std::string* name = std::get_if<std::string>(&step);
    if (name == nullptr) continue;
    const Mention mention(blocks, *name);
    if (mention.as_argument || mention.nested.empty()) return mention.as_argument;
    blocks = mention.nested;
  }
  return true;
}

Value::Items dropped_items(const Difference& difference) {
  return items_missing_from(difference.before, difference.after);
}

Value::Items lost_items(const Difference& difference) {
  Value::Items lost = dropped_items(difference);
  for (const Value& added : added_items(difference)) {
    const auto repeated = std::ranges::find_if(lost, [&](const Value& item) { return holds_all_of(added, item); });
    if (repeated != lost.end()) lost.erase(repeated);
  }
  return lost;
}

Value::Items added_items(const Difference& difference) {
  return items_missing_from(difference.after, difference.before);
}

std::string digest_of_item(const Value& item, const std::string& salt) {
  return salted_digest(salt, without_blanks(item));
}

}  // namespace graft::terraform
