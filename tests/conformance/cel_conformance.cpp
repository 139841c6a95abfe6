// Runs the conformance cases of the cel-spec project: cel_conformance FOLDER

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <cmath>
#include <filesystem>
#include <set>

#include "cel/compare.h"
#include "cel/evaluator.h"
#include "cel/parser.h"
#include "core/files.h"
#include "core/json_writer.h"

namespace graft::cel {
namespace {

namespace io = google::protobuf::io;

// Reads protobuf's text format without a schema. Each field becomes a list of messages or of texts.
class TextFormatReader : io::ErrorCollector {
 public:
  explicit TextFormatReader(const std::string& text)
      : stream_(text.data(), static_cast<int>(text.size())), tokens_(&stream_, this) {
    tokens_.set_comment_style(io::Tokenizer::SH_COMMENT_STYLE);
    tokens_.Next();
  }

  Value message() {
    Value fields = Value::map();
    while (tokens_.current().type != io::Tokenizer::TYPE_END && !accept("}")) {
      std::string name = take();
      while (name.starts_with('[') && !name.ends_with(']')) name += take();
      accept(":");
      fields.edit(name).push_back(value());
      accept(",");
    }
    return fields;
  }

 private:
  void AddError(int line, io::ColumnNumber /*column*/, const std::string& message) override {
    fail(ErrorKind::input, fmt::format("line {}: {}", line + 1, message));
  }

  std::string take() {
    std::string text = tokens_.current().text;
    tokens_.Next();
    return text;
  }

  bool accept(std::string_view symbol) { return tokens_.current().text == symbol && !take().empty(); }

  Value value() {
    if (accept("{")) return message();
    if (accept("-")) return "-" + take();
    if (tokens_.current().type != io::Tokenizer::TYPE_STRING) return take();
    std::string text;
    while (tokens_.current().type == io::Tokenizer::TYPE_STRING) io::Tokenizer::ParseStringAppend(take(), &text);
    return text;
  }

  io::ArrayInputStream stream_;
  io::Tokenizer tokens_;
};

const Value& field(const Value& message, std::string_view name) {
  return message.contains(name) ? message[name].items().front() : message[name];
}

Datum datum_of(const Value& message) {
  const std::string& kind = message.members().at(0).key;
  const Value& content = field(message, kind);
  if (kind == "bool_value") return Datum(content.str() == "true");
  if (kind == "int64_value") return Datum::whole(std::stoll(content.str(), nullptr, 0));
  if (kind == "uint64_value") return Datum::whole(std::stoull(content.str(), nullptr, 0), Type::unsigned_integer);
  if (kind == "double_value") return Datum(std::strtod(content.str().c_str(), nullptr));
  if (kind == "string_value") return Datum(content.str());
  if (kind == "bytes_value") return Datum(content.str(), Type::bytes);
  if (kind == "type_value") return Datum(content.str(), Type::type);
  if (kind == "null_value") return {};
  Datum::Items items;
  for (const Value& item : content["values"].items()) items.push_back(datum_of(item));
  Datum::Entries entries;
  for (const Value& entry : content["entries"].items()) {
    entries.emplace_back(datum_of(field(entry, "key")), datum_of(field(entry, "value")));
  }
  return kind == "list_value" ? Datum::list(items) : Datum::map(entries);
}

// Stricter than CEL's equality: 1 is not 1u, and NaN is NaN.
bool identical(const Datum& left, const Datum& right) {
  if (left.type() != right.type() || left.size() != right.size()) return false;
  for (std::size_t index = 0; index < left.size(); ++index) {
    if (!identical(left.at(index), right.at(index))) return false;
  }
  return equal(left, right) || (left.is(Type::real) && std::isnan(left.real()) && std::isnan(right.real()));
}

bool needs_message(const Value& test) {
  const std::string text = to_json(test);
  const std::string& expression = field(test, "expr").str();
  const bool builds_message = expression.find('{') != std::string::npos &&
                              (text.find("google.protobuf") != std::string::npos || test.contains("container"));
  return builds_message || text.find("TestAllTypes") != std::string::npos ||
         text.find("object_value") != std::string::npos;
}

// Variables are bound as cel.bind does it, since a Scope cannot hold a uint or bytes.
Datum evaluate_case(const Value& test) {
  Node node = parse_expression(field(test, "expr").str());
  for (const Value& binding : test["bindings"].items()) {
    const Node value{Operation::literal, {}, datum_of(field(field(binding, "value"), "value"))};
    node = make_node(Operation::bind, {value, node});
    node.variables = {field(binding, "key").str()};
  }
  const Scope nothing = [](std::string_view) { return nullptr; };
  return Evaluator(nothing).evaluate(node);
}

// Empty if the case passes. The specification leaves the words of an error open, so any error meets an expected one.
std::string problem_with(const Value& test) {
  std::string error;
  try {
    const Datum result = evaluate_case(test);
    if (test.contains("eval_error")) return "expected an error";
    return identical(result, test.contains("value") ? datum_of(field(test, "value")) : Datum(true)) ? ""
                                                                                                    : "wrong value";
  } catch (const Fault& fault) {
    error = fault.message;
  } catch (const Failure& failure) {
    error = failure.what();
  }
  return test.contains("eval_error") ? "" : error;
}

struct Tally {
  int passed = 0;
  int failed = 0;
  int left_out = 0;
};

void run_file(const std::filesystem::path& file, Tally& tally) {
  const std::string text = read_file(file);
  const Value cases = TextFormatReader(text).message();
  for (const Value& section : cases["section"].items()) {
    for (const Value& test : section["test"].items()) {
      if (needs_message(test)) {
        ++tally.left_out;
      } else if (const std::string problem = problem_with(test); problem.empty()) {
        ++tally.passed;
      } else {
        ++tally.failed;
        fmt::print("{}/{}: {}: {}\n", file.stem().string(), field(test, "name").str(), field(test, "expr").str(),
                   problem);
      }
    }
  }
}

int run_folder(const char* folder) {
  constexpr double required_percent = 98;
  Tally tally;
  for (const auto& file : std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
    if (file.extension() == ".textproto") run_file(file, tally);
  }
  const int total = tally.passed + tally.failed;
  const double percent = total == 0 ? 0 : 100.0 * tally.passed / total;
  fmt::print("{} of {} cases pass ({:.1f}%); {} more need a protobuf message\n", tally.passed, total, percent,
             tally.left_out);
  return percent >= required_percent ? 0 : 1;
}

}  // namespace
}  // namespace graft::cel

int main(int count, char** arguments) {
  try {
    if (count == 2) return graft::cel::run_folder(arguments[1]);
    std::fputs("usage: cel_conformance FOLDER\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  return 1;
}
