#include "documents/rewrite.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "core/error.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "input/json.h"
#include "input/yaml.h"

namespace graft::documents {
namespace {

constexpr std::string_view blanks = " \t\r\n";

// The text of one item of a list, or of one member of a map.
struct Piece {
  std::string lead;  // the spaces or the comments before it
  std::string text;
  std::string key;
  Value value;
};

// Gives each piece its new text, or none, and appends pieces for what is new. `fresh` is handed a list or a map of one.
template <typename Fresh, typename Changed>
void edit_pieces(std::vector<Piece>& pieces, const Value& wanted, const Fresh& fresh, const Changed& changed) {
  if (wanted.is_map()) {
    Value rest = wanted;
    for (Piece& piece : pieces) {
      if (!rest.erase(piece.key)) {
        piece.text.clear();
      } else if (wanted[piece.key] != piece.value) {
        piece.text = changed(piece, wanted[piece.key]);
      }
    }
    for (const Member& member : rest.members()) pieces.push_back({.text = fresh(Value::map({member}))});
    return;
  }
  const Value::Items& items = wanted.items();
  auto next = items.begin();
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    const auto comes_later = [&] { return std::ranges::count(piece, pieces.end(), *next, &Piece::value) != 0; };
    if (next != items.end() && *next == piece->value) {
      ++next;
    } else if (next == items.end() || comes_later()) {
      piece->text.clear();
    } else {
      piece->text = fresh(Value::list({*next++}));
    }
  }
  for (; next != items.end(); ++next) pieces.push_back({.text = fresh(Value::list({*next}))});
}

bool are_alike_collections(const Value& left, const Value& right) {
  return left.kind() == right.kind() && left.size() != 0 && right.size() != 0;
}

// Where the JSON value or member that begins at `at` is followed by one of `stops`.
std::size_t end_of_json(std::string_view text, std::size_t at, std::string_view stops) {
  for (int depth = 0; at < text.size() && (depth > 0 || stops.find(text[at]) == std::string_view::npos); ++at) {
    if (text[at] == '[' || text[at] == '{') ++depth;
    if (text[at] == ']' || text[at] == '}') --depth;
    if (text[at] != '"') continue;
    for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
  }
  return std::min(at, text.size());
}

std::string splice_json(std::string_view text, const Value& tree, const Value& wanted) {
  if (tree == wanted) return std::string(text);
  const std::size_t open = text.find_first_not_of(blanks);
  const std::size_t close = text.find_last_not_of(blanks);
  const std::string head(text.substr(0, open));
  if (!are_alike_collections(tree, wanted)) return head + to_json(wanted) + std::string(text.substr(close + 1));

  const std::size_t last = text.find_last_not_of(blanks, close - 1) + 1;
  std::vector<Piece> pieces;
  for (std::size_t at = open + 1; at < last;) {
    const std::size_t start = text.find_first_not_of(blanks, at);
    const std::size_t end = end_of_json(text.substr(0, last), start, ",");
    Piece piece{std::string(text.substr(at, start - at)), std::string(text.substr(start, end - start))};
    if (tree.is_map()) piece.key = input::parse_json(piece.text.substr(0, end_of_json(piece.text, 0, ":")), "").str();
    piece.value = tree.is_map() ? tree[piece.key] : tree.items().at(pieces.size());
    pieces.push_back(std::move(piece));
    at = end + 1;
  }
  const std::string first_lead = pieces.front().lead;
  const std::string usual_lead = pieces.back().lead;
  edit_pieces(
      pieces, wanted,
      [](const Value& one) {
        const std::string whole = to_json(one);
        return whole.substr(1, whole.size() - 2);
      },
      [](const Piece& piece, const Value& value) {
        const std::size_t start = end_of_json(piece.text, 0, ":") + 1;
        return piece.text.substr(0, start) + splice_json(piece.text.substr(start), piece.value, value);
      });
  std::vector<std::string> parts;
  for (const Piece& piece : pieces) {
    if (piece.text.empty()) continue;
    parts.push_back((parts.empty() ? first_lead : piece.lead.empty() ? usual_lead : piece.lead) + piece.text);
  }
  return head + text[open] + join(parts, ",") + std::string(text.substr(last));
}

std::string indented(const std::string& block, std::size_t width, std::string_view line_end) {
  std::string text;
  for (const std::string& line : split(block.substr(0, block.size() - 1), '\n'))
    text += std::string(line.empty() ? 0 : width, ' ') + line + std::string(line_end);
  return text;
}

// A block's lines, cut where an item or a member begins.
struct YamlBlock {
  std::vector<Piece> pieces;
  std::string tail;
  std::size_t indent = 0;

  YamlBlock(std::string_view text, bool is_list) {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t next = std::min(text.find('\n', at), text.size() - 1) + 1;
      take_line(text.substr(at, next - at), is_list);
      at = next;
    }
  }

  void take_line(std::string_view line, bool is_list) {
    const std::string_view words = trim(line);
    if (words.empty() || words.starts_with('#') || words == "---" || words == "...") {
      tail += line;
      return;
    }
    const std::size_t column = line.find_first_not_of(' ');
    if (pieces.empty()) indent = column;
    const bool has_dash = words == "-" || words.starts_with("- ");
    if (pieces.empty() || (column == indent && has_dash == is_list)) {
      pieces.push_back({std::exchange(tail, ""), std::string(line)});
    } else {
      pieces.back().text += std::exchange(tail, "") + std::string(line);
    }
  }
};

// Throws if a piece cannot be read by itself.
std::string splice_yaml(std::string_view text, const Value& wanted, std::string_view line_end) {
  YamlBlock block(text, wanted.is_list());
  for (Piece& piece : block.pieces) {
    const Value one = input::parse_yaml(piece.text);
    if (one.kind() != wanted.kind() || one.size() != 1) fail(ErrorKind::terminal, "it is in flow style");
    if (one.is_map()) piece.key = one.members().front().key;
    piece.value = one.is_map() ? one[piece.key] : one.items().front();
  }
  const auto fresh = [&](const Value& one) { return indented(input::to_yaml(one), block.indent, line_end); };
  edit_pieces(block.pieces, wanted, fresh, [&](const Piece& piece, const Value& value) {
    const std::size_t body = piece.text.find('\n') + 1;
    if (!are_alike_collections(piece.value, value) || body == piece.text.size())
      return fresh(Value::map({{piece.key, value}}));
    return piece.text.substr(0, body) + splice_yaml(std::string_view(piece.text).substr(body), value, line_end);
  });
  std::string result;
  for (const Piece& piece : block.pieces) result += piece.lead + piece.text;
  return result + block.tail;
}

// What `splice` gives, if that reads as it should.
template <typename Splice>
std::optional<std::string> checked(const Value& wanted, const Splice& splice) {
  std::optional<std::string> result;
  Diagnostics().attempt({}, [&] {
    if (std::string text = splice(); input::parse_yaml(text) == wanted) result = std::move(text);
  });
  return result;
}

}  // namespace

std::string rewrite_json(const std::string& text, const Value& tree, const Value& wanted) {
  if (tree.is_null()) return to_json(wanted);
  return checked(wanted, [&] { return splice_json(text, tree, wanted); }).value_or(to_json(wanted));
}

std::string rewrite_yaml(const std::string& text, const Value& tree, const Value& wanted) {
  if (tree == wanted) return text;
  if (tree.size() != 0 && Diagnostics().attempt({}, [&] { input::parse_json(text, ""); }))
    return rewrite_json(text, tree, wanted);
  const std::string line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  const std::string whole_lines = text.empty() || text.ends_with('\n') ? text : text + line_end;
  return checked(wanted, [&] { return splice_yaml(whole_lines, wanted, line_end); }).value_or(input::to_yaml(wanted));
}

}  // namespace graft::documents
