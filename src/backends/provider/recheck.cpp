#include "backends/provider/recheck.h"

namespace graft::provider {

void fail_as_changed(const std::string& what) {
  fail(ErrorKind::transient, fmt::format("{} changed while the write was waiting", what));
}

Object read_again(const FoundObject& found) {
  const Object& seen = found.object;
  const ResourceType& type = found.reader.type();
  if (type.provider().ledger_only) return seen;
  std::optional<Object> fresh =
      found.reader.by_stub(seen.read_from.state.is_null() ? seen.instance : seen.read_from, seen.id);
  if (!fresh) fail(ErrorKind::transient, "it went away while the write was waiting");
  if (type.catalogued() ? fresh->uid != seen.uid : fresh->arn != seen.arn) fail_as_changed("the object under its id");
  if (lifecycle_keys_in(fresh->tags) != lifecycle_keys_in(seen.tags)) fail_as_changed("a tag that sets its lifecycle");
  fresh->id = seen.id;
  fresh->uid = seen.uid;
  return std::move(*fresh);
}

}  // namespace graft::provider
