"""Servers on the loopback address, for the tests and the demo: Kubernetes, PostgreSQL, Vault, and moto for AWS."""

from .aws import REGION, Aws
from .cluster import Cluster
from .environment import BIN, PLUGINS, base_env
from .postgres import Postgres
from .proxy import Call, Proxy, Reply
from .servers import eventually, free_port
from .vault import Vault

__all__ = [
    "BIN",
    "PLUGINS",
    "REGION",
    "Aws",
    "Call",
    "Cluster",
    "Postgres",
    "Proxy",
    "Reply",
    "Vault",
    "base_env",
    "eventually",
    "free_port",
]
