// The input is a string with expressions.

#include "cel/analysis.h"
#include "cel/template.h"
#include "core/json_writer.h"
#include "core/secrets.h"
#include "input/yaml.h"
#include "target.h"

namespace graft::fuzz {
namespace {

Value evaluate_with_secret(const cel::Template& expressions, const Value& secret) {
  static const Value plain = input::parse_yaml("{v: {n: 1.30, s: zürich, l: [2, 1], z: null}, o: {a: {b: 1}}}");
  Value scope = plain;
  scope.edit("o").mark_open();
  scope.set("u", Value::unknown());
  scope.set("s", sensitive(secret));
  return expressions.evaluate([&](std::string_view name) { return scope.find(name); });
}

}  // namespace

void try_input(std::string_view bytes) {
  Diagnostics diagnostics;
  const cel::Template expressions = cel::Template::compile(bytes, diagnostics);
  diagnostics.throw_if_any();
  cel::selections_in(expressions);
  const Value one = evaluate_with_secret(expressions, Value::map({{"p", "a"}, {"i", 0}, {"l", Value::list()}}));
  const Value other =
      evaluate_with_secret(expressions, Value::map({{"p", "bc"}, {"i", 1}, {"l", Value::list({1})}, {"x", 1}}));
  // A secret may decide whether a part is marked, as in `s.i == 0 || true`, but never what an unmarked part is.
  if (one.contains_sensitive() || other.contains_sensitive() || one.is_null() || other.is_null()) return;
  require(to_json(masked(one)) == to_json(masked(other)), "what is shown does not depend on a secret");
}

}  // namespace graft::fuzz
