"""Files as people, Windows and other tools save them read as the clean file does."""

import json
import resource
import subprocess

import pytest
import yaml
from harness import ROOT

CLEAN = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: c
  labels: {tier: web}
data:
  tier: web
  city: Zürich 😀
  script: |
    one
    two
"""
DATA = {"tier": "web", "city": "Zürich 😀", "script": "one\ntwo\n"}


def as_json(text, **options):
    return "\n".join(json.dumps(document, **options) for document in yaml.safe_load_all(text))


ANY_FILE = {
    "byte-order-mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: f"---\n# first\n---\n{text}".replace("\n", "\r").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "empty-documents": lambda text: f"---\n# Source: empty.yaml\n---\n{text}\n...\n---\n".encode(),
    "json": lambda text: as_json(text, indent="\t").encode(),
    "json-on-one-line": lambda text: as_json(text, separators=(",", ":"), ensure_ascii=False).encode(),
}
MANIFESTS = {
    **ANY_FILE,
    "list": lambda text: ("apiVersion: v1\nkind: List\nitems:\n- " + text.replace("\n", "\n  ")).encode(),
    "merge-key": lambda text: text.replace("labels:", "labels: &l").replace("  tier: web\n", "  <<: *l\n").encode(),
}


def test_every_form_of_a_manifest_plans_as_no_change(graft, cluster, ns):
    source = ["-f", "saved.yaml", "--stack", graft.name, "-n", ns]
    saved = graft.write("saved.yaml", CLEAN)
    graft.run("apply", *source, "--yes")
    assert cluster.get("cm", "c", ns)["data"] == DATA
    forms = {name: save(CLEAN) for name, save in MANIFESTS.items()}
    forms["exported"] = cluster.kubectl("get", "cm", "c", "-n", ns, "-o", "yaml", "--show-managed-fields").encode()
    for name, content in forms.items():
        saved.write_bytes(content)
        plan = graft.run("plan", *source, "-o", "json").json["resources"]
        assert [row["changes"] for row in plan if row["changes"]] == [], name
        assert not {row["action"] for row in plan} & {"create", "delete", "update"}, name


@pytest.mark.parametrize("form", ANY_FILE)
def test_every_form_of_a_kubeconfig_reaches_the_cluster(graft, cluster, ns, form):
    (graft.folder / "saved").write_bytes(ANY_FILE[form](cluster.kubeconfig.read_text()))
    assert list(graft.plan(CLEAN, "--kubeconfig", "saved", "-n", ns).actions.values()) == ["create"]


def test_every_form_of_an_example_gives_the_same_graph(graft):
    for path in [ROOT / "examples" / "network" / "stack.yaml", *sorted((ROOT / "examples" / "kro").iterdir())]:
        expected = graft.run("graph", "-f", path).out
        for name, save in ANY_FILE.items():
            (graft.folder / "saved.yaml").write_bytes(save(path.read_text()))
            assert graft.run("graph", "-f", "saved.yaml").out == expected, (path, name)


def test_unquoted_scalars_keep_their_text_in_string_fields(graft, cluster, ns):
    graft.apply(CLEAN + "  version: 1.30\n  account: 012345678901\n  country: no\n", "-n", ns)
    assert cluster.get("cm", "c", ns)["data"] == {**DATA, "version": "1.30", "account": "012345678901", "country": "no"}


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("c.yaml", CLEAN.replace("  name", "\tname").encode(), "indented with a tab"),
        ("c.yaml", CLEAN.replace(" 😀", "").encode("latin-1"), "c.yaml:8:10: error: this byte is not UTF-8"),
        ("c.yaml", CLEAN.encode("utf-16-le"), "UTF-16 without a byte order mark"),
        ("c.yaml", CLEAN.replace("name: c", "name: {{ .Release.Name }}").encode(), "Helm"),
        ("c.yaml", CLEAN.replace("ConfigMap", "ConfgMap").encode(), 'did you mean "ConfigMap"?'),
        ("c.yaml", CLEAN.replace("  name", "\u00a0\u00a0name").encode(), "no-break space"),
        ("kustomization.yaml", b"resources: []", "kustomize build"),
        ("Chart.yaml", b"name: chart", "helm template"),
    ],
    ids=["tab", "latin-1", "unmarked-utf-16", "template", "kind", "pasted", "kustomize", "chart"],
)
def test_a_file_that_cannot_be_read_has_its_cause_named(graft, cluster, name, content, cause):
    (graft.folder / "in").mkdir()
    (graft.folder / "in" / name).write_bytes(content)
    assert cause in graft.run("plan", "-f", "in", "--stack", graft.name, code=1).text


@pytest.mark.parametrize(
    "make, limit",
    [
        (lambda: "a: " + "[" * 100_000, "200 levels"),
        (lambda: "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "16 MiB"),
        (lambda: "a: " + "x" * (17 << 20), "16 MiB"),
    ],
    ids=["deep", "aliases", "large"],
)
def test_a_limit_is_named_under_a_memory_cap(graft, make, limit):
    done = subprocess.run(
        [graft.binary, "validate", *graft.input(CLEAN + make())],
        cwd=graft.folder,
        env=graft.env,
        text=True,
        capture_output=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30)),
    )
    assert done.returncode == 1 and limit in done.stderr
