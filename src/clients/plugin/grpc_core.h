#pragma once

// What both ends of a connection need of gRPC's C interface.

#include <grpc/grpc.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/clock.h"

namespace graft::plugin {

void start_grpc();
grpc_arg integer_setting(const char* key, int value);
gpr_timespec deadline_after(std::optional<Duration> timeout);
std::string take_text(grpc_slice slice);

// One call, step by step. A step that fails shows in the call's status.
class CallSteps {
 public:
  CallSteps() : queue(grpc_completion_queue_create_for_pluck(nullptr)) {}
  CallSteps(const CallSteps&) = delete;
  CallSteps& operator=(const CallSteps&) = delete;
  ~CallSteps();

  void perform(std::span<const grpc_op> steps);
  void send(std::string_view message, std::span<grpc_op> steps);  // the message goes into the first of the steps
  std::optional<std::string> receive();

  grpc_completion_queue* const queue;
  grpc_call* call = nullptr;
  grpc_metadata_array headers{};
};

}  // namespace graft::plugin
