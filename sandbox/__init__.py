"""Real servers on the loopback address, for the tests and the demo: a Kubernetes control plane and an AWS emulator."""

from .aws import REGION, Aws
from .cluster import Cluster
from .environment import BIN, PLUGINS, base_env
from .proxy import Call, Proxy, Reply
from .servers import eventually, free_port

__all__ = [
    "BIN",
    "PLUGINS",
    "REGION",
    "Aws",
    "Call",
    "Cluster",
    "Proxy",
    "Reply",
    "base_env",
    "eventually",
    "free_port",
]
