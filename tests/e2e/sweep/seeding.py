"""OpenTofu as the other tool: it makes the objects, and says afterwards whether they have changed."""

import json
import signal
import subprocess
import zipfile

import sandbox

from .declarations import copy_of, id_of, type_of

MADE = ("theirs", "alike")


def write_code(folder):
    """What the samples of functions and layers name."""
    with zipfile.ZipFile(folder / "code.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("main.py"), "")


class Seeder:
    def __init__(self, folder, env, provider, config):
        self.folder, self.provider, self.config = folder, provider, config
        self.env = env | {"TF_CLI_ARGS": "-no-color", "TF_LOG": "error"}
        folder.mkdir(parents=True, exist_ok=True)
        write_code(folder)
        self._write({})
        self._run("init")

    def _write(self, resources):
        installed = next(sandbox.PLUGINS.glob(f"*/*/{self.provider}"))
        required = {self.provider: {"source": f"{installed.parent.name}/{self.provider}"}}
        module = {"terraform": {"required_providers": required}, "provider": {self.provider: self.config}}
        (self.folder / "main.tf.json").write_text(
            json.dumps(module | ({"resource": resources} if resources else {}), indent=1)
        )

    def _run(self, *args):
        done = subprocess.run(
            [sandbox.BIN / "tofu", *args], cwd=self.folder, env=self.env, text=True, capture_output=True, check=False
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr
        return done.stdout

    def schemas(self):
        [provider] = json.loads(self._run("providers", "schema", "-json"))["provider_schemas"].values()
        return provider["resource_schemas"]

    def _declare(self, samples):
        resources = {}
        for copy in MADE:

            def resolve(sample, field, copy=copy):
                return f"${{{type_of(sample)}.{copy}_{id_of(sample)}.{field}}}"

            for sample, fields in samples.items():
                resources.setdefault(type_of(sample), {})[f"{copy}_{id_of(sample)}"] = copy_of(fields, copy, resolve)
        self._write(resources)

    def _apply(self, patience):
        """The errors, by resource. What is still waited for after `patience` seconds is given up."""
        command = [sandbox.BIN / "tofu", "apply", "-auto-approve", "-json", "-refresh=false", "-parallelism=40"]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as tofu:
            try:
                log, _ = tofu.communicate(timeout=patience)
            except subprocess.TimeoutExpired:
                tofu.send_signal(signal.SIGINT)
                log, _ = tofu.communicate()
        events = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
        errors = [event["diagnostic"] for event in events if event["@level"] == "error" and "diagnostic" in event]
        assert (self.folder / "terraform.tfstate").exists(), [(each.get("address"), each["summary"]) for each in errors]
        assert not any(each["summary"] == "Plugin did not respond" for each in errors), log[log.find("panic") :][:3000]
        return {error.get("address", "").partition(".")[2]: error["summary"] for error in errors}

    def _state(self):
        return json.loads((self.folder / "terraform.tfstate").read_text())

    def objects(self):
        """The attributes of each object that was made whole, by its name in the module."""
        whole = (each for each in self._state()["resources"] if each["instances"])
        return {
            each["name"]: each["instances"][0]["attributes"] for each in whole if "status" not in each["instances"][0]
        }

    def make(self, samples, patience):
        """Makes both copies of each sample. Returns why the server could not hold those that it could not."""
        self._declare(samples)
        errors = self._apply(patience)
        made = self.objects()
        unheld = {}
        for sample in samples:
            for name in (f"{copy}_{id_of(sample)}" for copy in MADE):
                if name not in made:
                    unheld[sample] = errors.get(name, "what it needs was not made, or it took too long")
        return unheld

    def refreshed(self):
        """The objects as they are now. The state is all that a refresh needs."""
        state, whole = self._state(), self.objects()
        state["resources"] = [each for each in state["resources"] if each["name"] in whole]
        (self.folder / "terraform.tfstate").write_text(json.dumps(state))
        self._write({})
        self._run("apply", "-refresh-only", "-auto-approve", "-parallelism=20")
        return self.objects()
