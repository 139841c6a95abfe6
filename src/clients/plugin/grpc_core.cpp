#include "clients/plugin/grpc_core.h"

#include <grpc/byte_buffer.h>
#include <grpc/byte_buffer_reader.h>
#include <grpc/support/log.h>

#include <mutex>

namespace graft::plugin {

void start_grpc() {
  static std::once_flag started;
  std::call_once(started, [] {
    gpr_set_log_function([](gpr_log_func_args*) {});
    grpc_init();
  });
}

grpc_arg integer_setting(const char* key, int value) {
  return {.type = GRPC_ARG_INTEGER, .key = const_cast<char*>(key), .value = {.integer = value}};
}

gpr_timespec deadline_after(std::optional<Duration> timeout) {
  if (!timeout) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC), gpr_time_from_millis(timeout->count(), GPR_TIMESPAN));
}

std::string take_text(grpc_slice slice) {
  std::string text(reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)), GRPC_SLICE_LENGTH(slice));
  grpc_slice_unref(slice);
  return text;
}

CallSteps::~CallSteps() {
  grpc_metadata_array_destroy(&headers);
  if (call != nullptr) grpc_call_unref(call);
  grpc_completion_queue_shutdown(queue);
  grpc_completion_queue_destroy(queue);
}

void CallSteps::perform(std::span<const grpc_op> steps) {
  if (grpc_call_start_batch(call, steps.data(), steps.size(), this, nullptr) != GRPC_CALL_OK) return;
  grpc_completion_queue_pluck(queue, this, deadline_after(std::nullopt), nullptr);
}

void CallSteps::send(std::string_view message, std::span<grpc_op> steps) {
  grpc_slice slice = grpc_slice_from_copied_buffer(message.data(), message.size());
  grpc_byte_buffer* buffer = grpc_raw_byte_buffer_create(&slice, 1);
  steps[0].op = GRPC_OP_SEND_MESSAGE;
  steps[0].data.send_message.send_message = buffer;
  perform(steps);
  grpc_byte_buffer_destroy(buffer);
  grpc_slice_unref(slice);
}

std::optional<std::string> CallSteps::receive() {
  grpc_byte_buffer* buffer = nullptr;
  grpc_op step{};
  step.op = GRPC_OP_RECV_MESSAGE;
  step.data.recv_message.recv_message = &buffer;
  perform({&step, 1});
  if (buffer == nullptr) return std::nullopt;
  grpc_byte_buffer_reader reader;
  grpc_byte_buffer_reader_init(&reader, buffer);
  std::string message = take_text(grpc_byte_buffer_reader_readall(&reader));
  grpc_byte_buffer_reader_destroy(&reader);
  grpc_byte_buffer_destroy(buffer);
  return message;
}

}  // namespace graft::plugin
