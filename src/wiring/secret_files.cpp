#include "wiring/secret_files.h"

#include "core/error.h"
#include "core/files.h"
#include "wiring/s3_bucket.h"
#include "wiring/stores.h"

namespace graft::wiring {
namespace {

struct ObjectInS3 {
  std::shared_ptr<ledger::Bucket> folder;
  std::string name;
};

ObjectInS3 object_at(const std::string& url) {
  const std::size_t end = std::min(url.find('?'), url.size());
  const std::size_t slash = url.rfind('/', end);
  if (slash < std::string_view("s3://").size() || slash + 1 == end) {
    fail(ErrorKind::input, fmt::format("{} names no object", url), "write s3://BUCKET/KEY");
  }
  return {s3_bucket(url.substr(0, slash) + url.substr(end), "the file"), url.substr(slash + 1, end - slash - 1)};
}

}  // namespace

void write_secret_file(const std::string& place, std::string_view bytes) {
  if (!is_in_s3(place)) return write_private_file(place, bytes);
  const ObjectInS3 object = object_at(place);
  const std::string etag = object.folder->get(object.name).value_or(ledger::Bucket::Object()).etag;
  if (object.folder->put_unique(object.name, bytes, etag)) return;
  fail(ErrorKind::terminal, fmt::format("another run wrote {} at the same moment", place), "run again");
}

std::string read_secret_file(const std::string& place) {
  if (!is_in_s3(place)) return read_file(place);
  const ObjectInS3 object = object_at(place);
  std::optional<ledger::Bucket::Object> found = object.folder->get(object.name);
  if (!found) fail(ErrorKind::terminal, fmt::format("cannot read {}: there is no such object", place));
  return std::move(found->bytes);
}

}  // namespace graft::wiring
