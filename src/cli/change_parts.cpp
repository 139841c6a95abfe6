#include "cli/change_parts.h"

#include <algorithm>

#include "core/json_writer.h"
#include "core/path.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::cli {
namespace {

constexpr std::size_t longest_whole_value = 160;
constexpr std::size_t most_compared_pairs = 1 << 22;

// A position on each side.
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

// The longest run of items that both sides have in the same order, and then their ends.
Pairs common_items(const Value::Items& before, const Value::Items& after) {
  const std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  std::size_t tail = 0;
  while (head + tail < std::min(before.size(), after.size()) && before.rbegin()[tail] == after.rbegin()[tail]) ++tail;
  const std::size_t rows = before.size() - head - tail;
  const std::size_t columns = after.size() - head - tail;
  Pairs pairs;
  for (std::size_t at = 0; at < head; ++at) pairs.emplace_back(at, at);
  if (rows * columns <= most_compared_pairs) {
    std::vector<std::vector<unsigned>> length(rows + 1, std::vector<unsigned>(columns + 1));
    const auto same = [&](std::size_t row, std::size_t column) { return before[head + row] == after[head + column]; };
    for (std::size_t row = rows; row-- > 0;) {
      for (std::size_t column = columns; column-- > 0;) {
        length[row][column] = same(row, column) ? length[row + 1][column + 1] + 1
                                                : std::max(length[row + 1][column], length[row][column + 1]);
      }
    }
    for (std::size_t row = 0, column = 0; row < rows && column < columns;) {
      if (same(row, column)) {
        pairs.emplace_back(head + row++, head + column++);
      } else {
        ++(length[row + 1][column] >= length[row][column + 1] ? row : column);
      }
    }
  }
  for (std::size_t at = 0; at <= tail; ++at) pairs.emplace_back(head + rows + at, head + columns + at);
  return pairs;
}

Value structure_of(const Value& value) {
  const std::string_view text = trim(value.str());
  Value parsed = value;
  if (text.starts_with('{') || text.starts_with('['))
    Diagnostics().attempt({}, [&] { parsed = input::parse_json(value.str(), "a value"); });
  return parsed;
}

Value lines_of(const Value& text) {
  std::vector<std::string> lines = split(text.str(), '\n');
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  return Value::strings(lines);
}

class ChangeSplitter {
 public:
  void add(const std::string& path, const Value& before, const Value& after) {
    const std::size_t known = parts.size();
    const bool is_long = std::max(to_json(before).size(), to_json(after).size()) > longest_whole_value;
    if (is_long && !before.sensitive() && !after.sensitive()) split_up(path, before, after);
    // Two texts may differ in their layout alone.
    if (parts.size() == known) parts.push_back({path, before, after});
  }

  std::vector<FieldChange> parts;

 private:
  void split_up(const std::string& path, const Value& old_value, const Value& new_value) {
    const Value before = structure_of(old_value);
    const Value after = structure_of(new_value);
    const auto are_both = [&](Value::Kind kind) {
      return (before.is_null() || before.kind() == kind) && (after.is_null() || after.kind() == kind);
    };
    if (are_both(Value::Kind::map)) {
      for (const Member& member : before.members()) {
        if (member.value != after[member.key] || member.value.contains_unknown())
          add(child_path(path, member.key), member.value, after[member.key]);
      }
      for (const Member& member : after.members()) {
        if (!before.contains(member.key) && !member.value.is_null())
          add(child_path(path, member.key), {}, member.value);
      }
    } else if (are_both(Value::Kind::list)) {
      add_items(before, after, [&](std::size_t index) { return child_path(path, index); });
    } else if (are_both(Value::Kind::string) && (before.str() + after.str()).find('\n') != std::string::npos) {
      add_items(lines_of(before), lines_of(after),
                [&](std::size_t index) { return fmt::format("{}, line {}", path, index + 1); });
    }
  }

  // Between two items that stay, those that go are paired with those that come.
  template <typename Name>
  void add_items(const Value& before, const Value& after, const Name& name) {
    std::size_t old_at = 0;
    std::size_t new_at = 0;
    for (const auto& [old_end, new_end] : common_items(before.items(), after.items())) {
      while (old_at < old_end || new_at < new_end) {
        const std::string path = name(new_at < new_end ? new_at : old_at);
        const Value gone = old_at < old_end ? before.items()[old_at++] : Value();
        add(path, gone, new_at < new_end ? after.items()[new_at++] : Value());
      }
      ++old_at;
      ++new_at;
    }
  }
};

}  // namespace

std::vector<FieldChange> parts_of(const FieldChange& change) {
  ChangeSplitter splitter;
  splitter.add(change.path, change.before, change.after);
  for (FieldChange& part : splitter.parts) part.destructive = change.destructive;
  splitter.parts.front().note = change.note;
  return std::move(splitter.parts);
}

}  // namespace graft::cli
