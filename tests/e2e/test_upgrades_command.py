"""scripts/upgrades.py, on a release of its own."""

import json
import os
import subprocess
import sys

from harness import GRAFT, ROOT, config_map, deployment


def test_a_release_is_adopted_upgraded_compared_and_removed(tmp_path):
    sides = {
        "old": [deployment("web", "default", minReadySeconds=5), config_map("retired", "default", k="v")],
        "new": [deployment("web", "default", "a:2"), config_map("added", "default", k="v")],
    }
    for name in ("shop", "empty"):
        (tmp_path / name).mkdir()
    for side, docs in sides.items():
        (tmp_path / "shop" / f"{side}.yaml").write_text("\n---\n".join(map(json.dumps, docs)))
    done = subprocess.run(
        [sys.executable, ROOT / "scripts" / "upgrades.py", tmp_path],
        env=os.environ | {"GRAFT": str(GRAFT), "PYTHONPATH": str(ROOT)},
        text=True,
        capture_output=True,
        check=False,
    )
    assert "ok    shop: kubectl; 2 adopted; 1 create, 1 update, 1 delete; 2 equal" in done.stdout, done.stderr
    assert "empty has no old/" in done.stdout
    assert done.returncode == 1
