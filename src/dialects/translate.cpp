#include "dialects/translate.h"

#include "dialects/ack/linking.h"
#include "dialects/crossplane/managed.h"
#include "dialects/kro/instance.h"

namespace graft::dialects {
namespace {

Value foresee_parts(const Value& source, const cel::Scope& scope) {
  Value result = source;
  if (source.is_list()) {
    for (Value& item : result.edit_items()) item = foresee_parts(item, scope);
  } else if (source.is_map()) {
    for (Member& member : result.edit_members()) member.value = foresee_parts(member.value, scope);
  } else if (source.str().find("${") != std::string::npos) {
    Diagnostics faults;
    faults.attempt({}, [&] { result = cel::Template::compile(source, faults).evaluate(scope); });
    if (!faults.errors().empty()) result = Value::unknown();
  }
  return result;
}

}  // namespace

Value foresee(const cel::Template& tree, const Graph& graph) {
  static const Value not_known = Value::unknown();
  const cel::Scope scope = [&](std::string_view name) {
    const Value* variable = graph.variables.find(name);
    return variable != nullptr ? variable : &not_known;
  };
  Value result;
  const bool is_whole = Diagnostics().attempt({}, [&] { result = tree.evaluate(scope); });
  return is_whole ? result : foresee_parts(tree.source(), scope);
}

bool is_passthrough(const Value& manifest) {
  const Value& annotation = manifest["metadata"]["annotations"]["graft.dev/passthrough"];
  return annotation.is_true() || annotation.str() == "true";
}

void translate(Graph& graph, const Context& context, Diagnostics& diagnostics) {
  kro::translate_instances(graph, context, diagnostics);
  ack::translate_manifests(graph, context);
  crossplane::translate_managed(graph, context, diagnostics);
}

}  // namespace graft::dialects
