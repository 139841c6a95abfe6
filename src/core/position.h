#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace graft {

// A place in the user's input. Every Value carries one, so the file is a number and not a name.
struct Position {
  std::uint32_t file = 0;
  std::uint32_t line = 0;  // from 1; 0 for a value with no source
  std::uint32_t column = 0;

  bool known() const { return line != 0; }
  std::string_view file_name() const;
  std::string str() const;  // FILE:LINE:COLUMN
  bool operator==(const Position&) const = default;
};

// The number that stands for a file's name. One name always gives one number.
std::uint32_t register_file(std::string_view name);

}  // namespace graft
