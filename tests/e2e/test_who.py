"""graft who: the holders of live objects and of their entries."""

import json

from harness import DENIED, TRUST, Graft, cloud, config_map, kube, make_vpc, manifest, network, seed

HOSTILE = '<img src=x onerror="alert(1)">'


def who(graft, *flags, code=0):
    return {
        each["object"].split()[-1]: each for each in graft.run("who", "-o", "json", *flags, code=code).json["objects"]
    }


def names(held):
    return [holder.get("id") or holder.get("address") or holder["manager"] for holder in held["holders"]]


def entries(held):
    return {entry["path"]: names(entry) for entry in held["entries"]}


def state_of(graft, **instances):
    resources = [
        {"mode": "managed", "type": type, "name": "it", "provider": "", "instances": [{"attributes": attributes}]}
        for type, attributes in instances.items()
    ]
    return str(graft.write("state.json", json.dumps({"version": 4, "resources": resources})).name)


def test_stacks_and_states_hold_cloud_objects_down_to_the_entry(graft, aws, ec2):
    held, loose = make_vpc(ec2, Name="prod", owner="x", stray="y"), make_vpc(ec2, "10.9.0.0/16", Name=HOSTILE)
    rule = {"from_port": 22, "to_port": 22, "protocol": "tcp", "cidr_blocks": ["10.0.0.0/8"]}
    group = cloud("group", "aws_security_group", name="web", vpc_id="${vpc.id}", ingress=[rule])
    made = graft.apply(graft.stack(network()[0], group, outputs={"id": "${group.id}"})).json["outputs"]["id"]
    permission = {"IpProtocol": "tcp", "FromPort": 80, "ToPort": 80, "IpRanges": [{"CidrIp": "10.1.0.0/16"}]}
    theirs = ec2.authorize_security_group_ingress(GroupId=made, IpPermissions=[permission])["SecurityGroupRules"][0]
    state = state_of(
        graft,
        aws_vpc={"id": held, "tags": {"Name": "prod", "owner": "x"}, "gone_since": True},
        aws_vpc_security_group_ingress_rule={
            "id": theirs["SecurityGroupRuleId"],
            "security_group_id": made,
            "ip_protocol": "tcp",
            "from_port": 80,
            "to_port": 80,
            "cidr_ipv4": "10.1.0.0/16",
        },
    )
    aws.calls.clear()
    found = who(
        graft, "--type", "aws_vpc", "aws_security_group", "aws_vpc_security_group_ingress_rule", "--state", state
    )
    assert (names(found[held]), found[held]["shared"], names(found[loose])) == (["vpc", "aws_vpc.it"], True, [])
    assert entries(found[held]) == {"tags.Name": ["vpc", "aws_vpc.it"], "tags.owner": ["aws_vpc.it"], "tags.stray": []}
    of_rules = [["aws_vpc_security_group_ingress_rule.it"], ["group"]]
    assert sorted(holders for path, holders in entries(found[made]).items() if path.startswith("ingress")) == of_rules
    assert sorted(names(each) for id, each in found.items() if id.startswith("sgr-")) == of_rules
    assert not found[made]["shared"] and not aws.writes()

    page = graft.run("who", "--type", "aws_vpc", "--unheld", "-o", "html").out
    assert loose in page and held not in page and "<img" not in page and "&lt;img src=x onerror=&quot;" in page


def test_a_stack_in_another_region_holds_what_has_no_region_and_a_denial_is_no_empty_list(graft, aws):
    role = cloud("role", "aws_iam_role", name="app", assume_role_policy=TRUST) | {"target": "west"}
    graft.apply(graft.stack(role, targets={"west": {"provider": "aws", "config": {"region": "us-west-2"}}}))
    aws.before = lambda call: DENIED if call.action == "DescribeVpcs" else None
    result = graft.run("who", "--type", "aws_vpc", "aws_iam_role", "-o", "json", code=1)
    assert [names(each) for each in result.json["objects"]] == [["role"]]
    assert [(each["type"], each["denied"]) for each in result.json["errors"]] == [("aws_vpc", True)]
    assert "listing aws_vpc was denied" in result.err


def test_a_namespace_is_held_by_stacks_and_field_managers(graft, kube_proxy, cluster, ns):
    seed(cluster, config_map("c", ns, theirs="1", both="2"))
    cluster.request("POST", f"/api/v1/namespaces/{ns}/configmaps", manifest("ConfigMap", "bare"))
    secret = manifest("Secret", "s", ns, stringData={"password": "hunter22"})
    graft.apply([kube("c", config_map("c", ns, ours="1", both="2"))], "--ledger", f"cluster/{ns}")
    Graft(graft.folder, graft.env, "second").apply([kube("s", secret)], "--ledger", f"cluster/{ns}")
    flags = ("-n", ns, "--ledger", f"cluster/{ns}")
    kube_proxy.calls.clear()
    found = who(graft, *flags)
    assert entries(found[f"{ns}/c"]) == {
        "data.both": ["c", "other-tool"],
        "data.ours": ["c"],
        "data.theirs": ["other-tool"],
    }
    assert found[f"{ns}/s"]["holders"] == [{"stack": "second", "namespace": "default", "id": "s", "origin": "created"}]
    assert list(who(graft, *flags, "--type", "configmaps", "--unheld")) == [f"{ns}/bare"]
    assert not [call for call in kube_proxy.calls if call.is_write]

    kube_proxy.before = lambda call: (403, b"{}") if "/configmaps" in call.path else None
    result = graft.run("who", *flags, code=1)
    assert "not listed: denied" in result.out and f"Secret {ns}/s" in result.out and "hunter22" not in result.text
    assert "no namespace" in graft.run("who", "-n", "missing", code=1).err
