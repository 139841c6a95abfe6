#pragma once

#include <functional>
#include <string>

#include "clients/plugin/channel.h"

namespace graft::plugin {

// `request` waits for the caller's one message. It must not throw.
using Answerer = std::function<Channel::Ending(const std::string& method, const std::function<std::string()>& request,
                                               const Channel::OnReply& reply)>;

// The other end of a Channel. Each call is answered on a thread of its own, which may outlive this function: it is for
// a process that ends when it returns. `is_done` is asked first when the socket is open, and then every few
// milliseconds.
void listen_on(const std::string& socket, const Answerer& answer, const std::function<bool()>& is_done);

}  // namespace graft::plugin
