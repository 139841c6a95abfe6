"""One object of each catalogued AWS type: as a stack declares it, and as AWS's own client makes it."""

from .declaration import DECLARED, STUBBED
from .gaps import Gaps
from .seeding import FOREIGN, log_bucket, seed

__all__ = ["DECLARED", "FOREIGN", "STUBBED", "Gaps", "log_bucket", "seed"]
