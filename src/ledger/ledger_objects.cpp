#include "ledger/ledger_objects.h"

#include <cctype>

#include "core/encoding.h"
#include "core/text.h"

namespace graft::ledger {
namespace {

// The readable part of an object's name. The digest beside it tells stacks apart.
std::string name_part(const StackName& stack) {
  constexpr std::size_t longest_part = 80;
  std::string part = lower(stack.str().substr(0, longest_part));
  for (char& letter : part) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '-';
  }
  return part;
}

void make_namespace(const kube::Client& client, const std::string& name) {
  const Value object =
      Value::map({{"apiVersion", "v1"}, {"kind", "Namespace"}, {"metadata", Value::map({{"name", name}})}});
  const kube::Call call{.method = "POST", .path = "/api/v1/namespaces", .body = object};
  const http::Response reply = client.send(call);
  if (!reply.ok() && reply.status != 409) client.fail_with(call, reply);
}

}  // namespace

LedgerObjects::LedgerObjects(kube::Client client, std::string space, const StackName& stack)
    : client_(std::move(client)),
      space_(std::move(space)),
      stack_(stack),
      digest_(sha256_hex(stack.str()).substr(0, 20)),
      name_(fmt::format("ledger-{}-{}", name_part(stack), digest_)) {}

std::string LedgerObjects::location() const { return fmt::format("Secret {}/{}", space_, name_); }
std::string LedgerObjects::secrets() const {
  return fmt::format("/api/v1/namespaces/{}/secrets", http::escape(space_));
}
std::string LedgerObjects::leases() const {
  return fmt::format("/apis/coordination.k8s.io/v1/namespaces/{}/leases", http::escape(space_));
}
std::string LedgerObjects::selector() const {
  return "labelSelector=" + http::escape(fmt::format("{}={}", ledger_label, digest_));
}

Value LedgerObjects::metadata(const std::string& name) const {
  return Value::map({{"annotations", Value::map({{stack_annotation, stack_.str()}})},
                     {"labels", Value::map({{ledger_label, digest_}})},
                     {"name", name}});
}

std::optional<Value> LedgerObjects::get(const std::string& collection, const std::string& name) const {
  try {
    return client_.call({.path = collection + "/" + name});
  } catch (const kube::ApiFailure& failure) {
    if (!failure.says_object_is_missing()) throw;
    return std::nullopt;
  }
}

std::optional<Value> LedgerObjects::put(const std::string& collection, const Value& object) const {
  const Value& metadata = object["metadata"];
  const bool is_new = !metadata.contains("resourceVersion");
  const kube::Call call{.method = is_new ? "POST" : "PUT",
                        .path = is_new ? collection : collection + "/" + metadata["name"].str(),
                        .body = object,
                        .silence = std::chrono::seconds(20)};
  for (bool has_namespace = !is_new;; has_namespace = true) {
    try {
      return client_.call(call);
    } catch (const kube::ApiFailure& failure) {
      if (failure.code() == 409 || (!is_new && failure.says_object_is_missing())) return std::nullopt;
      if (has_namespace || !failure.says_object_is_missing()) throw;
    }
    make_namespace(client_, space_);
  }
}

bool LedgerObjects::remove(const std::string& collection, const Value& object) const {
  const Value& metadata = object["metadata"];
  const Value preconditions = Value::map({{"resourceVersion", metadata["resourceVersion"]}});
  const kube::Call call{
      .method = "DELETE",
      .path = collection + "/" + metadata["name"].str(),
      .body = Value::map({{"apiVersion", "v1"}, {"kind", "DeleteOptions"}, {"preconditions", preconditions}}),
      .silence = std::chrono::seconds(10)};
  const http::Response reply = client_.send(call);
  if (!reply.ok() && reply.status != 404 && reply.status != 409) client_.fail_with(call, reply);
  return reply.status != 409;
}

void LedgerObjects::persist(const std::function<void()>& step) const {
  const auto deadline = client_.time().now() + std::chrono::seconds(30);
  for (int attempt = 0;; ++attempt) {
    try {
      return step();
    } catch (const Failure& failure) {
      if (failure.error().kind != ErrorKind::transient || client_.time().now() > deadline) throw;
    }
    client_.time().sleep_for(backoff(attempt, Duration(100), Duration(3000)));
  }
}

}  // namespace graft::ledger
