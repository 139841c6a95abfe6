"""`graft providers`. No test reaches a registry: packages come from the sandbox's own folder."""

import shutil

import pytest
from harness import cloud

from sandbox import BIN, PLUGINS

SUFFIX = [cloud("suffix", "random_id", byte_length=4)]


@pytest.fixture
def bare(graft):
    """graft with no provider."""
    del graft.env["GRAFT_PROVIDER_PATH"]
    graft.env["XDG_DATA_HOME"] = str(graft.folder / "data")
    return graft


def test_list_gives_each_provider_with_its_version(graft):
    listed = {row["name"]: row for row in graft.run("providers", "list", "-o", "json").json}
    assert listed["aws"]["version"].startswith("6.") and listed["aws"]["used"]
    assert listed["random"]["path"] in graft.run("providers", "list").out


def test_a_missing_provider_is_installed_from_the_configured_mirror(bare):
    message = bare.run("validate", *bare.input(SUFFIX), code=1).err
    assert "input.yaml:" in message and "graft providers install random" in message
    assert str(bare.folder / "data") in bare.run("providers", "install", "random@3").out
    assert bare.apply(SUFFIX).actions == {"suffix": "create"}


def test_with_no_configured_mirror_the_package_comes_through_providers_mirror(bare):
    """A wrapper answers `providers mirror` with a zip file, as a registry would. The real tofu unpacks it."""
    (package,) = PLUGINS.glob("*/hashicorp/random/*/*")
    name = f"terraform-provider-random_{package.parent.name}_{package.name}"
    shutil.make_archive(str(bare.folder / "zips/registry.opentofu.org/hashicorp/random" / name), "zip", package)
    script = f'[ "$1 $2" = "providers mirror" ] && exec cp -r {bare.folder}/zips mirror\nexec {BIN}/tofu "$@"\n'
    bare.write("bin/tofu", "#!/bin/sh\n" + script).chmod(0o755)
    bare.env["PATH"] = f"{bare.folder}/bin:{bare.env['PATH']}"
    bare.env["TF_CLI_CONFIG_FILE"] = str(bare.write("tofurc", ""))
    bare.run("providers", "install", "random")
    assert bare.plan(SUFFIX).actions == {"suffix": "create"}


def test_a_bad_request_installs_nothing(bare):
    assert "does not name a provider" in bare.run("providers", "install", 'a"${b}', code=1).err
    assert "hashicorp/random" in bare.run("providers", "install", "random@0.0.1", code=1).err
    assert "list" in bare.run("providers", code=1).err
    assert bare.run("providers", "list", "-o", "json").json == []
