#pragma once

// As much of HCL as it takes to find a module's blocks and to override their arguments. Nothing is evaluated.

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/value.h"

namespace graft::terraform::hcl {

struct Block {
  std::string type;
  std::vector<std::string> labels;
  std::map<std::string, std::string> arguments;  // the source text of each expression
  std::vector<Block> blocks;
  std::string file;
  int line = 0;

  const std::string* argument(const std::string& name) const;  // nullptr if it is not set
  // The nested blocks of one type. A `dynamic` block stands for its content.
  std::vector<const Block*> nested(std::string_view name) const;
};

// A file's top-level blocks. A name that ends in .json means HCL's JSON form, whose expressions are given in the
// native one. Throws an input error that names the file and the line.
std::vector<Block> parse(std::string_view text, const std::string& file);

bool is_json(std::string_view text);  // for text that has no file name to tell

// A string literal for the text, as Terraform writes the keys in an address.
std::string quote(std::string_view text);
// The inverse. Nothing for an expression that is not one plain string.
std::optional<std::string> unquote(std::string_view expression);
// A copy for a .tf.json file, in which its strings would otherwise be templates.
Value escape_templates(const Value& value);

}  // namespace graft::terraform::hcl
