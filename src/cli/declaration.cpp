#include "cli/declaration.h"

#include "cli/catalog_files.h"
#include "cli/var_files.h"
#include "dialects/load.h"
#include "engine/engine.h"
#include "wiring/cluster_reader.h"
#include "wiring/stores.h"

namespace graft::cli {

std::vector<input::Source> read_input(const Arguments& arguments) {
  if (arguments.files.empty())
    fail(ErrorKind::input, "no input was given", "name a file or a folder with -f, or - for standard input");
  Diagnostics diagnostics;
  std::vector<input::Source> sources = input::read_sources(arguments.files, diagnostics);
  diagnostics.throw_if_any();
  return sources;
}

Declaration declare(const std::vector<input::Source>& sources, const Arguments& arguments, Purpose purpose) {
  Declaration declaration{wiring::make_toolkit(arguments.kube())};
  const dialects::Context context{
      .schemas = declaration.toolkit.schemas,
      .default_namespace = wiring::default_namespace(arguments.kube()),
      .validate = [drivers = declaration.toolkit.drivers](
                      const Stack& stack, Diagnostics& faults) { engine::validate(stack, drivers, faults); },
      .pin_providers = declaration.toolkit.pin_providers,
      .read_object = purpose == Purpose::check ? nullptr : wiring::cluster_reader(arguments.kube())};
  dialects::LoadOptions options{arguments.stack, arguments.vars, purpose == Purpose::check, context,
                                arguments.lifecycle};
  Diagnostics diagnostics;
  options.var_files = parse_var_files(arguments.var_files, diagnostics);
  diagnostics.throw_if_any();  // or each variable that a faulty file sets would be reported too
  Stack& stack = declaration.stack = dialects::load_stack(sources, options, diagnostics);
  declaration.toolkit.use_catalog(with_catalog_files(stack.catalog, arguments, diagnostics), diagnostics);
  if (purpose == Purpose::check || !diagnostics.errors().empty()) {
    engine::validate(stack, declaration.toolkit.drivers, diagnostics);
  }
  diagnostics.throw_if_any();
  declaration.warnings = diagnostics.warnings();
  if (purpose == Purpose::run) stack.name = wiring::ledger_name(stack.name, arguments.ledger, arguments.kube());
  return declaration;
}

}  // namespace graft::cli
