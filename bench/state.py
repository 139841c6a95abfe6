"""Reads a Terraform state of 100 MB."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sandbox

from .measure import Desk, Figure

_MEGABYTES = 100
_PER_MODULE = 100


def _subnet(number: int) -> dict[str, Any]:
    """An instance with the attributes that the aws provider records."""
    id = f"subnet-{number:017x}"
    tags = {"Name": f"private-{number}", "team": "network", "kubernetes.io/role/internal-elb": "1"}
    unset = ("customer_owned_ipv4_pool", "ipv6_cidr_block", "ipv6_cidr_block_association_id", "outpost_arn")
    off = (
        "assign_ipv6_address_on_creation",
        "enable_dns64",
        "enable_resource_name_dns_a_record_on_launch",
        "enable_resource_name_dns_aaaa_record_on_launch",
        "ipv6_native",
        "map_customer_owned_ip_on_launch",
        "map_public_ip_on_launch",
    )
    attributes = {
        "arn": f"arn:aws:ec2:us-east-1:123456789012:subnet/{id}",
        "availability_zone": "us-east-1a",
        "availability_zone_id": "use1-az6",
        "cidr_block": f"10.{number // 256 % 256}.{number % 256}.0/24",
        "enable_lni_at_device_index": 0,
        "id": id,
        "owner_id": "123456789012",
        "private_dns_hostname_type_on_launch": "ip-name",
        "region": "us-east-1",
        "tags": tags,
        "tags_all": tags,
        "timeouts": None,
        "vpc_id": f"vpc-{number // _PER_MODULE:017x}",
    }
    return {
        "index_key": number % _PER_MODULE,
        "schema_version": 1,
        "attributes": attributes | dict.fromkeys(unset, "") | dict.fromkeys(off, False),
        "sensitive_attributes": [],
        "private": "A" * 128,
        "dependencies": ["aws_vpc.this"],
    }


def _state(modules: int, layout: dict[str, Any]) -> str:
    resources = [
        {
            "module": f"module.net[{module}]",
            "mode": "managed",
            "type": "aws_subnet",
            "name": "zone",
            "instances": [_subnet(module * _PER_MODULE + index) for index in range(_PER_MODULE)],
        }
        for module in range(modules)
    ]
    return json.dumps({"version": 4, "terraform_version": "1.9.0", "outputs": {}, "resources": resources}, **layout)


def large_state(folder: Path) -> Iterator[Figure]:
    desk = Desk(folder, sandbox.base_env(folder))
    # A provider's schema is fetched once and cached, and the process that gives it would count as graft's memory.
    (folder / "state").write_text(_state(1, {}))
    desk.graft("plan", *desk.write_stack("state", [{"id": "tf", "terraformState": {"path": "state"}}]))
    layouts: dict[str, dict[str, Any]] = {"indented": {"indent": 2}, "compact": {"separators": (",", ":")}}
    for name, layout in layouts.items():
        modules = _MEGABYTES * 2**20 // len(_state(1, layout)) + 1
        size = (folder / "state").write_text(_state(modules, layout)) / 2**20
        last = f'tf.resources["module.net[{modules - 1}].aws_subnet.zone[{_PER_MODULE - 1}]"]'
        resource = {"id": "tf", "terraformState": {"path": "state"}, "readyWhen": [f'${{{last}.id != ""}}']}
        cost = desk.graft("plan", *desk.write_stack("state", [resource]), runs=3)
        detail = f"{size:.0f} MB, {modules * _PER_MODULE} instances"
        yield Figure(f"seconds to read a state, {name}", cost.seconds, detail, at_most=3)
        yield Figure("its memory, times its size", cost.megabytes / size, f"{cost.megabytes:.0f} MB", at_most=5)
