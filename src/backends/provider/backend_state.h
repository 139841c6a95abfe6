#pragma once

#include <optional>
#include <string>

#include "backends/provider/reader.h"

namespace graft::provider {

// What this backend keeps in a record.
struct BackendState {
  std::string id;      // the import id; empty until the object has been seen
  std::string region;  // if it is not the target's
  Value key;           // the declared fields that name it, by which a pending create is found at teardown
  bool marked = false;
  Value own_entry;  // what the stack's own catalog said of its type, which teardown has no other way to know
  // Where the catalog gives no id that imports it: its state, as Terraform would keep it.
  Value state;
  std::int64_t schema_version = 0;
  std::string private_data;
  std::string uid;  // only where the state has none

  Value options;     // as declared; a delete reads them
  Value sent;        // by path, a digest of each declared value that cannot be read back
  Value unheeded;    // by path, a digest of each difference that a write did not remove
  std::string twin;  // the token of twins that have yet to be deleted

  Names declared;  // the fields, as paths without indices
  Names items;     // a digest of each live item of a list that has been declared
  Value turned;    // by path, the pointers that graft turned: see pointers.h
  Value shared;    // see sharing.h

  // How the create ended, while its intent is in the ledger. A kill leaves it `unknown`.
  enum class Ending { unknown, failed, complete };
  Ending ending = Ending::unknown;
  bool made_anew = false;

  static BackendState read(const Value& stored);  // throws if a newer graft wrote it
  Value stored() const;

  bool locates() const { return !id.empty() || !state.is_null(); }
  void remember(const Reader& reader, const Object& object);
  std::optional<Object> recall(const Reader& reader) const;
};

}  // namespace graft::provider
