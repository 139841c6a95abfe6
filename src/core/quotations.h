#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "core/value.h"

namespace graft {

// The parts of a server's message that only repeat what it was sent: text in double quotes, and declared text anywhere.
// A user's name may hold any words, so what an error means is read from the rest.
class Quotations {
 public:
  explicit Quotations(std::string_view message, const Value& declared = {});  // the message must outlive it

  bool cover(std::string_view part) const;         // `part` is a view into the message
  bool says_itself(std::string_view words) const;  // the message has them outside every quotation

 private:
  void add_declared(const Value& declared);
  void add_echoes(std::string_view text);
  void add_quoted();

  std::string_view message_;
  std::vector<std::pair<std::size_t, std::size_t>> spans_;
};

}  // namespace graft
