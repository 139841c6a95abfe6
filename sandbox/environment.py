"""Where the sandbox's programs are, and the environment that graft and OpenTofu run in."""

import os
import sys
from pathlib import Path

BIN = Path(sys.prefix) / "bin"
PLUGINS = Path(sys.prefix) / "plugins"


def base_env(home: Path) -> dict[str, str]:
    """An environment with nothing of the caller's cloud or cluster in it."""
    return {
        "HOME": str(home),
        "PATH": f"{BIN}:{os.defpath}",
        "XDG_CACHE_HOME": str(home / "cache"),
        "NO_COLOR": "1",
        "CHECKPOINT_DISABLE": "1",
        "TF_CLI_CONFIG_FILE": str(_write_tofu_config(home)),
        "GRAFT_PROVIDER_PATH": str(PLUGINS),
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def _write_tofu_config(home: Path) -> Path:
    """Makes OpenTofu install providers from the sandbox, and never from a registry."""
    mirror = home / "mirror"
    mirror.mkdir(parents=True, exist_ok=True)
    installed = PLUGINS / "registry.terraform.io"
    for package in installed.glob("*/*/*/*"):
        for host in ("registry.terraform.io", "registry.opentofu.org"):
            link = mirror / host / package.relative_to(installed)
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.exists():
                link.symlink_to(package)
    config = home / "tofurc"
    config.write_text(f'provider_installation {{\n  filesystem_mirror {{ path = "{mirror}" }}\n}}\n')
    return config
