#include "clients/plugin/complaints.h"

#include <algorithm>
#include <initializer_list>

#include "core/text.h"

namespace graft::plugin {
namespace {

bool mentions(std::string_view message, std::initializer_list<std::string_view> phrases) {
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](std::string_view phrase) { return message.find(phrase) != std::string_view::npos; });
}

bool is_throttling(std::string_view message) {
  return mentions(
      message, {"Throttl", "RequestLimitExceeded", "TooManyRequests", "SlowDown", "Rate exceeded", "rateLimitExceeded",
                "RATE_LIMIT_EXCEEDED", "StatusCode: 429", "Error 429", "status 429", "retry quota exceeded"});
}

bool is_denial(std::string_view message) {
  return tells_of_expired_credentials(message) ||
         mentions(message,
                  {"StatusCode: 403", "StatusCode: 401", "AccessDenied", "UnauthorizedOperation", "AuthorizationError",
                   "AuthFailure", "not authorized to", "Error 403", "Error 401", "status 403", "status 401",
                   "StatusCode=403", "AuthorizationFailed", "is forbidden", "No valid credential sources"});
}

bool is_passing_fault(std::string_view message) {
  return mentions(message, {"StatusCode: 5", "Error 50", "status 50", "StatusCode=50", "request send failed", ": EOF",
                            "unexpected EOF", "connection reset", "i/o timeout", "TLS handshake timeout",
                            "exceeded maximum number of attempts", "ConcurrentModification", "OperationAborted"});
}

// "CreateTags (EC2)" from "operation error EC2: CreateTags, https response error ...". The last one is the cause.
std::string failed_call(std::string_view message) {
  constexpr std::string_view lead = "operation error ";
  const std::size_t start = message.rfind(lead);
  if (start == std::string_view::npos) return {};
  const std::string_view rest = message.substr(start + lead.size());
  const std::string_view call = rest.substr(0, rest.find(','));
  const std::size_t colon = call.find(": ");
  if (colon == std::string_view::npos) return {};
  return fmt::format("{} ({})", call.substr(colon + 2), call.substr(0, colon));
}

std::string on_one_line(std::string_view message) {
  std::string line;
  for (const std::string& part : split(message, '\n')) {
    if (!trim(part).empty()) line.append(line.empty() ? "" : " ").append(trim(part));
  }
  return line;
}

}  // namespace

bool tells_of_expired_credentials(std::string_view message) {
  return mentions(message, {"ExpiredToken", "RequestExpired", "InvalidClientTokenId", "token has expired"});
}

Error classify(std::string_view message) {
  std::string text = on_one_line(message);
  // Nothing listens there, and the provider has tried again already.
  if (mentions(text, {"connection refused", "no such host"})) return {ErrorKind::terminal, std::move(text)};
  if (is_throttling(text)) return {ErrorKind::transient, std::move(text)};
  if (is_denial(text)) {
    const std::string call = failed_call(text);
    return {ErrorKind::denied, call.empty() ? std::move(text) : fmt::format("{} was denied: {}", call, text)};
  }
  const ErrorKind kind = is_passing_fault(text) ? ErrorKind::transient : ErrorKind::terminal;
  return {kind, std::move(text)};
}

}  // namespace graft::plugin
