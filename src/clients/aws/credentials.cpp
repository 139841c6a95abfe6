#include "clients/aws/credentials.h"

#include "clients/aws/metadata.h"
#include "core/files.h"
#include "core/text.h"
#include "input/json.h"

namespace graft::aws {
namespace {

std::optional<Credentials> keys_if_set(Credentials keys) {
  return keys.access_key.empty() ? std::nullopt : std::optional(std::move(keys));
}

std::string token_in(const std::string& file) { return std::string(trim(read_file(file))); }

class CredentialSearch {
 public:
  CredentialSearch(const Settings& settings, Calls& calls) : settings_(settings), calls_(calls) {}

  std::optional<Credentials> first_source() {
    if (auto found = from_config()) return found;
    if (settings_.config()["profile"].is_null()) {
      if (auto found = from_environment()) return found;
      if (auto found = from_web_identity(settings_.variable("AWS_WEB_IDENTITY_TOKEN_FILE"),
                                         {{"RoleArn", settings_.variable("AWS_ROLE_ARN")},
                                          {"RoleSessionName", settings_.variable("AWS_ROLE_SESSION_NAME")}})) {
        return found;
      }
    }
    const std::string profile = settings_.profile_name();
    if (profile != "default" || settings_.find_profile(profile) != nullptr) {
      if (auto found = from_profile(profile, 0)) return found;
    }
    if (auto found = container_credentials(settings_, calls_.client())) return found;
    return instance_credentials(settings_);
  }

 private:
  std::optional<Credentials> from_config() {
    const Value& config = settings_.config();
    for (const Value& block : blocks_in(config["assume_role_with_web_identity"])) {
      std::string token = text_or_empty(block["web_identity_token"]);
      if (token.empty()) token = token_in(text_or_empty(block["web_identity_token_file"]));
      return calls_.assume_role_with_web_identity({{"RoleArn", text_or_empty(block["role_arn"])},
                                                   {"RoleSessionName", text_or_empty(block["session_name"])},
                                                   {"WebIdentityToken", token}});
    }
    return keys_if_set(
        {text_or_empty(config["access_key"]), text_or_empty(config["secret_key"]), text_or_empty(config["token"])});
  }

  std::optional<Credentials> from_environment() const {
    return keys_if_set({settings_.variable("AWS_ACCESS_KEY_ID"), settings_.variable("AWS_SECRET_ACCESS_KEY"),
                        settings_.variable("AWS_SESSION_TOKEN")});
  }

  std::optional<Credentials> from_web_identity(const std::string& token_file, Parameters parameters) {
    if (token_file.empty()) return std::nullopt;
    parameters["WebIdentityToken"] = token_in(token_file);
    return calls_.assume_role_with_web_identity(std::move(parameters));
  }

  std::optional<Credentials> from_profile(const std::string& name, int depth) {
    constexpr int longest_chain = 16;
    const Profile* profile = settings_.find_profile(name);
    if (profile == nullptr) fail(ErrorKind::terminal, fmt::format("there is no AWS profile {}", name));
    if (depth > longest_chain) fail(ErrorKind::terminal, fmt::format("the AWS profile {} is its own source", name));
    // The keys of a profile that is the source of another come before its own role.
    const std::string role = setting_of(*profile, "role_arn");
    if (role.empty() || (depth > 0 && profile->contains("aws_access_key_id"))) return own_keys(name, *profile);

    Parameters parameters{{"RoleArn", role}, {"RoleSessionName", setting_of(*profile, "role_session_name")}};
    if (auto found = from_web_identity(setting_of(*profile, "web_identity_token_file"), parameters)) return found;
    const std::optional<Credentials> source = source_of(*profile, depth);
    if (!source) fail(ErrorKind::denied, fmt::format("the AWS profile {} has no credentials to assume {}", name, role));
    parameters["ExternalId"] = setting_of(*profile, "external_id");
    return calls_.assume_role(*source, std::move(parameters));
  }

  std::optional<Credentials> source_of(const Profile& profile, int depth) {
    if (profile.contains("source_profile")) return from_profile(profile.at("source_profile"), depth + 1);
    const std::string source = setting_of(profile, "credential_source");
    if (source == "Environment") return from_environment();
    if (source == "EcsContainer") return container_credentials(settings_, calls_.client());
    return source == "Ec2InstanceMetadata" ? instance_credentials(settings_) : std::nullopt;
  }

  std::optional<Credentials> own_keys(const std::string& name, const Profile& profile) const {
    if (profile.contains("aws_access_key_id")) {
      return Credentials{profile.at("aws_access_key_id"), setting_of(profile, "aws_secret_access_key"),
                         setting_of(profile, "aws_session_token")};
    }
    // The setting is a command line that the user wrote, and AWS's SDKs give it to the shell too.
    if (profile.contains("credential_process"))
      return from_program(name, "sh", {"-c", profile.at("credential_process")});
    if (profile.contains("sso_session") || profile.contains("sso_start_url")) {
      return from_program(name, "aws", {"configure", "export-credentials", "--profile=" + name, "--format=process"});
    }
    return std::nullopt;
  }

  Credentials from_program(const std::string& profile, std::string program, std::vector<std::string> arguments) const {
    const std::string what = "the credential program of the AWS profile " + profile;
    process::Outcome outcome = process::run({std::move(program), std::move(arguments), settings_.environment()},
                                            {.timeout = std::chrono::minutes(1)});
    if (outcome.code != 0) fail(ErrorKind::denied, fmt::format("{} failed: {}", what, trim(outcome.errors)));
    return credentials_in(input::parse_json(std::move(outcome.output), "the output of " + what), what);
  }

  const Settings& settings_;
  Calls& calls_;
};

}  // namespace

Credentials find_credentials(const Settings& settings, Calls& calls) {
  std::optional<Credentials> credentials = CredentialSearch(settings, calls).first_source();
  if (!credentials) {
    fail(ErrorKind::denied, "no AWS credentials were found", "set AWS_PROFILE, or AWS_ACCESS_KEY_ID and its secret");
  }
  for (const Value& role : blocks_in(settings.config()["assume_role"])) {
    credentials = calls.assume_role(*credentials, {{"RoleArn", text_or_empty(role["role_arn"])},
                                                   {"RoleSessionName", text_or_empty(role["session_name"])},
                                                   {"ExternalId", text_or_empty(role["external_id"])},
                                                   {"SourceIdentity", text_or_empty(role["source_identity"])},
                                                   {"Policy", text_or_empty(role["policy"])}});
  }
  return std::move(*credentials);
}

}  // namespace graft::aws
