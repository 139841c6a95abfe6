"""A stub for what moto lacks: IPAM, EKS add-ons and access entries, and who pays for a bucket's requests."""

import itertools
import json
import re
import urllib.parse
from xml.sax.saxutils import escape

ACCOUNT = "123456789012"


def xml(value):
    if isinstance(value, dict):
        return "".join(f"<{key}>{xml(part)}</{key}>" for key, part in value.items() if part is not None)
    if isinstance(value, list):
        return "".join(f"<item>{xml(item)}</item>" for item in value)
    return escape(str(value))


def numbered(form, pattern):
    """The values of the parameters that match, where `#` is a number."""
    return [value for key, value in form.items() if re.fullmatch(pattern.replace("#", r"\d+"), key)]


def tags_in(form, prefix):
    keys = [key for key in form if re.fullmatch(rf"{prefix}\.\d+\.Key", key)]
    return {form[key]: form.get(key.removesuffix("Key") + "Value", "") for key in keys}


class Ipam:
    def __init__(self):
        self.objects, self.tags, self.cidrs = {}, {}, {}
        self.numbers = itertools.count(1)

    def answer(self, call):
        form = dict(urllib.parse.parse_qsl(call.body.decode(errors="replace"))) if call.method == "POST" else {}
        if "Ipam" not in call.action and not form.get("ResourceId.1", "").startswith("ipam-"):
            return None
        method = getattr(self, re.sub("(?<!^)([A-Z])", r"_\1", call.action).lower())
        return 200, f"<{call.action}Response>{xml(method(form))}</{call.action}Response>".encode()

    def _add(self, kind, form, fields):
        id = f"{kind}-{next(self.numbers):017x}"
        name = "ipam" if kind == "ipam" else "ipamPool"
        identity = {f"{name}Id": id, f"{name}Arn": f"arn:aws:ec2::{ACCOUNT}:{kind}/{id}", "ownerId": ACCOUNT}
        self.objects[id] = identity | {"state": "create-complete", "description": form.get("Description")} | fields
        self.tags[id] = tags_in(form, r"TagSpecification\.1\.Tag")
        return {name: self._shown(id)}

    def _shown(self, id):
        return self.objects[id] | {"tagSet": [{"key": key, "value": value} for key, value in self.tags[id].items()]}

    def _described(self, name, form):
        wanted = numbered(form, rf"{name[0].upper()}{name[1:]}Id\.#")
        filters = {
            form[key]: form[key.replace("Name", "Value.1")] for key in form if re.fullmatch(r"Filter\.\d+\.Name", key)
        }
        ids = [id for id, fields in self.objects.items() if f"{name}Id" in fields and (not wanted or id in wanted)]
        tagged = [
            id
            for id in ids
            if all(self.tags[id].get(key.removeprefix("tag:")) == value for key, value in filters.items())
        ]
        return {f"{name}Set": [self._shown(id) for id in tagged]}

    def create_ipam(self, form):
        regions = [{"regionName": name} for name in numbered(form, r"OperatingRegion\.#\.RegionName")]
        scopes = {"privateDefaultScopeId": "ipam-scope-1", "publicDefaultScopeId": "ipam-scope-2"}
        return self._add("ipam", form, {"operatingRegionSet": regions, "tier": "advanced", **scopes})

    def create_ipam_pool(self, form):
        scope = f"arn:aws:ec2::{ACCOUNT}:ipam-scope/{form['IpamScopeId']}"
        place = {
            "ipamScopeArn": scope,
            "sourceIpamPoolId": form.get("SourceIpamPoolId"),
            "locale": form.get("Locale", "None"),
        }
        return self._add(
            "ipam-pool", form, {"addressFamily": form["AddressFamily"], "ipamScopeType": "private", **place}
        )

    def describe_ipams(self, form):
        return self._described("ipam", form)

    def describe_ipam_pools(self, form):
        return self._described("ipamPool", form)

    def describe_ipam_scopes(self, form):
        return {"ipamScopeSet": [{"ipamScopeId": form["IpamScopeId.1"], "ipamScopeType": "private"}]}

    def delete_ipam(self, form):
        return {"ipam": self.objects.pop(form["IpamId"])}

    def delete_ipam_pool(self, form):
        return {"ipamPool": self.objects.pop(form["IpamPoolId"])}

    def provision_ipam_pool_cidr(self, form):
        cidr = {"cidr": form["Cidr"], "state": "provisioned", "ipamPoolCidrId": f"ipam-pool-cidr-{next(self.numbers)}"}
        self.cidrs[form["IpamPoolId"], form["Cidr"]] = cidr
        return {"ipamPoolCidr": cidr}

    def deprovision_ipam_pool_cidr(self, form):
        return {"ipamPoolCidr": self.cidrs.pop((form["IpamPoolId"], form["Cidr"]))}

    def get_ipam_pool_cidrs(self, form):
        return {"ipamPoolCidrSet": [cidr for (pool, _), cidr in self.cidrs.items() if pool == form["IpamPoolId"]]}

    def get_ipam_pool_allocations(self, form):
        return {"ipamPoolAllocationSet": []}

    def create_tags(self, form):
        self.tags[form["ResourceId.1"]] |= tags_in(form, "Tag")
        return {"return": "true"}

    def delete_tags(self, form):
        for key in tags_in(form, "Tag"):
            del self.tags[form["ResourceId.1"]][key]
        return {"return": "true"}


class Eks:
    NOT_FOUND = (404, b'{"message": "none"}', {"x-amzn-errortype": "ResourceNotFoundException"})
    KINDS = {"addons": ("addon", "addonName"), "access-entries": ("accessEntry", "principalArn")}  # noqa: RUF012

    def __init__(self):
        self.objects, self.by_arn, self.policies = {}, {}, {}

    def answer(self, call):
        url = urllib.parse.urlsplit(call.path)
        parts = [urllib.parse.unquote(part) for part in url.path.split("/")[1:]]
        if parts[0] == "tags" and parts[-1] in self.by_arn:
            reply = self._tag(self.by_arn[parts[1]]["tags"], call, url.query)
        elif parts[0] == "clusters" and len(parts) > 2 and parts[2] in self.KINDS:
            reply = self._serve(call.method, json.loads(call.body or "{}"), *parts[1:])
        else:
            return None
        return self.NOT_FOUND if reply is None else (200, json.dumps(reply).encode())

    def _tag(self, tags, call, query):
        tags |= json.loads(call.body or "{}").get("tags", {})
        for _, key in urllib.parse.parse_qsl(query):
            del tags[key]
        return {"tags": tags}

    def _serve(self, method, body, cluster, kind, name=None, *rest):
        member, key = self.KINDS[kind]
        if name is None:
            arn = f"arn:aws:eks:us-east-1:{ACCOUNT}:{member}/{cluster}/{len(self.by_arn)}"
            usual = {"clusterName": cluster, "status": "ACTIVE", "type": "STANDARD", "createdAt": 1, "modifiedAt": 1}
            made = {f"{member}Arn": arn, "tags": {}} | usual | body
            self.objects[cluster, body[key]] = self.by_arn[arn] = made
            return {member: made}
        if (cluster, name) not in self.objects:
            return None
        if rest:
            return self._serve_policies(method, body, self.policies.setdefault((cluster, name), {}), *rest[1:])
        return {member: self.objects.pop((cluster, name)) if method == "DELETE" else self.objects[cluster, name]}

    def _serve_policies(self, method, body, policies, arn=None):
        if method == "POST":
            policies[body["policyArn"]] = body | {"associatedAt": 1, "modifiedAt": 1}
        policies.pop(arn, None)
        return {"associatedAccessPolicies": list(policies.values())}


class Payment:
    def __init__(self):
        self.setting = b"<RequestPaymentConfiguration><Payer>Requester</Payer></RequestPaymentConfiguration>"

    def answer(self, call):
        if "?requestPayment" not in call.path:
            return None
        self.setting = call.body or self.setting
        return 200, self.setting


class Gaps:
    """A `before` hook for the proxy."""

    def __init__(self):
        self.services = [Ipam(), Eks(), Payment()]

    def __call__(self, call):
        return next(filter(None, (service.answer(call) for service in self.services)), None)
