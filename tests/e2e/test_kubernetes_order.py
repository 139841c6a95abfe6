"""The order that Kubernetes objects need without saying so, and what other tools' annotations ask for."""

import base64
import itertools
import json

from harness import config_map, deployment, job, kube, manifest, seed, uid

MERGE = "application/merge-patch+json"
DEPENDS_ON = "config.kubernetes.io/depends-on"


def crd(ns, **fields):
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}}}
    versions = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    names = {"kind": "Widget", "plural": "widgets"}
    spec = {"group": f"{ns}.example.com", "scope": "Namespaced", "names": names, "versions": versions}
    return manifest("CustomResourceDefinition", f"widgets.{ns}.example.com", api="apiextensions.k8s.io/v1", spec=spec)


def widget(name, ns, **spec):
    return manifest("Widget", name, ns, api=f"{ns}.example.com/v1", spec=spec)


def webhook(ns):
    """It refuses every Widget, since no Pod runs."""
    hook = {
        "name": "widgets.example.com",
        "clientConfig": {"service": {"name": "hook", "namespace": ns}},
        "rules": [
            {"apiGroups": [f"{ns}.example.com"], "apiVersions": ["*"], "operations": ["CREATE"], "resources": ["*"]}
        ],
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    return manifest("ValidatingWebhookConfiguration", "hook", api="admissionregistration.k8s.io/v1", webhooks=[hook])


def annotated(doc, key, value):
    return doc | {"metadata": doc["metadata"] | {"annotations": {key: value}}}


def written(proxy):
    """The names that were written since the last call, in order."""
    paths = [call.path.split("?")[0] for call in proxy.calls if call.is_write and "dryRun" not in call.path]
    proxy.calls.clear()
    return [path.split("/")[-1].split(".")[0] for path in paths]


def test_an_operator_comes_after_its_rights_and_outlives_all_that_it_serves(graft, kube_proxy, ns):
    account = manifest("ServiceAccount", "account", ns)
    graft.apply([webhook(ns), widget("w", ns), deployment("operator", ns), crd(ns), account])
    assert written(kube_proxy)[2:] == ["operator", "w", "hook"]
    graft.destroy()
    assert written(kube_proxy) == ["hook", "w", "widgets", "operator", "account"]


def test_a_declared_order_wins_and_leaves_the_rest_implied(graft, kube_proxy, ns):
    app = annotated(deployment("app", ns), DEPENDS_ON, f"{ns}.example.com/namespaces/{ns}/Widget/w")
    graft.apply([app, widget("w", ns), deployment("operator", ns), crd(ns)])
    assert written(kube_proxy) == ["widgets", "operator", "w", "app"]
    graft.destroy()
    assert written(kube_proxy) == ["app", "w", "widgets", "operator"]


def test_a_workload_that_fails_or_is_waited_for_holds_up_no_custom_resource(graft, cluster, ns):
    docs = [crd(ns), deployment("unready", ns), deployment("faulty", ns, replicas=-1), widget("w", ns)]
    stack = graft.stack(*(kube(f"r{at}", doc) for at, doc in enumerate(docs)), wait=True)
    rows = graft.apply(stack, "--timeout", "6s", code=1).rows
    assert "to be ready" in rows["r1"]["error"] and rows["r2"]["error"] and not rows["r3"]["error"]


def test_an_operator_stays_while_one_of_its_objects_is_not_finalized(graft, cluster, ns):
    graft.apply([crd(ns), deployment("operator", ns), widget("w", ns)])
    path = f"/apis/{ns}.example.com/v1/namespaces/{ns}/widgets/w"
    cluster.request("PATCH", path, {"metadata": {"finalizers": ["example.com/clean-up"]}}, MERGE)
    graft.destroy("--timeout", "2s", code=1)
    assert uid(cluster, "deployment", "operator", ns)
    cluster.request("PATCH", path, {"metadata": {"finalizers": None}}, MERGE)
    graft.destroy()
    assert not uid(cluster, "deployment", "operator", ns)


def test_a_token_follows_its_account_and_a_target_its_secret(graft, cluster, ns):
    config = json.loads(cluster.kubeconfig.read_text())
    authority = base64.b64encode(cluster.ca.read_bytes()).decode()
    config["clusters"][0]["cluster"] = {"server": cluster.url, "certificate-authority-data": authority}
    stack = graft.stack(
        kube("remote", config_map("remote", ns)) | {"target": "edge"},
        kube("token", annotated(manifest("Secret", "token", ns), "kubernetes.io/service-account.name", "a")),
        kube("account", manifest("ServiceAccount", "a", ns)),
        kube("access", manifest("Secret", "access", ns, stringData={"kubeconfig": json.dumps(config)})),
        targets={"edge": {"kubernetes": {"kubeconfigSecret": {"name": "access", "namespace": ns}}}},
    )
    graph = graft.run("graph", *graft.input(stack)).out
    assert '"access" -> "remote"' in graph and '"account" -> "token"' in graph
    graft.apply(stack)
    graft.destroy()
    assert not uid(cluster, "cm", "remote", ns)


def test_an_object_is_tried_again_until_its_updated_crd_is_served(graft, kube_proxy, cluster, ns):
    text = {"type": "string"}
    graft.apply([crd(ns, a=text), widget("old", ns, a="x")])
    stale = json.dumps({"kind": "Status", "code": 500, "message": "failed to create typed patch object: .spec.b"})
    tries = {name: itertools.count() for name in ("old", "new")}

    def lag(call):
        name = call.path.split("?")[0].split("/")[-1]
        return (500, stale.encode()) if call.method == "PATCH" and name in tries and next(tries[name]) < 4 else None

    kube_proxy.before = lag
    graft.apply([crd(ns, a=text, b=text), widget("old", ns, a="x", b="y"), widget("new", ns, b="y")])
    widgets = cluster.request("GET", f"/apis/{ns}.example.com/v1/namespaces/{ns}/widgets")["items"]
    assert [each["spec"]["b"] for each in widgets] == ["y", "y"]


def test_hooks_are_left_out_and_marked_objects_are_kept(graft, cluster, ns):
    docs = [
        annotated(job("uninstall", ns), "helm.sh/hook", "pre-delete"),
        annotated(config_map("declared", ns), "argocd.argoproj.io/sync-options", "Validate=false, Prune=false"),
        config_map("by-hand", ns),
        manifest(
            "ConfigMap", "overruled", ns, annotations={"helm.sh/resource-policy": "keep", "graft.dev/delete": "always"}
        ),
    ]
    assert "Job uninstall is not applied" in graft.apply(docs, "--lifecycle", "role=owner").err
    assert not uid(cluster, "job", "uninstall", ns)
    cluster.kubectl("annotate", "cm", "by-hand", "-n", ns, "helm.sh/resource-policy=keep")
    actions = {id.split("/")[-1]: action for id, action in graft.destroy().actions.items()}
    assert actions == {"declared": "abandon", "by-hand": "abandon", "overruled": "delete"}


def test_a_saved_plan_keeps_its_lifecycle_defaults(graft, ns):
    graft.plan([config_map("c", ns)], "--lifecycle", "role=donor", "--out", "saved")
    graft.run("apply", "--plan", "saved", "--yes")
    assert list(graft.destroy().actions.values()) == ["abandon"]


def test_what_a_platform_puts_into_every_namespace_does_not_hold_one_up(graft, cluster, ns):
    name = f"{ns}-app"
    graft.apply([manifest("Namespace", name)])
    seed(
        cluster,
        manifest("ResourceQuota", "gke-resource-quotas", name),
        config_map(ns, name),
        config_map(ns, "kube-public"),
    )
    error = graft.destroy(code=1).err
    assert f"ConfigMap {name}/{ns}" in error and "ResourceQuota" not in error
    seed(cluster, config_map(ns, "kube-node-lease"))
    graft.destroy("--timeout", "1s", code=None)
    assert not uid(cluster, "namespace", name)
