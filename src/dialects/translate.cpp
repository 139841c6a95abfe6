#include "dialects/translate.h"

#include "dialects/ack/linking.h"
#include "dialects/kro/instance.h"

namespace graft::dialects {

bool is_passthrough(const Value& manifest) {
  const Value& annotation = manifest["metadata"]["annotations"]["graft.dev/passthrough"];
  return annotation.is_true() || annotation.str() == "true";
}

void translate(Graph& graph, const Context& context, Diagnostics& diagnostics) {
  kro::translate_instances(graph, context, diagnostics);
  ack::translate_manifests(graph, context);
}

}  // namespace graft::dialects
