#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cel/datum.h"
#include "cel/fault.h"

namespace graft::cel {

// The arguments of a call, of the types that its signature names. A method's receiver comes first.
struct Call {
  std::span<const Datum> arguments;
  Budget& budget;

  const Datum& operator[](std::size_t index) const { return arguments[index]; }
  std::size_t size() const { return arguments.size(); }
};

// How much of its arguments a function's result depends on, and so takes its marks from.
enum class Reads { everything, outside_only };

struct Overload {
  // "size(string)", "<string>.split(string, int?)", "math.least(any...)" or "+(int, int)". `any`, `number` and `whole`
  // stand for several types, and `?` marks an argument that may be left out.
  std::string_view signature;
  Datum (*run)(Call call);
  Reads reads = Reads::everything;
};

class Function;

const Function* find_function(std::string_view name, bool is_method);  // nullptr if there is none
std::vector<std::string> function_names(bool methods);

bool takes_count(const Function& function, std::size_t arguments);
std::string describe_overloads(const Function& function);
// Chooses the overload, and carries unknown and sensitive marks from the arguments to the result.
Datum call_function(const Function& function, Call call);

}  // namespace graft::cel
