"""The commands of docs/ci.md, in order, each job in a fresh clone, against one bucket."""

import http.client
import re
import subprocess
import urllib.parse

import pytest
import yaml
from harness import GRAFT, ROOT, cloud, tags, vpcs

from sandbox.proxy import Proxy

GITHUB, GITLAB = map(yaml.safe_load, re.findall(r"^```yaml\n(.*?)^```", (ROOT / "docs/ci.md").read_text(), re.S | re.M))


def github_job(event):
    """Each `run` step that the event reaches. A step takes the variables that the earlier ones left in GITHUB_ENV."""
    steps = [step for step in GITHUB["jobs"]["graft"]["steps"] if "run" in step and event in step.get("if", event)]
    return GITHUB["env"], [f'set -a; . "$GITHUB_ENV"; set +a\n{step["run"]}' for step in steps]


def gitlab_job(*names):
    jobs = [GITLAB.get(GITLAB[name].get("extends"), {}) | GITLAB[name] for name in names]
    scripts = ["\n".join(job.get("before_script", []) + job["script"]) for job in jobs]
    return GITLAB["variables"] | jobs[0].get("variables", {}), scripts


RECIPES = {
    "github": (github_job("pull_request"), github_job("push"), github_job("schedule")),
    "gitlab": (gitlab_job("plan", "comment"), gitlab_job("apply"), gitlab_job("drift")),
}


@pytest.fixture
def forge():
    """Takes comments."""
    server = Proxy(lambda: http.client.HTTPConnection("127.0.0.1", 1))
    server.before = lambda _: (201, b"{}")
    yield server
    server.stop()


@pytest.mark.parametrize("recipe", RECIPES)
def test_plan_review_apply_and_drift(graft, aws, ec2, forge, tmp_path_factory, recipe):
    plan, apply, drift = RECIPES[recipe]
    aws.client("s3").create_bucket(Bucket="acme-graft")
    vpc = cloud("vpc", "aws_vpc", cidr_block="10.0.0.0/16", tags={"Name": "prod", "team": "${vars.team}"})
    graft.write("infra/stack/stack.yaml", yaml.safe_dump(graft.stack(vpc, vars={"team": ""})))

    def commit(team):
        graft.write("infra/prod.tfvars", f'team = "{team}"\n')
        script = "git init -q . && git add infra && git -c user.name=t -c user.email=t@example.com commit -qm change"
        subprocess.run(["sh", "-c", script], cwd=graft.folder, env=graft.env, check=True)

    def run(job):
        variables, scripts = job
        runner = tmp_path_factory.mktemp("runner")
        subprocess.run(["git", "clone", "-q", graft.folder, runner / "work"], env=graft.env, check=True)
        (runner / "env").touch()
        (runner / "graft").symlink_to(GRAFT)
        # The keys outrank the ID token, which the provider would exchange at AWS itself, whatever the endpoint.
        env = graft.env | variables | {"HTTPS_PROXY": forge.url}
        env |= {"PATH": f"{runner}:{env['PATH']}", "HOME": str(runner), "TMPDIR": str(runner)}
        env |= {"GITHUB_ENV": str(runner / "env"), "GITHUB_STEP_SUMMARY": str(runner / "summary")}
        env |= {"ID_TOKEN": "a.signed.token", "COMMENT_TOKEN": "t", "CI_API_V4_URL": forge.url}
        env |= {"CI_PROJECT_ID": "1", "CI_MERGE_REQUEST_IID": "2"}
        for script in scripts:
            code = subprocess.run(["sh", "-ec", script], cwd=runner / "work", env=env, check=False).returncode
            if code != 0:
                break
        assert not (runner / "work/.graft").exists()
        return code, runner / "work"

    commit("net")
    code, work = run(plan)
    comment = (work / "plan.md").read_text()
    assert code == 0 and "1 to create" in comment.splitlines()[0] and vpcs(ec2) == []
    if recipe == "gitlab":
        assert urllib.parse.parse_qs(forge.calls[0].body.decode()) == {"body": [comment]}
    assert run(apply)[0] == 0 and tags(vpcs(ec2)[0])["team"] == "net"
    assert run(drift)[0] == 0

    commit("unreviewed")
    assert run(apply)[0] == 1 and tags(vpcs(ec2)[0])["team"] == "net"
    assert run(drift)[0] == 2
