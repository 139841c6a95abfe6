#include "clients/plugin/channel.h"

#include <grpc/grpc_security.h>

#include <array>

#include "clients/plugin/grpc_core.h"

namespace graft::plugin {
namespace {

grpc_channel* open_channel(const std::string& socket) {
  start_grpc();
  std::array settings{
      integer_setting(GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, -1),
      integer_setting(GRPC_ARG_ENABLE_HTTP_PROXY, 0),
      integer_setting(GRPC_ARG_ENABLE_RETRIES, 0),
      integer_setting(GRPC_ARG_HTTP2_BDP_PROBE, 0),  // Go's server hangs up on a client that pings often
      integer_setting(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1 << 22),
      grpc_arg{.type = GRPC_ARG_STRING,
               .key = const_cast<char*>(GRPC_ARG_DEFAULT_AUTHORITY),
               .value = {.string = const_cast<char*>("localhost")}},
  };
  const grpc_channel_args arguments{settings.size(), settings.data()};
  grpc_channel_credentials* plain = grpc_insecure_credentials_create();
  grpc_channel* channel = grpc_channel_create(("unix:" + socket).c_str(), plain, &arguments);
  grpc_channel_credentials_release(plain);
  return channel;
}

Channel::Status status_of(grpc_status_code code) {
  switch (code) {
    case GRPC_STATUS_OK: return Channel::Status::ok;
    case GRPC_STATUS_UNAVAILABLE: return Channel::Status::broken;
    case GRPC_STATUS_DEADLINE_EXCEEDED: return Channel::Status::timed_out;
    case GRPC_STATUS_UNIMPLEMENTED: return Channel::Status::unimplemented;
    default: return Channel::Status::failed;
  }
}

Channel::Ending await_ending(CallSteps& steps) {
  grpc_metadata_array trailers{};
  grpc_status_code code = GRPC_STATUS_UNKNOWN;
  grpc_slice details = grpc_empty_slice();
  grpc_op step{};
  step.op = GRPC_OP_RECV_STATUS_ON_CLIENT;
  step.data.recv_status_on_client = {&trailers, &code, &details, nullptr};
  steps.perform({&step, 1});
  grpc_metadata_array_destroy(&trailers);
  return {status_of(code), take_text(details)};
}

}  // namespace

Channel::Channel(const std::string& socket) : channel_(open_channel(socket)) {}
Channel::~Channel() { grpc_channel_destroy(channel_); }

Channel::Ending Channel::call(const std::string& method, std::string_view request, std::optional<Duration> timeout,
                              const OnReply& on_reply) const {
  CallSteps steps;
  const grpc_slice name = grpc_slice_from_copied_string(method.c_str());
  steps.call = grpc_channel_create_call(channel_, nullptr, GRPC_PROPAGATE_DEFAULTS, steps.queue, name, nullptr,
                                        deadline_after(timeout), nullptr);
  grpc_slice_unref(name);
  std::array<grpc_op, 4> opening{};
  opening[1].op = GRPC_OP_SEND_INITIAL_METADATA;
  opening[2].op = GRPC_OP_SEND_CLOSE_FROM_CLIENT;
  opening[3].op = GRPC_OP_RECV_INITIAL_METADATA;
  opening[3].data.recv_initial_metadata.recv_initial_metadata = &steps.headers;
  steps.send(request, opening);
  while (auto reply = steps.receive()) on_reply(std::move(*reply));
  return await_ending(steps);
}

}  // namespace graft::plugin
