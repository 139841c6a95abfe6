"""How many requests graft has under way, and how it gives way to an API server that refuses some."""

import json
import re
import threading
import time
from pathlib import Path

import pytest
from harness import config_map, manifest, seed

import sandbox

FLOW_CONTROL = "flowcontrol.apiserver.k8s.io/v1"


def give_few_seats(graft, cluster, ns):
    """Makes graft a user for whom the server refuses what is beyond its smallest share."""
    limited = {"nominalConcurrencyShares": 1, "borrowingLimitPercent": 0, "limitResponse": {"type": "Reject"}}
    rule = {"verbs": ["*"], "apiGroups": [""], "resources": ["configmaps"], "namespaces": [ns]}
    flow = {
        "priorityLevelConfiguration": {"name": ns},
        "rules": [{"subjects": [{"kind": "User", "user": {"name": ns}}], "resourceRules": [rule]}],
    }
    seed(
        cluster,
        manifest("PriorityLevelConfiguration", ns, api=FLOW_CONTROL, spec={"type": "Limited", "limited": limited}),
        manifest("FlowSchema", ns, api=FLOW_CONTROL, spec=flow),
    )
    cluster.kubectl("create", "role", "maps", "--verb=*", "--resource=configmaps", "-n", ns)
    cluster.kubectl("create", "rolebinding", "maps", "--role=maps", f"--user={ns}", "-n", ns)
    sandbox.eventually(
        lambda: ns in cluster.kubectl("get", "--raw", "/debug/api_priority_and_fairness/dump_priority_levels"),
        "the level",
    )
    config = json.loads(Path(graft.env["KUBECONFIG"]).read_text())
    config["users"][0]["user"]["as"] = ns
    graft.env["KUBECONFIG"] = str(graft.write("limited.kubeconfig", json.dumps(config)))


def refusals(cluster, ns):
    metrics = cluster.kubectl("get", "--raw", "/metrics")
    return sum(map(int, re.findall(rf'flowcontrol_rejected_requests_total{{flow_schema="{ns}".*}} (\d+)', metrics)))


def test_a_small_share_of_the_server_is_enough(graft, cluster, ns):
    give_few_seats(graft, cluster, ns)
    count = 1500
    result = graft.apply([config_map(f"c{index}", ns) for index in range(count)], "--parallel", "64")
    assert list(result.actions.values()) == ["create"] * count
    assert refusals(cluster, ns) > 0


def test_after_a_429_fewer_requests_are_sent_at_once(graft, ns, kube_proxy):
    seats, refused = threading.Semaphore(4), []

    def serve_four(call):
        if not call.is_write:
            return None
        if not seats.acquire(blocking=False):
            refused.append(call)
            return 429, b"slow down"
        time.sleep(0.03)
        seats.release()
        return None

    kube_proxy.before = serve_four
    graft.apply([config_map(f"c{index}", ns) for index in range(300)], "--parallel", "64")
    assert 0 < len(refused) < 150


@pytest.mark.parametrize(
    ("count", "flags", "may_list", "width"),
    [(100, (), True, 16), (1000, (), True, 31), (1000, (), False, 31), (1000, ("--parallel", "4"), True, 4)],
    ids=["few", "many", "many-read-one-by-one", "as-asked"],
)
def test_writers_are_added_for_many_writes(graft, ns, kube_proxy, count, flags, may_list, width):
    under_way, peaks, released = set(), [], threading.Event()

    def hold_until_full(call):
        if not may_list and "/configmaps?" in call.path:
            return 403, b"no"
        if call.is_write:
            under_way.add(call.path)
            peaks.append(len(under_way))
            if len(under_way) < width and not released.wait(120):
                peaks.append(None)
            released.set()
        return None

    kube_proxy.before = hold_until_full
    kube_proxy.after = lambda call: under_way.discard(call.path)
    graft.apply([config_map(f"c{index}", ns) for index in range(count)], *flags)
    assert None not in peaks, f"the writers stopped at {peaks.index(None)}"
    assert max(peaks) == width
