"""Fixtures. Each server starts when a test first needs it, and then serves the rest of that worker's tests."""

import uuid
from contextlib import contextmanager

import pytest

import sandbox

pytest.register_assert_rewrite("harness")

from controllers import Controllers  # noqa: E402
from harness import Graft, manifest  # noqa: E402 - must follow the line above


@contextmanager
def running(server):
    try:
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with running(sandbox.Cluster(tmp_path_factory.mktemp("cluster"))) as server:
        yield server


@pytest.fixture
def other_cluster(tmp_path_factory):
    """A second cluster, for one test alone."""
    with running(sandbox.Cluster(tmp_path_factory.mktemp("other-cluster"))) as server:
        yield server


@pytest.fixture
def kube_proxy(cluster, graft):
    """Sends graft's Kubernetes requests through a proxy with `calls`, `before` and `after`."""
    with running(cluster.start_proxy()) as proxy:
        graft.env["KUBECONFIG"] = str(cluster.write_kubeconfig(graft.folder / "proxy.kubeconfig", url=proxy.url))
        yield proxy


@pytest.fixture(scope="session")
def aws_server(tmp_path_factory):
    with running(sandbox.Aws(tmp_path_factory.mktemp("aws"))) as server:
        yield server


@pytest.fixture
def aws(aws_server):
    aws_server.reset()
    return aws_server


@pytest.fixture
def ec2(aws):
    return aws.client("ec2")


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    with running(sandbox.Postgres(tmp_path_factory.mktemp("postgres"))) as server:
        yield server


@pytest.fixture
def other_postgres(tmp_path_factory):
    """A second server, for one test alone."""
    with running(sandbox.Postgres(tmp_path_factory.mktemp("other-postgres"))) as server:
        yield server


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    with running(sandbox.Vault(tmp_path_factory.mktemp("vault"))) as server:
        yield server


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """One for each file. graft finds providers in its cache, and which files share a worker differs from run to run."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture
def stack_name():
    return f"t{uuid.uuid4().hex[:8]}"


@pytest.fixture
def ns(cluster, stack_name):
    """A new namespace, named as the stack is."""
    cluster.request("POST", "/api/v1/namespaces", manifest("Namespace", stack_name))
    return stack_name


@pytest.fixture
def graft(request, tmp_path, home, aws, stack_name):
    """It has a kubeconfig only if the test also asks for `cluster` or `ns`."""
    env = sandbox.base_env(home) | aws.env()
    if "cluster" in request.fixturenames:
        env["KUBECONFIG"] = str(request.getfixturevalue("cluster").kubeconfig)
    return Graft(tmp_path, env, stack_name)


@pytest.fixture
def controllers(graft, cluster, ns):
    """Starts controllers. The CRDs stay, so a file that uses it overrides `cluster` with `own_cluster`."""
    started = Controllers(graft, cluster)
    yield started
    started.clean_up()


@pytest.fixture(scope="module")
def own_cluster(tmp_path_factory):
    with running(sandbox.Cluster(tmp_path_factory.mktemp("own-cluster"))) as server:
        yield server
