#include "clients/kube/client.h"

#include <charconv>

#include "clients/kube/credentials.h"
#include "clients/kube/discovery.h"
#include "clients/kube/rest.h"
#include "clients/kube/throttle.h"
#include "core/json_writer.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::kube {
namespace {

using namespace std::chrono_literals;

constexpr int most_throttled_tries = 6;
constexpr int most_failed_reads = 3;
constexpr Duration longest_pause = 60s;

std::optional<Duration> retry_after(const http::Response& reply) {
  const std::string_view text = reply.header("retry-after");
  int seconds = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), seconds).ec != std::errc()) return std::nullopt;
  return std::chrono::seconds(seconds);
}

// How long to wait before sending it again; nothing if it should not be.
std::optional<Duration> pause_after(const http::Response& reply, bool repeatable, int tries) {
  const bool again = reply.status == 429 ? tries < most_throttled_tries
                                         : reply.status >= 500 && repeatable && tries < most_failed_reads;
  if (!again) return std::nullopt;
  const Duration pause = retry_after(reply).value_or(0s) + backoff(tries - 1, 100ms, 2s);
  return pause <= longest_pause ? std::optional(pause) : std::nullopt;
}

ErrorKind kind_of_refusal(const http::Response& reply, std::string_view message) {
  if (reply.status == 401 || reply.status == 403 || retry_after(reply) > longest_pause) return ErrorKind::denied;
  // An apply that does not fit the schema is answered with 500.
  if (reply.status == 500 && message.starts_with("failed to create typed")) return ErrorKind::terminal;
  const bool passes = reply.status == 408 || reply.status == 409 || reply.status == 410 || reply.status == 429;
  return passes || reply.status >= 500 ? ErrorKind::transient : ErrorKind::terminal;
}

// A Warning header reads: 299 - "text"
std::string warning_text(std::string_view header) {
  const std::size_t open = header.find('"');
  const std::size_t close = header.rfind('"');
  return open < close ? replace_all(header.substr(open + 1, close - open - 1), "\\\"", "\"") : std::string(header);
}

}  // namespace

struct Client::Session {
  explicit Session(Config given) : config(std::move(given)) {}

  Config config;
  Credentials credentials{config};
};

Client::Client(Config config)
    : session_(std::make_shared<Session>(std::move(config))),
      discovery_(std::make_shared<Discovery>(Client(session_))) {}

Client Client::as_user(std::string user) const {
  Client derived = *this;
  derived.user_ = std::move(user);
  return derived;
}

Client Client::throttled() const {
  Client derived = *this;
  derived.throttle_ = std::make_shared<Throttle>(time());
  return derived;
}

const Config& Client::config() const { return session_->config; }
Discovery& Client::discovery() const { return *discovery_; }

http::Request Client::request_for(const Call& call) const {
  http::Request request{.method = call.method,
                        .url = config().server + call.path,
                        .headers = user_.empty() ? config().impersonation : http::Headers{{"Impersonate-User", user_}},
                        .silence = call.silence,
                        .stop = call.stop,
                        .on_body = call.on_body};
  request.headers.emplace_back("Accept", call.accept);
  if (!call.body.is_null()) {
    request.headers.emplace_back("Content-Type", call.content_type);
    request.body = to_json(call.body);
  }
  return request;
}

http::Response Client::send_once(const http::Request& request, http::Client& connections) const {
  if (!throttle_ || request.on_body) return connections.send(request);  // a watch would keep its seat for ever
  Throttle::Seat seat(*throttle_);
  http::Response reply = connections.send(request);
  if (reply.status == 429) seat.note_refusal();
  return reply;
}

http::Response Client::send(const Call& call) const {
  http::Request request = request_for(call);
  const std::size_t fixed_headers = request.headers.size();
  const bool repeatable = call.method == "GET" && !call.on_body;
  bool renewed = false;
  for (int tries = 1;; ++tries) {
    const std::shared_ptr<const Identity> identity = session_->credentials.current();
    request.headers.resize(fixed_headers);
    if (!identity->authorization.empty()) request.headers.emplace_back("Authorization", identity->authorization);
    const auto started = time().now();
    try {
      http::Response reply = send_once(request, *identity->connections);
      if (reply.status == 401 && !std::exchange(renewed, true) && session_->credentials.discard(identity)) continue;
      const std::optional<Duration> pause = pause_after(reply, repeatable, tries);
      if (!pause || !rest(*pause, call.stop)) return reply;
    } catch (const http::NetworkFailure& failure) {
      const bool was_cut = failure.sent() && time().now() - started < call.silence;
      if (!was_cut || !repeatable || tries >= most_failed_reads || !rest(backoff(tries, 50ms, 1s), call.stop)) throw;
    }
  }
}

void Client::fail_with(const Call& call, const http::Response& reply) const {
  Value status;
  Diagnostics().attempt({}, [&] { status = input::parse_json(reply.body, "the reply"); });
  Error error{.message = status["message"].str()};
  if (reply.status == 401) {
    error.message = fmt::format("the cluster at {} refused the credentials (401 Unauthorized)", config().server);
    error.hint = "log in again, or check the kubeconfig's user";
  } else if (error.message.empty() || reply.status == 429 || reply.status >= 500) {
    constexpr std::size_t longest_quote = 300;
    const std::string said = error.message.empty() ? reply.body.substr(0, longest_quote) : error.message;
    error.message = fmt::format("{} {}{} was answered with {}: {}", call.method, config().server,
                                call.path.substr(0, call.path.find('?')), reply.status, trim(said));
  }
  error.kind = kind_of_refusal(reply, status["message"].str());
  throw ApiFailure(std::move(error), reply.status, std::move(status));
}

Value Client::call(const Call& call, std::vector<std::string>* warnings) const {
  http::Response reply = send(call);
  if (!reply.ok()) fail_with(call, reply);
  for (const auto& [name, value] : reply.headers) {
    if (warnings != nullptr && name == "warning") warnings->push_back(warning_text(value));
  }
  return input::parse_json(std::move(reply.body), "the API server's reply");
}

std::optional<Value> Client::get(const std::string& path) const {
  try {
    return call({.path = path});
  } catch (const ApiFailure& failure) {
    if (failure.code() != 404) throw;
    return std::nullopt;
  }
}

}  // namespace graft::kube
