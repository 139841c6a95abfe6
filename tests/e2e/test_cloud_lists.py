"""Types that the provider cannot list, which graft finds through AWS's own list calls."""

import json

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from harness import cloud, make_subnet, make_vpc

FRESH = {"lifecycle": {"adopt": False}}


def health_check(aws, fqdn):
    config = {"Type": "HTTP", "FullyQualifiedDomainName": fqdn, "Port": 80, "FailureThreshold": 3}
    return aws.client("route53").create_health_check(CallerReference=fqdn, HealthCheckConfig=config)["HealthCheck"][
        "Id"
    ]


def signature_of(call, service, region):
    """As botocore would sign it."""
    signed = call.headers["authorization"].partition("SignedHeaders=")[2].partition(",")[0].split(";")
    url = f"http://{call.headers['host']}{call.path}"
    request = AWSRequest(call.method, url, {name: call.headers[name] for name in signed}, call.body)
    request.context["timestamp"] = call.headers["x-amz-date"]
    signer = SigV4Auth(Credentials("test", "test"), service, region)
    return signer.signature(signer.string_to_sign(request, signer.canonical_request(request)), request)


def test_an_untagged_object_with_no_name_is_adopted_by_its_key_from_any_region(graft, aws):
    graft.env["AWS_REGION"] = "eu-west-1"
    theirs, _ = health_check(aws, "shop.example"), health_check(aws, "blog.example")
    fields = {"type": "HTTP", "port": 80, "failure_threshold": 5}
    source = [cloud(id, "aws_route53_health_check", fqdn=f"{id}.example", **fields) for id in ("shop", "wiki")]

    result = graft.plan(source)

    assert result.actions == {"shop": "adopt", "wiki": "create"}
    assert result.rows["shop"]["object"].endswith(theirs)
    listing = next(call for call in aws.calls if call.path.endswith("/healthcheck"))
    assert listing.headers["authorization"].endswith(signature_of(listing, "route53", "us-east-1"))


def test_every_page_is_read(graft, aws):
    aws.client("apigateway").create_usage_plan(name="gold")
    first_page = (200, json.dumps({"item": [{"id": "a", "name": "golden"}], "position": "a/b+c="}).encode())
    aws.before = lambda call: first_page if call.path.endswith("/usageplans") else None

    assert graft.plan([cloud("plan", "aws_api_gateway_usage_plan", name="gold")]).actions == {"plan": "adopt"}
    second = next(call for call in aws.calls if "position=a%2Fb%2Bc%3D" in call.path)
    assert second.headers["authorization"].endswith(signature_of(second, "apigateway", "us-east-1"))


def test_a_list_that_is_denied_or_names_what_cannot_be_read_is_no_absence(graft, aws):
    replies = {
        "/usageplans": (403, b'{"message": "no"}', {"x-amzn-ErrorType": "AccessDeniedException"}),
        "/v2/vpclinks": (200, b'{"items": [{"vpcLinkId": "abc123", "name": "main"}]}'),
    }
    aws.before = lambda call: replies.get(call.path)
    link = cloud("link", "aws_apigatewayv2_vpc_link", name="main", security_group_ids=["sg-1"], subnet_ids=["subnet-1"])

    rows = graft.apply([cloud("plan", "aws_api_gateway_usage_plan", name="gold"), link], code=1).rows

    assert "GetUsagePlans (API Gateway) was denied" in rows["plan"]["error"]
    assert "lists abc123" in rows["link"]["error"]
    assert aws.writes() == []


def test_an_object_that_only_resembles_the_declared_one_is_neither_adopted_nor_duplicated(graft, aws, ec2):
    subnet = make_subnet(ec2, make_vpc(ec2), 0)
    theirs = ec2.create_network_interface(SubnetId=subnet)["NetworkInterface"]["NetworkInterfaceId"]
    interface = cloud("it", "aws_network_interface", subnet_id=subnet, description="ours")

    assert f"find: {{id: {theirs}}}" in graft.apply([interface], code=1).text
    assert aws.writes() == []
    assert graft.plan([interface | FRESH]).actions == {"it": "create"}
