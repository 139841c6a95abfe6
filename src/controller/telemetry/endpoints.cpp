#include "controller/telemetry/endpoints.h"

#include <httplib.h>

#include <charconv>
#include <cstdint>
#include <thread>

#include "core/error.h"

namespace graft::controller {
namespace {

std::pair<std::string, std::uint16_t> host_and_port(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  const char* const end = address.data() + address.size();
  std::uint16_t port = 0;
  if (colon == std::string::npos || std::from_chars(address.data() + colon + 1, end, port).ptr != end || port == 0) {
    fail(ErrorKind::input, fmt::format("--listen cannot be \"{}\"", address), "give :8080 or 127.0.0.1:8080");
  }
  const bool is_bracketed = address.starts_with('[') && address[colon - 1] == ']';
  return {is_bracketed ? address.substr(1, colon - 2) : address.substr(0, colon), port};
}

// The library's own options would let two controllers share a port unnoticed.
void set_listening_options(socket_t socket) {
  const int on = 1;
  const int off = 0;
  ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  ::setsockopt(socket, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
}

}  // namespace

struct Endpoints::Server {
  httplib::Server http;
  std::jthread thread;
};

Endpoints::Endpoints(const std::string& address, const Sources& sources) : server_(std::make_unique<Server>()) {
  httplib::Server& http = server_->http;
  http.set_socket_options(set_listening_options).set_keep_alive_max_count(1).set_payload_max_length(0);
  http.Get("/healthz",
           [](const httplib::Request&, httplib::Response& reply) { reply.set_content("ok\n", "text/plain"); });
  http.Get("/readyz", [sources](const httplib::Request&, httplib::Response& reply) {
    const bool is_ready = sources.is_ready();
    reply.status = is_ready ? 200 : 503;
    reply.set_content(is_ready ? "ok\n" : "not ready\n", "text/plain");
  });
  http.Get("/metrics", [sources](const httplib::Request&, httplib::Response& reply) {
    reply.set_content(sources.metrics(), "text/plain; version=0.0.4");
  });
  const auto [host, port] = host_and_port(address);
  if (host.empty() ? !http.bind_to_port("::", port) && !http.bind_to_port("0.0.0.0", port)
                   : !http.bind_to_port(host, port)) {
    fail(ErrorKind::terminal, "cannot listen at " + address, "the port may be taken, or the host not this machine");
  }
  server_->thread = std::jthread([&http] { http.listen_after_bind(); });
  while (!http.is_running()) std::this_thread::yield();  // until then, stop() would do nothing
}

Endpoints::~Endpoints() { server_->http.stop(); }

}  // namespace graft::controller
