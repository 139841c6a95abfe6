#include <set>

#include "backends/terraform/hcl/scanner.h"
#include "backends/terraform/hcl/syntax.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::terraform::hcl {
namespace {

std::vector<std::string> read_labels(Scanner& scanner) {
  std::vector<std::string> labels;
  for (; !scanner.take("{"); scanner.skip_blank()) {
    const bool is_quoted = scanner.sees("\"");
    const std::string_view label = is_quoted ? scanner.quoted() : scanner.identifier();
    if (label.empty()) scanner.fail("expected = or {");
    labels.push_back(is_quoted ? unquote(label).value_or("") : std::string(label));
  }
  return labels;
}

void read_body(Scanner& scanner, Block& parent) {
  scanner.descend();
  for (scanner.skip_blank(); !scanner.at_end() && !scanner.sees("}"); scanner.skip_blank()) {
    const int line = scanner.line();
    const std::string name(scanner.identifier());
    if (name.empty()) scanner.fail("expected an argument or a block");
    scanner.skip_blank();
    if (scanner.take("=")) {
      parent.arguments[name] = scanner.expression();
      continue;
    }
    Block block{.type = name, .labels = read_labels(scanner), .file = scanner.file(), .line = line};
    read_body(scanner, block);
    if (!scanner.take("}")) scanner.fail(fmt::format("the block {} of line {} is not closed", name, line));
    parent.blocks.push_back(std::move(block));
  }
  scanner.ascend();
}

// A JSON string is a template. In the native syntax its literal parts need escapes, and its expressions must have none.
std::string native_template(const std::string& text, const std::string& file) {
  Scanner scanner(text, file);
  std::string native = "\"";
  while (!scanner.at_end()) {
    if (scanner.take("$${")) {
      native += "$${";
    } else if (scanner.take("%%{")) {
      native += "%%{";
    } else if (scanner.sees("${") || scanner.sees("%{")) {
      native += scanner.interpolation();
    } else {
      const std::string quoted = quote(scanner.take_character());
      native += quoted.substr(1, quoted.size() - 2);
    }
  }
  return native + "\"";
}

std::string native_expression(const Value& value, const std::string& file) {
  if (value.is_string()) return native_template(value.str(), file);
  std::vector<std::string> parts;
  if (value.is_list()) {
    for (const Value& item : value.items()) parts.push_back(native_expression(item, file));
    return "[" + join(parts, ", ") + "]";
  }
  if (!value.is_map()) return to_json(value);
  for (const Member& member : value.members()) {
    parts.push_back(native_template(member.key, file) + " = " + native_expression(member.value, file));
  }
  return "{" + join(parts, ", ") + "}";
}

std::size_t label_count(const std::string& type) {
  static const std::set<std::string> with_one = {"module", "provider", "variable", "output", "backend", "dynamic"};
  if (type == "resource" || type == "data") return 2;
  return with_one.contains(type) ? 1 : 0;
}

// Without a schema, JSON does not tell a provider's nested block from an argument; it counts as an argument.
void read_json_blocks(const Value& node, Block block, std::vector<Block>& blocks) {
  static const std::set<std::string> nested = {"lifecycle", "dynamic", "content", "backend", "cloud"};
  if (node.is_list()) {
    for (const Value& item : node.items()) read_json_blocks(item, block, blocks);
  } else if (node.is_map() && block.labels.size() < label_count(block.type)) {
    for (const Member& member : node.members()) {
      Block labelled = block;
      labelled.labels.push_back(member.key);
      read_json_blocks(member.value, std::move(labelled), blocks);
    }
  } else if (node.is_map()) {
    for (const Member& member : node.members()) {
      if (nested.contains(member.key)) {
        read_json_blocks(member.value, {.type = member.key, .file = block.file}, block.blocks);
      } else if (member.key != "//") {
        block.arguments[member.key] = native_expression(member.value, block.file);
      }
    }
    blocks.push_back(std::move(block));
  }
}

}  // namespace

const std::string* Block::argument(const std::string& name) const {
  const auto found = arguments.find(name);
  return found == arguments.end() ? nullptr : &found->second;
}

std::vector<const Block*> Block::nested(std::string_view name) const {
  std::vector<const Block*> found;
  for (const Block& block : blocks) {
    if (block.type == name) found.push_back(&block);
    if (block.type == "dynamic" && !block.labels.empty() && block.labels.front() == name) {
      for (const Block* content : block.nested("content")) found.push_back(content);
    }
  }
  return found;
}

bool is_json(std::string_view text) { return trim(text).starts_with('{'); }

std::vector<Block> parse(std::string_view text, const std::string& file) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  Block root;
  if (file.ends_with(".json")) {
    const Value document = input::parse_json(std::string(text), file);
    for (const Member& member : document.members()) {
      read_json_blocks(member.value, {.type = member.key, .file = file}, root.blocks);
    }
  } else {
    Scanner scanner(text, file);
    read_body(scanner, root);
    if (!scanner.at_end()) scanner.fail("a } closes nothing");
  }
  return std::move(root.blocks);
}

}  // namespace graft::terraform::hcl
