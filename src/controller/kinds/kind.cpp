#include "controller/kinds/kind.h"

#include "controller/settings.h"
#include "core/encoding.h"

namespace graft::controller {

Kind::Kind(Value crd) : crd_(std::move(crd)) {
  crd_.edit("metadata").edit("labels").set(served_label, "true");
  const Value& spec = crd_["spec"];
  resource_ = {.api_version = spec["group"].str() + "/" + spec["versions"].items().at(0)["name"].str(),
               .kind = spec["names"]["kind"].str(),
               .plural = spec["names"]["plural"].str(),
               .namespaced = spec["scope"].str() == "Namespaced"};
}

StackName Kind::stack_name(const Value& object) const {
  constexpr std::size_t longest_name = 253;
  constexpr std::size_t digest_digits = 16;
  std::string whole = object["metadata"]["name"].str() + "." + name();
  if (whole.size() > longest_name) {
    whole = whole.substr(0, longest_name - digest_digits) + sha256_hex(whole).substr(0, digest_digits);
  }
  return {whole, resource_.namespaced ? object["metadata"]["namespace"].str() : home_namespace};
}

}  // namespace graft::controller
