#pragma once

// A provider's diagnostics carry no codes, but the library that made the call wraps the server's answer in a fixed form
// that does. The first such form that is not a quotation gives an error its kind. What follows it is the server's
// prose.

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/value.h"

namespace graft::plugin {

// What is known of the call that failed.
struct FailedCall {
  bool creates = false;  // only a create can fail as ErrorKind::exists
  Value declared;        // what it sent, which the message may repeat
};

// A denial begins with the name of the denied call, where the message has it.
Error classify_error(std::string_view message, const FailedCall& call = {});
bool tells_of_expired_credentials(std::string_view message, const FailedCall& call = {});

// The kind of a call that failed in two ways at once.
ErrorKind prevailing_kind(ErrorKind one, ErrorKind other);

std::string on_one_line(std::string_view message);

}  // namespace graft::plugin
