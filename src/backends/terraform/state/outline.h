#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graft::terraform {

// A state's text, taken apart so that its resources can be parsed one at a time. Parsed whole, a state takes seven
// times its size in memory. Nothing is checked here: damaged text gives a part that does not parse.
struct StateOutline {
  std::string rest;  // with null in the place of each resource
  std::vector<std::string_view> resources;
};

StateOutline outline_of(std::string_view text);

}  // namespace graft::terraform
