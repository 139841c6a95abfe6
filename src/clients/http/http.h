#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clients/http/url.h"
#include "core/clock.h"
#include "core/error.h"
#include "core/mutex.h"

namespace graft::http {

using Headers = std::vector<std::pair<std::string, std::string>>;

// How a client reaches its servers. Certificates and keys are PEM text.
struct Settings {
  std::string authority;  // the only roots to trust; empty for the system's
  std::string certificate;
  std::string key;
  std::string server_name;  // what the server's certificate must name, if not the URL's host
  bool skip_verification = false;
  std::string proxy;  // empty for the environment's, which is never used for loopback
  bool compress = true;
  Duration connect_timeout = std::chrono::seconds(10);
};

// Signs a request with AWS Signature Version 4. The URL's path must be escaped, and its query sorted, already.
struct AwsSigning {
  std::string region;
  std::string service;
  std::string access_key;
  std::string secret_key;
  std::string session_token;
};

struct Request {
  std::string method = "GET";
  std::string url;
  Headers headers;
  std::string body;
  std::optional<AwsSigning> aws;
  Duration silence = std::chrono::seconds(75);  // gives up when no byte has moved for so long
  std::stop_token stop;                         // ends the call at once, with a NetworkFailure
  // Receives the body of a 2xx reply as it comes, in place of Response::body. Returning false ends the call well.
  std::function<bool(std::string_view)> on_body;
};

struct Response {
  int status = 0;
  Headers headers;  // names in lower case
  std::string body;

  bool ok() const { return status >= 200 && status < 300; }
  std::string_view header(std::string_view name) const;  // empty if it is missing
};

// No whole reply came. It is transient, unless TLS failed.
class NetworkFailure : public Failure {
 public:
  NetworkFailure(Error error, bool sent) : Failure(std::move(error)), sent_(sent) {}
  // False if the server cannot have seen the request. If true, it may have been carried out.
  bool sent() const { return sent_; }

 private:
  bool sent_;
};

class Connection;

// Blocking calls, from any number of threads, over connections that are kept open. Redirects are not followed, and
// only a GET or a HEAD is ever sent twice.
class Client {
 public:
  explicit Client(Settings settings = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  Response send(const Request& request);  // returns a reply of any status, or throws

 private:
  Settings settings_;
  Mutex mutex_;
  std::vector<std::unique_ptr<Connection>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace graft::http
