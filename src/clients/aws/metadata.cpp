#include "clients/aws/metadata.h"

#include "core/files.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::aws {
namespace {

constexpr std::string_view ecs_agent = "169.254.170.2";

Credentials credentials_served(http::Response reply, std::string_view source) {
  if (!reply.ok()) {
    fail(reply.status >= 500 || reply.status == 429 ? ErrorKind::transient : ErrorKind::denied,
         fmt::format("{} answered with {}", source, reply.status));
  }
  return credentials_in(input::parse_json(std::move(reply.body), fmt::format("the reply of {}", source)), source);
}

// The request carries a token, so in clear it may go only to this machine or to the ECS and EKS agents.
bool may_serve_credentials(const std::string& text) {
  const std::optional<http::Url> url = http::Url::parse(text);
  return url && (url->scheme == "https" || url->is_loopback() || url->host == ecs_agent ||
                 url->host == "169.254.170.23" || url->host == "[fd00:ec2::23]");
}

}  // namespace

Credentials credentials_in(const Value& document, std::string_view source) {
  const Value& token = document.contains("SessionToken") ? document["SessionToken"] : document["Token"];
  Credentials credentials{document["AccessKeyId"].str(), document["SecretAccessKey"].str(), token.str()};
  if (credentials.access_key.empty() || credentials.secret_key.empty()) {
    fail(ErrorKind::terminal, fmt::format("{} gave no AccessKeyId and SecretAccessKey", source));
  }
  return credentials;
}

std::optional<Credentials> container_credentials(const Settings& settings, http::Client& client) {
  const std::string path = settings.variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
  http::Request request{.url = path.empty() ? settings.variable("AWS_CONTAINER_CREDENTIALS_FULL_URI")
                                            : fmt::format("http://{}{}", ecs_agent, path)};
  if (request.url.empty()) return std::nullopt;
  if (!may_serve_credentials(request.url)) {
    fail(ErrorKind::terminal, fmt::format("{} may not serve container credentials", request.url),
         "it must be https, a loopback address, or the ECS or EKS agent");
  }
  const std::string file = settings.variable("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
  const std::string token = file.empty() ? settings.variable("AWS_CONTAINER_AUTHORIZATION_TOKEN") : read_file(file);
  if (!token.empty()) request.headers.emplace_back("Authorization", trim(token));
  return credentials_served(client.send(request), "the container's credential service");
}

std::optional<Credentials> instance_credentials(const Settings& settings) {
  if (lower(settings.variable("AWS_EC2_METADATA_DISABLED")) == "true") return std::nullopt;
  std::string service = settings.variable("AWS_EC2_METADATA_SERVICE_ENDPOINT");
  if (service.empty()) service = "http://169.254.169.254";
  if (service.ends_with('/')) service.pop_back();

  constexpr Duration patience = std::chrono::seconds(2);
  http::Client client({.connect_timeout = patience});
  http::Response session;
  try {
    session = client.send({.method = "PUT",
                           .url = service + "/latest/api/token",
                           .headers = {{"X-aws-ec2-metadata-token-ttl-seconds", "60"}},
                           .silence = patience});
  } catch (const http::NetworkFailure&) {
    return std::nullopt;
  }
  if (!session.ok()) return std::nullopt;

  http::Request request{.url = service + "/latest/meta-data/iam/security-credentials/",
                        .headers = {{"X-aws-ec2-metadata-token", session.body}}};
  const http::Response role = client.send(request);
  if (role.status == 404) return std::nullopt;
  request.url += trim(role.body);
  return credentials_served(role.ok() ? client.send(request) : role, "the instance metadata service");
}

}  // namespace graft::aws
