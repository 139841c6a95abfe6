// The input is a provider's value of any type, which carries its type with it.

#include "clients/plugin/packing.h"
#include "target.h"

namespace graft::fuzz {

void try_input(std::string_view bytes) {
  const plugin::Field any;
  const std::string packed = plugin::pack(plugin::unpack(bytes, any), any);
  require(Diagnostics().attempt({}, [&] { plugin::unpack(packed, any); }), "what is packed can be unpacked");
}

}  // namespace graft::fuzz
