#include "backends/provider/links.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "input/yaml.h"

namespace graft::provider {
namespace {

// The links of an object whose schema is its state's fields. A name that ends in ! is required.
Links links_from(const std::string& type, const std::string& state) {
  plugin::TypeSchema schema{.root = {.kind = Field::Kind::object}};
  const Value written = input::parse_yaml(state);
  Value fields;
  for (const auto& [key, value] : written.members()) {
    const std::string name = key.substr(0, key.find('!'));
    const bool is_computed = name == "id" || name == "arn";
    schema.root.parts.push_back({.name = name,
                                 .kind = value.is_map() ? Field::Kind::map : Field::Kind::string,
                                 .required = name != key,
                                 .optional = !is_computed});
    fields.set(name, value);
  }
  return *links_of(ResourceType(type, schema), fields);
}

bool share_a_text(const std::vector<std::string>& left, const std::vector<std::string>& right) {
  return std::ranges::find_first_of(left, right) != left.end();
}

TEST(Links, APlainNameCountsOnlyForTheTypeThatItsFieldIsCalledAfter) {
  const Links policy = links_from("aws_s3_bucket_policy", "{bucket!: orders, id: orders}");
  EXPECT_TRUE(share_a_text(policy.configures, links_from("aws_s3_bucket", "{bucket: orders, id: orders}").names));
  EXPECT_FALSE(share_a_text(policy.refers_to, links_from("aws_iam_role", "{name: orders, id: orders}").names));
  EXPECT_THAT(policy.mentions, testing::IsEmpty());
}

TEST(Links, AnArnCountsInAnyFieldAndInADocument) {
  const Links queue = links_from("aws_sqs_queue", R"({name: a, redrive_policy: '{"target": "arn:aws:sqs:r:1:dead"}'})");
  EXPECT_TRUE(share_a_text(queue.refers_to, links_from("aws_sqs_queue", "{arn: 'arn:aws:sqs:r:1:dead'}").names));
}

TEST(Links, AnObjectInItsOwnRightDoesNotConfigureItsParent) {
  const Links vpc = links_from("aws_vpc", "{id: vpc-0a1b2c3d, tags: {}}");
  const Links subnet = links_from("aws_subnet", "{id: subnet-0a1b2c3d, vpc_id!: vpc-0a1b2c3d, tags: {}}");
  EXPECT_TRUE(share_a_text(subnet.refers_to, vpc.names));
  EXPECT_FALSE(share_a_text(subnet.configures, vpc.names));
}

TEST(Links, ARuleAListenerAndAnUncataloguedSettingConfigureTheirs) {
  const auto configures = [](const Links& setting, const Links& parent) {
    return share_a_text(setting.configures, parent.names);
  };
  EXPECT_TRUE(configures(links_from("aws_vpc_security_group_ingress_rule",
                                    "{id: sgr-0a1b2c3d, security_group_id!: sg-0a1b2c3d, tags: {}}"),
                         links_from("aws_security_group", "{id: sg-0a1b2c3d, tags: {}}")));
  EXPECT_TRUE(configures(links_from("aws_lb_listener", "{id: 'arn:l', load_balancer_arn!: 'arn:b', tags: {}}"),
                         links_from("aws_lb", "{arn: 'arn:b', tags: {}}")));
  EXPECT_TRUE(configures(links_from("postgresql_extension", "{database: shop, id: shop.vector, name!: vector}"),
                         links_from("postgresql_database", "{id: shop, name!: shop}")));
}

}  // namespace
}  // namespace graft::provider
