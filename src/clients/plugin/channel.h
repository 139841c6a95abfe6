#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/clock.h"

struct grpc_channel;

namespace graft::plugin {

// gRPC calls on bytes, over a Unix socket. Threads may share it.
class Channel {
 public:
  enum class Status { ok, broken, timed_out, unimplemented, failed };
  struct Ending {
    Status status = Status::ok;
    std::string message;
  };
  using OnReply = std::function<void(std::string)>;  // must not throw

  explicit Channel(const std::string& socket);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // Sends one request, never twice, and passes on each reply as it comes.
  Ending call(const std::string& method, std::string_view request, std::optional<Duration> timeout,
              const OnReply& on_reply) const;

 private:
  grpc_channel* channel_;
};

}  // namespace graft::plugin
