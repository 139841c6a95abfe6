#pragma once

// Credentials that the platform serves over HTTP. Each function returns nothing where there is no such service.

#include <optional>
#include <string_view>

#include "clients/aws/calls.h"

namespace graft::aws {

std::optional<Credentials> container_credentials(const Settings& settings, http::Client& client);  // ECS, EKS
std::optional<Credentials> instance_credentials(const Settings& settings);                         // IMDSv2

// The JSON form that these services and a credential_process share.
Credentials credentials_in(const Value& document, std::string_view source);

}  // namespace graft::aws
