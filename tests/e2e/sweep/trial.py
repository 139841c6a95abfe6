"""What graft does with each sample: first with one that exists, then with one that is missing."""

import json
import re
from dataclasses import dataclass

from .declarations import completed, copy_of, id_of, needs, read_samples, type_of, with_needs
from .seeding import Seeder, write_code

UNHELD = "not held by the server"
PASSED = "passed"
REFUSED = "refused"
UNSEEN = "unseen"  # the plan says that it has not looked; an apply would make a duplicate
HARMS = ("duplicated", "mistaken", "overwritten", "deleted")


@dataclass
class Outcome:
    verdict: str
    detail: str = ""


class Trial:
    """Of one provider's samples, on one server. `config` is the provider's."""

    def __init__(self, graft, provider, config, chosen=None):
        self.graft, self.target = graft, {"provider": provider, "config": config}
        self.seeder = Seeder(graft.folder / "tofu", graft.env, provider, config)
        samples = completed(read_samples(provider), self.seeder.schemas())
        self.samples = with_needs(samples, samples if chosen is None else chosen)
        self.outcomes = {}
        self.before = {}
        write_code(graft.folder)

    def run(self, patience=360):
        self.seed(patience)
        self.adopt()
        self.create()
        self.compare()
        return {sample: self.outcomes.get(sample, Outcome(PASSED)) for sample in self.samples}

    def seed(self, patience):
        for sample, why in self.seeder.make(self.samples, patience).items():
            self.outcomes[sample] = Outcome(UNHELD, why)
        self.before = self.seeder.refreshed()
        for sample in self._left():
            if not self._made("alike", sample) or not self._is_as_declared(sample):
                self.outcomes[sample] = Outcome(UNHELD, "the provider does not read it back")

    def _is_as_declared(self, sample):
        """moto drops some of what it is sent."""
        made = self._made("theirs", sample)
        plain = {name: value for name, value in self.samples[sample].items() if not needs(value)}
        return made and all(made[name] for name, value in plain.items() if value)

    def _left(self):
        return [sample for sample in self.samples if sample not in self.outcomes]

    def _made(self, copy, sample):
        return self.before.get(f"{copy}_{id_of(sample)}")

    def _stack(self, copy, samples, resolve, unseen=(), **spec):
        resources = [
            {
                "id": id_of(sample),
                "type": type_of(sample),
                "target": "it",
                "fields": copy_of(self.samples[sample], copy, resolve),
                "lifecycle": {"adopt": sample not in unseen},
            }
            for sample in samples
        ]
        return self.graft.stack(*resources, targets={"it": self.target}, **spec)

    def _theirs(self, samples, **spec):
        """Its references are plain values, so that each sample fails alone."""
        return self._stack("theirs", samples, lambda sample, field: str(self._made("theirs", sample)[field]), **spec)

    def _run(self, command, stack, ledger):
        flags = ["--yes"] if command == "apply" else []
        arguments = [command, *self.graft.input(stack), "--ledger", ledger, "-o", "json", *flags]
        result = self.graft.run(*arguments, "--parallel", "40", code=None, timeout=3600)
        assert result.out, result.err
        return result

    def _note(self, sample, verdict, row):
        self.outcomes.setdefault(sample, Outcome(verdict, row["error"] or f"{row['reason']} {row['changes'] or ''}"))

    def plan_adoption(self):
        faults = self.graft.run("validate", *self.graft.input(self._theirs(self._left())), code=None).err
        for sample in self._left():
            if re.search(rf"\b{type_of(sample)} cannot be looked for", faults):
                self.outcomes[sample] = Outcome(REFUSED, "it cannot be looked for")
        rows = self._run("plan", self._theirs(self._left()), "theirs").rows
        for sample in self._left():
            row = rows[id_of(sample)]
            if row["error"]:
                self._note(sample, REFUSED, row)
            elif row["action"] == "create" and row["reason"].startswith("it was not looked for:"):
                self._note(sample, UNSEEN, row)
            elif row["action"] != "adopt" or row["changes"]:
                self._note(sample, "duplicated" if row["action"] == "create" else "overwritten", row)

    def adopt(self):
        self.plan_adoption()
        samples = self._left()
        with_id = [sample for sample in samples if self._made("theirs", sample).get("id")]
        stack = self._theirs(samples, outputs={id_of(sample): f"${{{id_of(sample)}.id}}" for sample in with_id})
        ids = self._run("apply", stack, "theirs").json["outputs"]
        again = self._run("plan", stack, "theirs").rows
        released = self.graft.destroy("--ledger", "theirs", code=None).rows
        for sample in samples:
            found = ids.get(id_of(sample))
            if found == self._made("alike", sample).get("id") != self._made("theirs", sample).get("id"):
                self.outcomes[sample] = Outcome("mistaken", f"it took the look-alike {found}")
            if again[id_of(sample)]["action"] != "none" or again[id_of(sample)]["error"]:
                self._note(sample, "not settled", again[id_of(sample)])
            elif released[id_of(sample)]["action"] != "release":
                self._note(sample, "not released", released[id_of(sample)])

    def create(self):
        """What graft made has to be found again with no ledger, and alone."""
        passing = self._left()
        samples = with_needs(self.samples, passing)
        unseen = set(samples) - set(passing)

        def resolve(sample, field):
            return f"${{{id_of(sample)}.{field}}}"

        made = self._run("apply", self._stack("missing", samples, resolve, unseen), "missing").rows
        found = self._run("plan", self._stack("missing", samples, resolve, unseen), "lost").rows
        for sample in passing:
            first, second = made[id_of(sample)], found[id_of(sample)]
            others = [self._made(copy, sample).get("id") for copy in ("theirs", "alike")]
            if first["error"] or first["action"] not in ("create", "adopt"):
                self._note(sample, "not created", first)
            elif first["action"] == "adopt" and any(first["object"].endswith(f" {id}") for id in others):
                self._note(sample, "mistaken", first)
            elif (second["error"] or second["action"] != "adopt") and not self._needs_any(sample, unseen):
                self._note(sample, "not found again", second)

    def _needs_any(self, sample, others):
        return any(each in others or self._needs_any(each, others) for each in needs(self.samples[sample]))

    def compare(self):
        after = self.seeder.refreshed()
        for sample in self.samples:
            for name in (f"{copy}_{id_of(sample)}" for copy in ("theirs", "alike")):
                if name in self.before and name not in after:
                    self.outcomes[sample] = Outcome("deleted", name)
                elif changed := _changed_fields(self.before.get(name, {}), after.get(name, {})):
                    self.outcomes[sample] = Outcome("overwritten", f"{name}: {json.dumps(changed)}")


def _changed_fields(before, after):
    steady = before.keys() - {"aws_account_id"}  # moto draws a user pool domain's anew for each read
    return {field: [before[field], after.get(field)] for field in steady if before[field] != after.get(field)}
