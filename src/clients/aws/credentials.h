#pragma once

#include "clients/aws/calls.h"
#include "clients/aws/settings.h"

namespace graft::aws {

// Looks where AWS's own SDKs do: the config's keys or profile, the environment, a web identity, the shared files, the
// container and the instance. Then it assumes the config's roles in turn. A source that is set up and fails is an
// error, never a reason to try the next, which may lead to another account.
Credentials find_credentials(const Settings& settings, Calls& calls);

}  // namespace graft::aws
