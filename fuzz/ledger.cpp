// The input is a stored page, and also the text inside one, which a checksum would otherwise keep from the decoder.

#include "ledger/codec.h"
#include "ledger/envelope.h"
#include "target.h"

namespace graft::fuzz {

void try_input(std::string_view bytes) {
  Diagnostics refusals;
  refusals.attempt({}, [&] { ledger::decode(bytes, "the ledger"); });
  const std::string stored =
      ledger::encode(ledger::decode(ledger::seal("ledger", ledger::format_version, bytes), "it"));
  require(refusals.attempt({}, [&] { ledger::decode(stored, "it"); }), "what is stored can be read");
}

}  // namespace graft::fuzz
