#include "clients/plugin/classify_error.h"

#include <gmock/gmock.h>

#include "core/text.h"

namespace graft::plugin {
namespace {

std::string from_aws(int status, const std::string& code) {
  return fmt::format(
      "creating Thing (NAME): operation error SQS: CreateThing, https response error StatusCode: {}, RequestID: 1-2, "
      "{}: NAME was refused",
      status, code);
}

std::string from_vault(int status, const std::string& text) {
  return fmt::format(
      "error writing \"NAME\": Error making API request.\n\nURL: PUT http://h/v1/sys/mounts/a\nCode: {}. Errors:\n\n* "
      "{}",
      status, text);
}

// As a create gets them. NAME stands where a message repeats what was declared.
std::vector<std::pair<std::string, ErrorKind>> messages() {
  using enum ErrorKind;
  return {
      {from_aws(503, "api error RequestLimitExceeded"), transient},
      {from_aws(400, "api error Throttling"), transient},
      {from_aws(409, "ConcurrentModification"), transient},
      {from_aws(500, "api error InternalFailure"), transient},
      {from_aws(400, "api error AccessDeniedException"), denied},
      {from_aws(400, "api error ExpiredToken"), denied},
      {from_aws(403, "HostID: a/b=, api error Forbidden"), denied},
      {from_aws(409, "EntityAlreadyExists"), exists},
      {from_aws(409, "HostID: a/b=, BucketAlreadyOwnedByYou"), exists},
      {from_aws(400, "api error InvalidGroup.Duplicate"), exists},
      {from_aws(400, "ResourceInUseException"), exists},
      {from_aws(400, "ResourceExistsException"), exists},
      {from_aws(400, "DuplicateTargetGroupName"), exists},
      {from_aws(400, "DuplicateTagKeys"), terminal},
      {from_aws(409, "LimitExceeded"), terminal},
      {from_aws(400, "QueueDoesNotExist"), terminal},
      {from_aws(400, "api error InvalidSubnet.Range"), terminal},
      {"ID: NAME Cause: operation error Glue: CreateJob, , AccessDeniedException: no", denied},
      {"creating Role (NAME): EntityAlreadyExists: NAME\n\tstatus code: 409, request id: 1", exists},
      {"reading (NAME): couldn't find resource", terminal},
      {"(NAME): StatusCode: 0, RequestID: , request send failed, Post \"http://h/\": EOF", transient},
      {"(NAME): request send failed, Post \"http://h/\": dial tcp 127.0.0.1:1: connect: connection refused", terminal},
      {"(NAME): Get \"https://h/\": dial tcp: lookup h on 127.0.0.53:53: no such host", terminal},
      {"(NAME): read tcp 127.0.0.1:2->127.0.0.1:1: read: connection reset by peer", transient},
      {"googleapi: Error 403: Quota exceeded for 'NAME', rateLimitExceeded", transient},
      {"googleapi: Error 403: Quota\nDetails:\n[{\"reason\": \"RATE_LIMIT_EXCEEDED\"}]", transient},
      {"googleapi: Error 403: no access to 'NAME', forbidden", denied},
      {"googleapi: Error 409: The resource 'NAME' is there, alreadyExists", exists},
      {"googleapi: Error 400: Invalid value 'NAME', invalid", terminal},
      {"(\"NAME\"): rpc error: code = PermissionDenied desc = NAME", denied},
      {"(\"NAME\"): unexpected status 403 (403 Forbidden) with error: AuthorizationFailed: NAME", denied},
      {"(\"NAME\"): unexpected status 400 (400 Bad Request) with error: InvalidName: NAME", terminal},
      {"Failure sending request: StatusCode=429 -- Original Error: Code=\"Busy\" Message=\"NAME\"", transient},
      {"ID \"NAME\" already exists - to be managed via Terraform this resource needs to be imported into", exists},
      {from_vault(403, "permission denied"), denied},
      {from_vault(503, "Vault is sealed"), transient},
      {from_vault(400, "path is already in use at NAME/"), exists},
      {from_vault(400, "failed to parse NAME"), terminal},
      {"error creating role NAME: pq: role \"NAME\" already exists", exists},
      {"error creating role NAME: pq: permission denied to create role", denied},
      {"error creating role NAME: pq: role \"NAME\" does not exist", terminal},
      {"error creating role NAME: pq: deadlock detected", transient},
      {"ERROR: database \"NAME\" ist schon da (SQLSTATE 42P04)", exists},
      {"pq: keine Berechtigung (42501)", denied},
  };
}

TEST(ClassifyError, NoDeclaredTextDecidesTheKind) {
  const std::vector<std::string> names{
      "orders",
      "ThrottledOrders",
      "AccessDeniedHook",
      "AccessDenied",
      "EntityAlreadyExists",
      "ExpiredToken",
      "connection refused",
      "StatusCode: 403",
      "already exists",
      "unexpected EOF",
      "pq: permission denied",
      "googleapi: Error 503: x",
      "dial tcp h:1: connect: connection refused",
      "https response error StatusCode: 503, RequestID: 9, api error Throttling: slow",
  };
  for (const auto& [pattern, kind] : messages()) {
    for (const std::string& name : names) {
      const std::string message = replace_all(pattern, "NAME", name);
      EXPECT_EQ(classify_error(message, {.creates = true, .declared = Value::map({{"name", name}})}).kind, kind)
          << message;
    }
  }
}

TEST(ClassifyError, APlainNameDecidesNothingEvenIfTheDeclarationIsNotAtHand) {
  for (const auto& [pattern, kind] : messages()) {
    for (const char* name : {"ThrottledOrders", "AccessDeniedHook", "connection refused", "StatusCode: 403"}) {
      const std::string message = replace_all(pattern, "NAME", name);
      EXPECT_EQ(classify_error(message, {.creates = true}).kind, kind) << message;
    }
  }
}

TEST(ClassifyError, OnlyACreateIsRefusedBecauseItsObjectExists) {
  for (const auto& [message, kind] : messages()) {
    EXPECT_EQ(classify_error(message).kind, kind == ErrorKind::exists ? ErrorKind::terminal : kind) << message;
  }
}

TEST(ClassifyError, ADenialBeginsWithTheCall) {
  EXPECT_THAT(
      classify_error("tagging:\n\noperation error EC2: CreateTags, https response error StatusCode: 403").message,
      testing::StartsWith("CreateTags (EC2) was denied: tagging: operation error"));
}

TEST(ClassifyError, CredentialsHaveExpiredOnlyIfTheCodeSaysSo) {
  EXPECT_TRUE(tells_of_expired_credentials(from_aws(400, "api error ExpiredTokenException")));
  EXPECT_TRUE(
      tells_of_expired_credentials(from_vault(403, "2 errors occurred:\n* permission denied\n* invalid token")));
  EXPECT_FALSE(tells_of_expired_credentials(replace_all(from_aws(400, "InvalidName"), "NAME", "ExpiredToken")));
}

}  // namespace
}  // namespace graft::plugin
