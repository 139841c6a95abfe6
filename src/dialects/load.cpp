#include "dialects/load.h"

#include <filesystem>
#include <iterator>

#include "dialects/depends_on.h"
#include "dialects/lifecycle_defaults.h"
#include "dialects/loose.h"
#include "dialects/vars.h"
#include "input/yaml.h"
#include "model/stack_reader.h"

namespace graft::dialects {
namespace {

class Loader {
 public:
  explicit Loader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void read(const input::Source& source) {
    const std::string folder = std::filesystem::path(source.name).parent_path().string();
    const std::size_t earlier_faults = diagnostics_.errors().size();
    std::vector<Value> documents;
    for (Value& document : input::parse_documents(source.bytes, source.name, diagnostics_)) {
      add_manifests(std::move(document), documents);
    }
    lost_a_document_ = lost_a_document_ || diagnostics_.errors().size() > earlier_faults;
    if (loose_.empty()) loose_.reserve(documents.size());
    for (Value& document : documents) {
      if (is_stack_document(document) && !is_passthrough(document)) {
        read_stack_document(document, folder);
      } else if (const std::optional<std::string> why = why_not_applied(document)) {
        diagnostics_.warn(document.position(), *why);
      } else {
        diagnostics_.attempt(document.position(),
                             [&] { loose_.push_back(loose_resource(std::move(document), folder)); });
      }
    }
  }

  // Loose manifests name one another, so one that cannot be read would be reported again as missing.
  bool has_gaps() const { return lost_a_document_ && !stack_position_.known(); }

  Stack finish(const LoadOptions& options) {
    std::vector<Resource>& resources = stack_.graph.resources;
    if (resources.empty()) {
      resources = std::move(loose_);
    } else {
      std::move(loose_.begin(), loose_.end(), std::back_inserter(resources));
    }
    if (resources.empty() && diagnostics_.errors().empty()) {
      diagnostics_.error(stack_position_, "the input holds no resources", "to remove a stack, run graft destroy");
    }
    if (!options.stack.empty()) stack_.name.name = options.stack;
    if (!stack_.name.name.empty()) {
      check_stack_name(stack_.name.name, options.stack.empty() ? name_position_ : Position(), diagnostics_);
    } else if (stack_position_.known()) {
      diagnostics_.error(stack_position_, "this Stack has no name", "set metadata.name, or give --stack");
    } else if (!options.only_checks && !resources.empty()) {
      diagnostics_.error({}, "loose manifests need --stack NAME", "the name ties them to their ledger");
    }
    return std::move(stack_);
  }

 private:
  void read_stack_document(const Value& document, const std::string& folder) {
    if (stack_position_.known()) {
      diagnostics_.error(document.position(), "a second Stack; the first is at " + stack_position_.str(),
                         "run graft once for each stack");
      return;
    }
    stack_position_ = document.position();
    name_position_ = document["metadata"]["name"].position();
    stack_ = read_stack(document, folder, diagnostics_);
  }

  Diagnostics& diagnostics_;
  Stack stack_;
  Position stack_position_;
  Position name_position_;
  std::vector<Resource> loose_;
  bool lost_a_document_ = false;
};

}  // namespace

Stack load_stack(const std::vector<input::Source>& sources, const LoadOptions& options, Diagnostics& diagnostics) {
  Loader loader(diagnostics);
  for (const input::Source& source : sources) loader.read(source);
  Stack stack = loader.finish(options);
  override_vars(options.var_files, options.vars, stack.graph.variables, diagnostics);
  if (options.context.pin_providers) options.context.pin_providers(stack.providers, diagnostics);
  if (!loader.has_gaps()) {
    follow_depends_on(stack.graph, options.context.default_namespace, diagnostics);
    translate(stack.graph, options.context, diagnostics);
  }
  apply_lifecycle_defaults(options.lifecycle, stack, diagnostics);
  // Applying it would prune the whole stack.
  if (stack.graph.resources.empty() && !options.only_checks && diagnostics.errors().empty()) {
    diagnostics.error({}, "the input holds definitions, but no instance of one and no other resource",
                      "add an instance; to remove a stack, run graft destroy");
  }
  return stack;
}

}  // namespace graft::dialects
