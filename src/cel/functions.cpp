#include "cel/functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "cel/convert.h"
#include "cel/library/library.h"
#include "core/text.h"

namespace graft::cel {
namespace {

using TypeSet = std::uint32_t;

constexpr TypeSet only(Type type) { return TypeSet{1} << static_cast<int>(type); }

TypeSet types_named(std::string_view name) {
  constexpr TypeSet whole = only(Type::integer) | only(Type::unsigned_integer);
  if (name == "any") return ~TypeSet{0};
  if (name == "whole") return whole;
  if (name == "number") return whole | only(Type::real);
  return only(type_named(name).value());
}

struct Candidate {
  Overload overload;
  std::vector<TypeSet> parameters;
  std::size_t required = 0;
  bool variadic = false;

  void add_parameter(std::string_view text) {
    variadic = text.ends_with("...");
    if (!text.ends_with('?')) ++required;
    parameters.push_back(types_named(text.substr(0, text.find_first_of("?."))));
  }

  bool takes(std::size_t count) const { return count >= required && (variadic || count <= parameters.size()); }

  bool takes(const Call& call) const {
    if (!takes(call.size())) return false;
    for (std::size_t index = 0; index < call.size(); ++index) {
      if ((parameters[std::min(index, parameters.size() - 1)] & only(call[index].type())) == 0) return false;
    }
    return true;
  }
};

}  // namespace

class Function {
 public:
  std::string name;
  std::vector<Candidate> candidates;
};

namespace {

class Registry {
 public:
  Registry() {
    for (const auto library : {operators, conversions, optionals, strings, formatting, lists, math, times, encodings,
                               patterns, networks, urls, quantities, versions}) {
      for (const Overload& overload : library()) add(overload);
    }
  }

  const auto& named(bool methods) const { return methods ? methods_ : functions_; }

 private:
  void add(const Overload& overload) {
    Candidate candidate{overload};
    std::string_view text = overload.signature;
    const std::size_t receiver_end = text.find(">.");
    const bool is_method = receiver_end != std::string_view::npos;
    if (is_method) {
      candidate.add_parameter(text.substr(1, receiver_end - 1));
      text.remove_prefix(receiver_end + 2);
    }
    const std::string name(text.substr(0, text.find('(')));
    for (const std::string& parameter : split(text.substr(name.size() + 1, text.size() - name.size() - 2), ',')) {
      candidate.add_parameter(trim(parameter));
    }
    Function& function = (is_method ? methods_ : functions_)[name];
    function.name = name;
    function.candidates.push_back(std::move(candidate));
  }

  std::map<std::string, Function, std::less<>> functions_;
  std::map<std::string, Function, std::less<>> methods_;
};

const Registry& registry() {
  static const Registry instance;
  return instance;
}

[[noreturn]] void fault_on_types(const Function& function, const Call& call) {
  std::vector<std::string> types;
  for (const Datum& argument : call.arguments) types.emplace_back(name_of(argument.type()));
  const bool is_operator = std::isalpha(static_cast<unsigned char>(function.name[0])) == 0;
  std::string hint = is_operator ? "convert with string(), int() or double()" : describe_overloads(function);
  if (std::count(types.begin(), types.end(), "optional") != 0) hint = "unwrap the optional with orValue()";
  fault(fmt::format("no such overload: {} does not take ({})", function.name, join(types, ", ")), hint);
}

}  // namespace

const Function* find_function(std::string_view name, bool is_method) {
  const auto& all = registry().named(is_method);
  const auto found = all.find(name);
  return found == all.end() ? nullptr : &found->second;
}

std::vector<std::string> function_names(bool methods) {
  std::vector<std::string> names;
  for (const auto& [name, function] : registry().named(methods)) names.push_back(name);
  return names;
}

bool takes_count(const Function& function, std::size_t arguments) {
  return std::any_of(function.candidates.begin(), function.candidates.end(),
                     [&](const Candidate& candidate) { return candidate.takes(arguments); });
}

std::string describe_overloads(const Function& function) {
  std::vector<std::string> signatures;
  for (const Candidate& candidate : function.candidates) signatures.emplace_back(candidate.overload.signature);
  return fmt::format("it is called as {}", join_some(signatures, 4));
}

Datum call_function(const Function& function, Call call) {
  Marks marks;
  for (const Datum& argument : call.arguments) marks.add(argument);
  if (marks.unknown) return Datum::marker(Type::unknown).sensitive_if(marks.sensitive);

  const auto chosen = std::find_if(function.candidates.begin(), function.candidates.end(),
                                   [&](const Candidate& candidate) { return candidate.takes(call); });
  if (chosen == function.candidates.end()) fault_on_types(function, call);
  if (chosen->overload.reads == Reads::everything) {
    for (const Datum& argument : call.arguments) marks.add_deeply(argument, call.budget);
  }
  return (marks.unknown ? Datum::marker(Type::unknown) : chosen->overload.run(call)).sensitive_if(marks.sensitive);
}

}  // namespace graft::cel
