#include "controller/kinds/services.h"

#include <functional>
#include <map>
#include <set>

#include "controller/kinds/ack_kinds.h"
#include "controller/kinds/kro_service.h"
#include "controller/kinds/stack_kind.h"
#include "core/text.h"

namespace graft::controller {
namespace {

// `graft install` may run where no provider is installed, and then `schemas` throws when it is asked.
using MakeService = std::function<Service(const std::shared_ptr<Schemas>& schemas)>;

const std::map<std::string, MakeService>& service_table() {
  static const std::map<std::string, MakeService> table{
      {"ack", [](const std::shared_ptr<Schemas>& /*schemas*/) { return ack_service(); }},
      {"kro", [](const std::shared_ptr<Schemas>& /*schemas*/) { return kro_service(); }},
  };
  return table;
}

[[noreturn]] void fail_unknown_service(const std::string& name) {
  std::vector<std::string> known;
  for (const auto& entry : service_table()) known.push_back(entry.first);
  fail(ErrorKind::input, fmt::format("--serve cannot be \"{}\"", name),
       known.empty() ? "" : "it takes " + join(known, ", "));
}

}  // namespace

Service services_named(const std::vector<std::string>& names, const std::shared_ptr<Schemas>& schemas) {
  Service all{{stack_kind()}};
  for (const std::string& name : std::set(names.begin(), names.end())) {
    const auto found = service_table().find(name);
    if (found == service_table().end()) fail_unknown_service(name);
    const Service service = found->second(schemas);
    all.kinds.insert(all.kinds.end(), service.kinds.begin(), service.kinds.end());
    all.rules.insert(all.rules.end(), service.rules.begin(), service.rules.end());
  }
  return all;
}

}  // namespace graft::controller
