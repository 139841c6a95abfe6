#include "cel/interpolation.h"

#include "cel/convert.h"
#include "cel/evaluator.h"

namespace graft::cel {
namespace {

std::string text_in_string(const Datum& datum) {
  if (datum.is(Type::optional) && datum.size() == 1) return text_in_string(datum.at(0));
  if (datum.is(Type::bytes)) fault("bytes cannot be part of a string", "use string() or base64.encode()");
  // This refuses a 1.3 that may have been written as 1.30.
  if (datum.is(Type::real) && datum.source() != nullptr) return datum.source()->as_text();
  return text_of(datum);
}

void check_computed_keys(const Datum& datum) {
  for (std::size_t index = 0; datum.source() == nullptr && index < datum.size(); ++index) {
    if (datum.is(Type::map) && datum.own_key_at(index).sensitive()) refuse_secret_key({});
    check_computed_keys(datum.at(index));
  }
}

std::optional<Value> evaluate_pieces(const std::vector<Node>& pieces, const Scope& scope) {
  Evaluator evaluator(scope);
  Marks marks;
  std::string text;
  for (const Node& piece : pieces) {
    const Datum datum = evaluator.evaluate(piece);
    marks.add_deeply(datum, evaluator.budget());
    if (marks.sensitive) check_computed_keys(datum);
    if (pieces.size() == 1) return to_value(datum);
    if (!marks.unknown || datum.is_collection()) text += text_in_string(datum);
  }
  Value value = marks.unknown ? Value::unknown() : Value(std::move(text));
  if (marks.sensitive) value.mark_sensitive();
  return value;
}

}  // namespace

void refuse_secret_key(Position position) {
  fail_at(position, "a secret cannot be the key of a map", "keys are shown; make it a value");
}

std::optional<Value> interpolate(const std::vector<Node>& pieces, const Scope& scope) {
  try {
    return evaluate_pieces(pieces, scope);
  } catch (const Fault& caught) {
    fail_at({}, caught.message, caught.hint);
  }
}

}  // namespace graft::cel
