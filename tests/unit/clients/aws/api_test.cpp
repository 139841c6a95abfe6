#include "clients/aws/api.h"

#include <gtest/gtest.h>

#include "clients/aws/xml.h"
#include "core/json_writer.h"

namespace graft::aws {
namespace {

TEST(Xml, RepeatedElementsAreAList) {
  const Value reply = parse_xml(
      "<?xml version=\"1.0\"?>\n<R xmlns=\"a\"><set><item><id>a&amp;b</id></item> "
      "<item><id/></item></set><n>1</n></R>");
  EXPECT_EQ(to_json(reply), R"({"n":"1","set":{"item":[{"id":"a&b"},{"id":""}]}})");
}

TEST(Xml, AReplyThatBreaksOffIsNoEmptyList) {
  for (const char* text : {"", "<R><set>", "<R><a></b></R>", "</R>", "<>", "{}"}) {
    EXPECT_THROW(parse_xml(text), Failure) << text;
  }
}

std::string endpoint_of(const std::string& host, const std::string& region, Value config = {},
                        process::Environment environment = {}) {
  environment["HOME"] = "/nonexistent";
  const Api api(std::move(config), std::move(environment), "");
  return api.endpoint({.id = "API Gateway", .host = host, .settings = {"apigateway"}}, region).value_or("unknown");
}

TEST(Api, ReachesAServiceWhereTheProviderDoesOrNotAtAll) {
  const std::string host = "apigateway.{region}.amazonaws.com";
  const auto endpoints = [](const char* name) {
    return Value::map({{"endpoints", Value::map({{name, "http://a/"}})}});
  };
  EXPECT_EQ(endpoint_of(host, "eu-west-1"), "https://apigateway.eu-west-1.amazonaws.com");
  EXPECT_EQ(endpoint_of(host, "cn-north-1"), "https://apigateway.cn-north-1.amazonaws.com.cn");
  EXPECT_EQ(endpoint_of(host, "eu-west-1", endpoints("apigateway")), "http://a");
  EXPECT_EQ(endpoint_of(host, "eu-west-1", {}, {{"AWS_ENDPOINT_URL_API_GATEWAY", "http://b"}}), "http://b");
  EXPECT_EQ(endpoint_of(host, "eu-west-1", endpoints("sts")), "unknown");
  EXPECT_EQ(endpoint_of(host, "eu-west-1", Value::map({{"use_fips_endpoint", true}})), "unknown");
  EXPECT_EQ(endpoint_of("route53.amazonaws.com", "us-gov-west-1"), "unknown");
}

}  // namespace
}  // namespace graft::aws
