"""Which of AWS's services a type belongs to, and how that service is reached."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import botocore.session
from botocore.endpoint_provider import EndpointProvider

PROTOCOLS = ("json", "rest-json", "rest-xml", "query", "ec2")
_SESSION = botocore.session.get_session()
_ANY_REGION = "eu-west-1"


def squashed(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


@cache
def model_of(service: str) -> Any:
    return _SESSION.get_service_model(service)


def protocol_of(model: Any) -> str | None:
    spoken = model.metadata.get("protocols", [model.metadata["protocol"]])
    return next((each for each in spoken if each in PROTOCOLS), None)


def address_of(service: str) -> dict[str, Any]:
    """Its host in the commercial partition, and for a global service the region that its calls are signed for."""
    loader = _SESSION.get_component("data_loader")
    rules = EndpointProvider(loader.load_service_model(service, "endpoint-rule-set-1"), loader.load_data("partitions"))
    endpoint = rules.resolve_endpoint(Region=_ANY_REGION, ApiType="ControlPlane", ServiceType="ACM")
    host = endpoint.url.removeprefix("https://")
    home = endpoint.properties.get("authSchemes", [{}])[-1].get("signingRegion", _ANY_REGION)
    if home == _ANY_REGION:
        return {"host": host.replace(_ANY_REGION, "{region}")}
    return {"host": host, "home": home}


class Services:
    def __init__(self, prefixes: dict[str, list[str]]) -> None:
        """`prefixes` has, for a service, the beginnings of its types' names other than its own name."""
        self._prefixes = prefixes
        self._by_prefix: dict[str, list[str]] = {}
        for service in _SESSION.get_available_services():
            for prefix in (service, *prefixes.get(service, [])):
                self._by_prefix.setdefault(squashed(prefix), []).append(service)

    def candidates(self, type: str) -> Iterator[tuple[Any, list[str]]]:
        """Each service that the type's name may begin with, and the words that may name the type there."""
        words = type.split("_")[1:]
        for count in (3, 2, 1):
            for service in self._by_prefix.get("".join(words[:count]), []) if count <= len(words) else []:
                for start in range(min(count, len(words) - 1), -1, -1):
                    yield model_of(service), words[start:]
        yield model_of("ec2"), words

    def describe(self, service: str) -> dict[str, Any]:
        model = model_of(service)
        line = {"id": str(model.service_id), "protocol": protocol_of(model), "signs_as": model.signing_name}
        line |= address_of(service)
        if line["protocol"] == "json":
            line |= {"target": model.metadata["targetPrefix"], "version": model.metadata["jsonVersion"]}
        elif line["protocol"] in ("query", "ec2"):
            line["version"] = model.api_version
        names = (service, model.service_id, model.endpoint_prefix, *self._prefixes.get(service, []))
        return line | {"settings": sorted({squashed(name) for name in names})}
