#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "clients/http/http.h"
#include "clients/kube/config.h"
#include "core/error.h"
#include "core/value.h"

namespace graft::kube {

inline constexpr const char* apply_patch = "application/apply-patch+yaml";
inline constexpr const char* merge_patch = "application/merge-patch+json";

struct Call {
  std::string method = "GET";
  std::string path;  // with its query, escaped
  Value body;        // null for none
  std::string content_type = "application/json";
  std::string accept = "application/json";
  Duration silence = http::Request().silence;
  std::stop_token stop;
  std::function<bool(std::string_view)> on_body;  // as in http::Request; such a call is not tried again
};

// The server answered with an error. 401 and 403 are denials; 409, 410, 429 and most 5xx are transient.
class ApiFailure : public Failure {
 public:
  ApiFailure(Error error, int code, Value status)
      : Failure(std::move(error)), code_(code), status_(std::move(status)) {}

  int code() const { return code_; }
  const Value& status() const { return status_; }  // the Status object; null if the reply was none
  // A 404 that names the object. Any other may only mean that its kind is not served, which proves nothing.
  bool says_object_is_missing() const { return code_ == 404 && !status_["details"]["name"].str().empty(); }

 private:
  int code_;
  Value status_;
};

struct Page {
  Value::Items items;  // those of built-in kinds lack apiVersion and kind
  std::string resource_version;
};

struct Listing {
  std::string path;             // of the collection
  std::string query;            // "labelSelector=...", escaped
  std::size_t page_size = 500;  // of the first page
  bool metadata_only = false;
  // Asked once, after a first page that is not the last, with the number of objects left if the server knows it.
  std::function<bool(std::optional<std::int64_t> remaining)> goes_on;
  std::stop_token stop;
};

class Discovery;
class Throttle;

// One cluster's API. Copies are cheap, and share connections, credentials and discovery. Threads may share one.
class Client {
 public:
  explicit Client(Config config);  // contacts nothing

  Client as_user(std::string user) const;  // a client that impersonates
  // A client that, with its copies, sends fewer requests at once after a 429. It holds up no other, such as a lease's.
  Client throttled() const;
  const Config& config() const;
  Time& time() const { return *config().time; }
  Discovery& discovery() const;  // read with the rights of the config's own user

  // Obeys Retry-After, renews refused credentials, and tries a read a few times. A write that may have landed is
  // never sent again. Returns a reply of any status, or throws http::NetworkFailure.
  http::Response send(const Call& call) const;
  [[noreturn]] void fail_with(const Call& call, const http::Response& reply) const;  // throws ApiFailure

  // The object in a 2xx reply; any other throws. The server's warnings are added to `warnings`.
  Value call(const Call& call, std::vector<std::string>* warnings = nullptr) const;
  std::optional<Value> get(const std::string& path) const;  // nothing for 404
  // Each page is handed over while the next is fetched. Returns whether it came to the end.
  bool list(const Listing& listing, const std::function<void(Page&)>& take) const;
  Value::Items list_all(const Listing& listing) const;

 private:
  struct Session;
  explicit Client(std::shared_ptr<Session> session) : session_(std::move(session)) {}
  http::Request request_for(const Call& call) const;
  http::Response send_once(const http::Request& request, http::Client& connections) const;

  std::shared_ptr<Session> session_;
  std::shared_ptr<Discovery> discovery_;  // null in the client that discovery itself uses
  std::shared_ptr<Throttle> throttle_;    // null for none
  std::string user_;
};

}  // namespace graft::kube
