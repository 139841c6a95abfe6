#include "clients/plugin/listener.h"

#include <grpc/grpc_security.h>

#include <array>
#include <memory>
#include <thread>

#include "clients/plugin/grpc_core.h"
#include "core/error.h"

namespace graft::plugin {
namespace {

grpc_server* open_server(const std::string& socket, grpc_completion_queue* arrivals) {
  std::array settings{
      integer_setting(GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, -1),
      integer_setting(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0),  // Go's client pings to size its window
  };
  const grpc_channel_args arguments{settings.size(), settings.data()};
  grpc_server* server = grpc_server_create(&arguments, nullptr);
  grpc_server_register_completion_queue(server, arrivals, nullptr);
  grpc_server_credentials* plain = grpc_insecure_server_credentials_create();
  const bool is_bound = grpc_server_add_http2_port(server, ("unix:" + socket).c_str(), plain) != 0;
  grpc_server_credentials_release(plain);
  if (!is_bound) fail(ErrorKind::terminal, "cannot listen on " + socket);
  grpc_server_start(server);
  return server;
}

grpc_status_code code_of(Channel::Status status) {
  switch (status) {
    case Channel::Status::ok: return GRPC_STATUS_OK;
    case Channel::Status::broken: return GRPC_STATUS_UNAVAILABLE;
    case Channel::Status::timed_out: return GRPC_STATUS_DEADLINE_EXCEEDED;
    case Channel::Status::unimplemented: return GRPC_STATUS_UNIMPLEMENTED;
    case Channel::Status::failed: break;
  }
  return GRPC_STATUS_UNKNOWN;
}

void answer_call(CallSteps& steps, const std::string& method, const Answerer& answer) {
  grpc_op opening{};
  opening.op = GRPC_OP_SEND_INITIAL_METADATA;
  steps.perform({&opening, 1});
  const Channel::Ending ending = answer(
      method, [&] { return steps.receive().value_or(""); },
      [&](const std::string& reply) {
        grpc_op step{};
        steps.send(reply, {&step, 1});
      });
  grpc_slice details = grpc_slice_from_copied_string(ending.message.c_str());
  int was_cancelled = 0;
  std::array<grpc_op, 2> closing{};
  closing[0].op = GRPC_OP_SEND_STATUS_FROM_SERVER;
  closing[0].data.send_status_from_server = {0, nullptr, code_of(ending.status), &details};
  closing[1].op = GRPC_OP_RECV_CLOSE_ON_SERVER;
  closing[1].data.recv_close_on_server.cancelled = &was_cancelled;
  steps.perform(closing);
  grpc_slice_unref(details);
}

}  // namespace

void listen_on(const std::string& socket, const Answerer& answer, const std::function<bool()>& is_done) {
  constexpr Duration pause{10};
  start_grpc();
  grpc_completion_queue* arrivals = grpc_completion_queue_create_for_next(nullptr);
  grpc_server* server = open_server(socket, arrivals);
  // gRPC writes the next call into these, so they have to outlast this function too.
  static std::shared_ptr<CallSteps> next;
  static grpc_call_details details;
  while (!is_done()) {
    if (!next) {
      next = std::make_shared<CallSteps>();
      grpc_call_details_init(&details);
      grpc_server_request_call(server, &next->call, &details, &next->headers, next->queue, arrivals, nullptr);
    }
    if (grpc_completion_queue_next(arrivals, deadline_after(pause), nullptr).type != GRPC_OP_COMPLETE) continue;
    std::string method = take_text(grpc_slice_ref(details.method));
    grpc_call_details_destroy(&details);
    std::thread([steps = std::exchange(next, nullptr), method = std::move(method), answer] {
      answer_call(*steps, method, answer);
    }).detach();
  }
}

}  // namespace graft::plugin
