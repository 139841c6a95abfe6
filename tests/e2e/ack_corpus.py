"""Runs a folder of ACK's ec2 test manifests against the emulator: each must apply, plan as no change, and be destroyed.

Usage: scripts/in-sandbox --offline tests/e2e/ack_corpus.py FOLDER [NAME...]
"""

import json
import string
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import yaml
from harness import Graft, ack, make_vpc, reference

import sandbox

FIXED = {
    "ADOPTION_POLICY": "adopt",
    "CIDR_IP": "172.31.0.0/16",
    "DESCRIPTION_INGRESS": "from the corpus",
    "DEST_CIDR_BLOCK": "192.168.0.0/24",
    "DISALLOW_DEFAULT_SECURITY_GROUP_RULE": "False",
    "ENABLE_DNS_HOSTNAMES": "False",
    "ENABLE_DNS_SUPPORT": "True",
    "ENABLE_NETWORK_ADDRESS_USAGE_METRICS": "False",
    "FROM_PORT": "80",
    "IP_PROTOCOL": "tcp",
    "PUBLIC_IPV4_POOL": "amazon",
    "SECURITY_GROUP_DESCRIPTION": "from the corpus",
    "TAG_KEY": "case",
    "TO_PORT": "80",
    "USER_ID": "123456789012",
}


class Placeholders(dict):
    """What ACK's tests put in place of each $NAME. What has to exist beforehand is made on first use."""

    def __init__(self, ec2, case, number):
        super().__init__(FIXED, TAG_VALUE=case)
        network = f"10.{number}"
        vpc = cache(lambda: make_vpc(ec2, f"{network}.0.0/16"))
        subnet = cache(lambda: ec2.create_subnet(VpcId=vpc(), CidrBlock=f"{network}.9.0/24")["Subnet"]["SubnetId"])

        def gateway():
            made = ec2.create_internet_gateway()["InternetGateway"]["InternetGatewayId"]
            ec2.attach_internet_gateway(InternetGatewayId=made, VpcId=vpc())
            return made

        def adoption_fields():
            fields = {"subnetID": subnet()} if case.startswith("subnet") else {"vpcID": vpc()}
            return json.dumps(fields).replace('"', r"\"")

        self.network = network
        self.makers = {
            "ADOPTION_FIELDS": adoption_fields,
            "ALLOCATION_ID": lambda: ec2.allocate_address(Domain="vpc")["AllocationId"],
            "IGW_ID": gateway,
            "ROUTE_TABLE_ID": lambda: ec2.create_route_table(VpcId=vpc())["RouteTable"]["RouteTableId"],
            "SECONDARY_CIDR_BLOCK": lambda: f"{network}.128.0/24",
            "SUBNET_ID": subnet,
            "VPC_ID": vpc,
        }

    def __missing__(self, name):
        if name.endswith("_NAME"):
            return name.lower().replace("_", "-")
        self[name] = self.makers[name]() if name in self.makers or "CIDR" not in name else f"{self.network}.0.0/24"
        return self[name]


def companions(text, document, values):
    """The manifests that a reference names. As in ACK's test, two groups name each other."""
    found = []
    if "vpcRef" in text:
        tags = [{"key": "Name", "value": values["TAG_VALUE"]}]
        found.append(ack("ec2", "VPC", values["VPC_NAME"], cidrBlocks=[f"{values.network}.0.0/16"], tags=tags))
    if "gatewayRef" in text:
        gateway = values["INTERNET_GATEWAY_NAME"]
        found.append(ack("ec2", "InternetGateway", gateway, vpcRef=reference(values["VPC_NAME"])))
    if "groupRef" in text:
        name = values["SECURITY_GROUP_REF_NAME"]
        peer = {"groupRef": reference(document["metadata"]["name"])}
        rule = {"ipProtocol": "tcp", "fromPort": 443, "toPort": 443, "userIDGroupPairs": [peer]}
        spec = {"name": name, "description": name, "vpcID": values["VPC_ID"], "ingressRules": [rule]}
        found.append(ack("ec2", "SecurityGroup", name, **spec))
    return found


def fault_of(file, values, graft):
    text = file.read_text()
    document = yaml.safe_load(string.Template(text).substitute(values))
    source = [document, *companions(text, document, values)]
    try:
        graft.apply(source)
        graft.plan(source, "--detailed-exitcode")
        graft.destroy()
    except AssertionError as error:
        return str(error)
    return None


def main(folder, *names):
    files = [file for file in sorted(Path(folder).glob("*.yaml")) if not names or file.stem in names]
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        aws = sandbox.Aws(home / "aws")
        env = sandbox.base_env(home) | aws.env()
        ec2 = aws.client("ec2")

        def run(number, file):
            (home / file.stem).mkdir()
            graft = Graft(home / file.stem, env, file.stem.replace("_", "-"))
            fault = fault_of(file, Placeholders(ec2, file.stem, number), graft)
            print(f"FAILED {file.name}\n{fault}" if fault else f"ok     {file.name}", flush=True)
            return fault is None

        try:
            with ThreadPoolExecutor(3) as pool:
                passed = sum(pool.map(run, range(1, len(files) + 1), files))
        finally:
            aws.stop()
    print(f"{passed} of {len(files)} manifests applied, planned as no change, and were destroyed")
    return 0 if files and passed == len(files) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
