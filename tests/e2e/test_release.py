"""`make install` and `make package` each give a graft that works with no checkout."""

import gzip
import json
import re
import shlex
import subprocess

import pytest
from harness import ROOT, config_map, kube, make_vpc, network, subnets


def output_of(*command):
    done = subprocess.run(command, text=True, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make(*args):
    """It takes the binary as it is, since other tests are running it."""
    return output_of("make", "--no-print-directory", "--assume-old=build", "-C", ROOT, *args)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    root = tmp_path_factory.mktemp("staged root")
    make("install", f"DESTDIR={root}", "PREFIX=/opt/graft")
    return root / "opt/graft"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    make("package", f"DIST={folder}")
    (made,) = folder.glob("graft_*.deb")
    return made


@pytest.fixture(scope="module")
def packaged(package):
    output_of("dpkg-deb", "--extract", package, package.parent / "root")
    return package.parent / "root/usr"


@pytest.fixture(params=["installed", "packaged"])
def prefix(request):
    return request.getfixturevalue(request.param)


def without_the_checkout(binary, script):
    """A wrapper that hides the checkout in a mount namespace of its own, where the system allows one."""
    hide = ["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', str(ROOT)]
    if script.is_relative_to(ROOT) or subprocess.run([*hide, "true"], capture_output=True, check=False).returncode:
        return binary
    script.write_text(f'#!/bin/sh\nexec {shlex.join([*hide, str(binary)])} "$@"\n')
    script.chmod(0o755)
    return script


def test_it_does_the_main_job(prefix, graft, ec2, cluster, ns):
    graft.binary = without_the_checkout(prefix / "bin/graft", graft.folder / "graft")
    vpc = make_vpc(ec2, Name="prod")
    source = [*network(), kube("export", config_map("network", ns, vpc="${vpc.id}"))]
    assert graft.apply(source).actions == {"vpc": "adopt", "a": "create", "b": "create", "export": "create"}
    assert cluster.get("cm", "network", ns)["data"] == {"vpc": vpc}
    assert graft.destroy().actions["vpc"] == "release" and subnets(ec2) == []


def test_it_comes_with_completions_a_manual_a_licence_and_the_schema(prefix):
    share = prefix / "share"
    (zsh,) = share.glob("zsh/*/_graft")
    for script in (share / "bash-completion/completions/graft", zsh, share / "fish/vendor_completions.d/graft.fish"):
        assert "from-state" in script.read_text()
    assert b".SS graft apply" in gzip.decompress((share / "man/man1/graft.1.gz").read_bytes())
    assert (share / "doc/graft/copyright").read_text() == (ROOT / "LICENSE").read_text()
    assert json.loads((share / "graft/stack.schema.json").read_text())["title"] == "graft Stack"
    assert all(path.stat().st_mode & 0o026 == 0o004 for path in prefix.rglob("*"))


def test_the_package_depends_on_the_owner_of_each_library(package, packaged):
    depends = {each.split()[0] for each in output_of("dpkg-deb", "--field", package, "Depends").split(",")}
    needed = re.findall(r"NEEDED\s+(\S+)", output_of("objdump", "--private-headers", packaged / "bin/graft"))
    files = output_of("dpkg", "--search", *(f"*-linux-gnu/{name}" for name in needed))
    owners = {line.split(":")[0] for line in files.splitlines()}
    assert "libcurl4" in owners and owners | {"tzdata"} <= depends
    assert output_of("dpkg-deb", "--field", package, "Version").strip() in output_of(
        packaged / "bin/graft", "--version"
    )
