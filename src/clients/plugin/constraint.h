#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace graft::plugin {

// A version constraint in Terraform's notation: "~> 6.46", ">= 5.0, != 5.3.1, < 7".
class Constraint {
 public:
  static std::optional<Constraint> parse(std::string_view text);

  // A prerelease is allowed only where it is named exactly.
  bool allows(std::string_view version) const;
  std::string str() const;

 private:
  struct Version {
    std::array<std::uint64_t, 3> numbers{};
    std::size_t given = 0;  // how many of the numbers were written
    std::string prerelease;
  };
  struct Term {
    std::string comparison;
    Version version;
    std::string text;
  };

  static std::optional<Version> parse_version(std::string_view text);
  static bool holds(const Term& term, const Version& version);

  std::vector<Term> terms_;
};

}  // namespace graft::plugin
