"""A seeded sample of the fault sweep, and two writers at once. `make soak` runs the whole sweep."""

import signal
import threading

import pytest
from faults.injector import Fault
from faults.sampling import trials
from faults.trial import Rig
from harness import config_map, kube, network, subnets


@pytest.fixture(scope="module")
def rig(tmp_path_factory, cluster, aws_server):
    rig = Rig(tmp_path_factory.mktemp("faults"), cluster, aws_server, with_module=False)
    yield rig
    rig.proxy.stop()


@pytest.mark.parametrize("number", range(4))
def test_a_rerun_ends_as_a_clean_run_does(rig, number):
    assert rig.check(trials(rig, seed=1)[number]) > 0


def test_a_kill_in_each_phase_of_a_stack_with_a_module(tmp_path, cluster, aws):
    rig = Rig(tmp_path, cluster, aws, with_module=True)
    last = {phase: Fault("aws", "kill_after", writes["aws"] - 1) for phase, writes in rig.writes.items()}
    assert rig.check(last) == 3
    rig.proxy.stop()


def test_two_applies_at_once_create_once(graft, aws, ec2):
    arguments = ["apply", *graft.input(network()), "--yes"]
    assert [process.wait(300) for process in [graft.start(*arguments), graft.start(*arguments)]] == [0, 0]
    assert aws.writes().count("CreateVpc") == 1 and len(subnets(ec2)) == 2


def test_ctrl_c_records_the_write_in_flight_and_starts_no_other(graft, cluster, kube_proxy, ns):
    def interrupt(call):
        if call.is_write:
            process.send_signal(signal.SIGINT)
            threading.Event().wait(0.3)

    kube_proxy.before = interrupt
    source = [kube(f"c{index}", config_map(f"c{index}", ns)) for index in range(5)]
    process = graft.start("apply", *graft.input(source), "--yes", "--parallel", "1")
    assert process.wait(60) == 1 and len(kube_proxy.writes()) == 1
    (row,) = graft.run("status", "--stack", graft.name, "-o", "json").rows.values()
    assert row["uid"] == cluster.get("cm", row["id"], ns)["metadata"]["uid"] and not row["pending"]
