#include "controller/runtime/served_object.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/json_writer.h"

namespace graft::controller {
namespace {

constexpr const char* finalizer = "graft.dev/teardown";
constexpr const char* as_controller = "?fieldManager=graft-controller";

std::string status_digest(const Value& status) { return sha256_hex(to_json(status)).substr(0, 15); }

Value patch_step(const char* operation, const char* path, Value value) {
  return Value::map({{"op", operation}, {"path", path}, {"value", std::move(value)}});
}

}  // namespace

ServedObject::ServedObject(kube::Client client, std::string path, Value value)
    : client_(std::move(client)), path_(std::move(path)), value_(std::move(value)) {
  value_.edit("metadata").erase("managedFields");
  value_.mark_spelling_lost();
}

std::optional<ServedObject> ServedObject::read(const kube::Client& client, std::string path) {
  try {
    Value value = client.call({.path = path});
    return ServedObject(client, std::move(path), std::move(value));
  } catch (const kube::ApiFailure& failure) {
    if (failure.code() != 404) throw;
    // A server that is starting, or a proxy, may not know the kind at all.
    if (!failure.says_object_is_missing()) fail(ErrorKind::transient, "its kind is not served");
    return std::nullopt;
  }
}

bool ServedObject::has_finalizer() const {
  const Value::Items& all = value_["metadata"]["finalizers"].items();
  return std::find(all.begin(), all.end(), Value(finalizer)) != all.end();
}

void ServedObject::set_finalizer(bool wanted) {
  if (has_finalizer() == wanted) return;
  Value metadata = Value::map(
      {{"finalizers", value_["metadata"]["finalizers"]}, {"resourceVersion", value_["metadata"]["resourceVersion"]}});
  if (wanted) {
    metadata.edit("finalizers").push_back(finalizer);
  } else {
    std::erase(metadata.edit("finalizers").edit_items(), Value(finalizer));
  }
  const Value stored = client_.call({.method = "PATCH",
                                     .path = path_ + as_controller,
                                     .body = Value::map({{"metadata", metadata}}),
                                     .content_type = kube::merge_patch});
  value_.edit("metadata").set("finalizers", metadata["finalizers"]);
  value_.edit("metadata").set("resourceVersion", stored["metadata"]["resourceVersion"]);
}

bool ServedObject::set_status(const Value& status, StatusEcho& echo) {
  const StatusEcho wanted{status_digest(status), status_digest(value_["status"])};
  if (wanted.sent == wanted.stored || (wanted.sent == echo.sent && wanted.stored == echo.stored)) return false;
  const Value stored =
      client_.call({.method = "PATCH",
                    .path = path_ + "/status" + as_controller,
                    .body = Value::list({patch_step("test", "/metadata/uid", value_["metadata"]["uid"]),
                                         patch_step("add", "/status", status)}),
                    .content_type = "application/json-patch+json"});
  echo = {wanted.sent, status_digest(stored["status"])};
  value_.set("status", stored["status"]);
  // A finalizer is written against this version, so it is taken only along with the finalizers that it has.
  for (const char* key : {"finalizers", "resourceVersion"}) value_.edit("metadata").set(key, stored["metadata"][key]);
  return true;
}

}  // namespace graft::controller
