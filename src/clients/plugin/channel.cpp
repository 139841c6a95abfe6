#include "clients/plugin/channel.h"

#include <grpc/byte_buffer.h>
#include <grpc/byte_buffer_reader.h>
#include <grpc/grpc.h>
#include <grpc/grpc_security.h>
#include <grpc/support/log.h>

#include <array>
#include <mutex>
#include <span>

namespace graft::plugin {
namespace {

grpc_arg integer_setting(const char* key, int value) {
  return {.type = GRPC_ARG_INTEGER, .key = const_cast<char*>(key), .value = {.integer = value}};
}

grpc_channel* open_channel(const std::string& socket) {
  static std::once_flag started;
  std::call_once(started, [] {
    gpr_set_log_function([](gpr_log_func_args*) {});
    grpc_init();
  });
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

std::string take_text(grpc_slice slice) {
  std::string text(reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)), GRPC_SLICE_LENGTH(slice));
  grpc_slice_unref(slice);
  return text;
}

gpr_timespec deadline_after(std::optional<Duration> timeout) {
  if (!timeout) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_millis(timeout->count(), GPR_TIMESPAN));
}

// One call, step by step. A step that fails shows in finish().
class Call {
 public:
  Call(grpc_channel* channel, const std::string& method, std::optional<Duration> timeout)
      : queue_(grpc_completion_queue_create_for_pluck(nullptr)) {
    const grpc_slice name = grpc_slice_from_copied_string(method.c_str());
    call_ = grpc_channel_create_call(channel, nullptr, GRPC_PROPAGATE_DEFAULTS, queue_, name, nullptr,
                                     deadline_after(timeout), nullptr);
    grpc_slice_unref(name);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    grpc_metadata_array_destroy(&headers_);
    grpc_metadata_array_destroy(&trailers_);
    grpc_call_unref(call_);
    grpc_completion_queue_shutdown(queue_);
    grpc_completion_queue_destroy(queue_);
  }

  void send(std::string_view request) {
    grpc_slice slice = grpc_slice_from_copied_buffer(request.data(), request.size());
    grpc_byte_buffer* buffer = grpc_raw_byte_buffer_create(&slice, 1);
    std::array<grpc_op, 4> steps{};
    steps[0].op = GRPC_OP_SEND_INITIAL_METADATA;
    steps[1].op = GRPC_OP_SEND_MESSAGE;
    steps[1].data.send_message.send_message = buffer;
    steps[2].op = GRPC_OP_SEND_CLOSE_FROM_CLIENT;
    steps[3].op = GRPC_OP_RECV_INITIAL_METADATA;
    steps[3].data.recv_initial_metadata.recv_initial_metadata = &headers_;
    perform(steps);
    grpc_byte_buffer_destroy(buffer);
    grpc_slice_unref(slice);
  }

  std::optional<std::string> receive() {
    grpc_byte_buffer* buffer = nullptr;
    grpc_op step{};
    step.op = GRPC_OP_RECV_MESSAGE;
    step.data.recv_message.recv_message = &buffer;
    perform({&step, 1});
    if (buffer == nullptr) return std::nullopt;
    grpc_byte_buffer_reader reader;
    grpc_byte_buffer_reader_init(&reader, buffer);
    std::string reply = take_text(grpc_byte_buffer_reader_readall(&reader));
    grpc_byte_buffer_reader_destroy(&reader);
    grpc_byte_buffer_destroy(buffer);
    return reply;
  }

  Channel::Ending finish() {
    grpc_status_code code = GRPC_STATUS_UNKNOWN;
    grpc_slice details = grpc_empty_slice();
    grpc_op step{};
    step.op = GRPC_OP_RECV_STATUS_ON_CLIENT;
    step.data.recv_status_on_client = {&trailers_, &code, &details, nullptr};
    perform({&step, 1});
    return {status_of(code), take_text(details)};
  }

 private:
  static Channel::Status status_of(grpc_status_code code) {
    switch (code) {
      case GRPC_STATUS_OK: return Channel::Status::ok;
      case GRPC_STATUS_UNAVAILABLE: return Channel::Status::broken;
      case GRPC_STATUS_DEADLINE_EXCEEDED: return Channel::Status::timed_out;
      case GRPC_STATUS_UNIMPLEMENTED: return Channel::Status::unimplemented;
      default: return Channel::Status::failed;
    }
  }

  void perform(std::span<const grpc_op> steps) {
    if (grpc_call_start_batch(call_, steps.data(), steps.size(), this, nullptr) != GRPC_CALL_OK) return;
    grpc_completion_queue_pluck(queue_, this, deadline_after(std::nullopt), nullptr);
  }

  grpc_completion_queue* queue_;
  grpc_call* call_ = nullptr;
  grpc_metadata_array headers_{};
  grpc_metadata_array trailers_{};
};

}  // namespace

Channel::Channel(const std::string& socket) : channel_(open_channel(socket)) {}
Channel::~Channel() { grpc_channel_destroy(channel_); }

Channel::Ending Channel::call(const std::string& method, std::string_view request, std::optional<Duration> timeout,
                              const OnReply& on_reply) const {
  Call call(channel_, method, timeout);
  call.send(request);
  while (auto reply = call.receive()) on_reply(std::move(*reply));
  return call.finish();
}

}  // namespace graft::plugin
