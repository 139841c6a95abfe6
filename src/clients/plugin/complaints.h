#pragma once

#include <string>
#include <string_view>

#include "core/error.h"

namespace graft::plugin {

// Gives a provider's message its kind. Diagnostics carry no codes, so this goes by what the clouds' SDKs write.
// A denial begins with the name of the denied call, where the message has it.
Error classify(std::string_view message);

bool tells_of_expired_credentials(std::string_view message);

}  // namespace graft::plugin
