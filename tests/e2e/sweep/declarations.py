"""The samples, completed from the provider's schema, and copied under other names."""

import json
import re
from pathlib import Path

import yaml

SAMPLES = Path(__file__).parent / "samples"
PROVIDERS = sorted(path.stem for path in SAMPLES.glob("*.yaml"))
# What another tool made, a look-alike whose names begin with the same letters, and what graft is to create.
COPIES = {"theirs": ("sweep", 1), "alike": ("sweeptoo", 2), "missing": ("sweepnew", 3)}

_REFERENCE = re.compile(r"\$\{([\w.]+)\.(\w+)\}")


def type_of(sample):
    return sample.partition(".")[0]


def id_of(sample):
    return sample.replace(".", "__")


def read_samples(provider):
    return yaml.safe_load((SAMPLES / f"{provider}.yaml").read_text())


def completed(written, schemas):
    """Each sample, with the usual value or a name in each required field that it leaves out."""
    samples = {}
    for sample, fields in written.items():
        if sample.startswith("."):
            continue
        attributes = schemas[type_of(sample)]["block"].get("attributes", {})
        required = [name for name, attribute in attributes.items() if attribute.get("required")]
        samples[sample] = {name: written.get(".usual", {}).get(name, "$N") for name in required} | fields
    return samples


def needs(fields):
    return {match[1] for match in _REFERENCE.finditer(json.dumps(fields))}


def with_needs(samples, chosen):
    kept, waiting = set(), list(chosen)
    while waiting:
        if (sample := waiting.pop()) not in kept:
            kept.add(sample)
            waiting += needs(samples[sample])
    return {sample: fields for sample, fields in samples.items() if sample in kept}


def copy_of(fields, copy, resolve):
    """`resolve` gives the text that stands for a field of another sample."""
    name, digit = COPIES[copy]
    text = json.dumps(fields).replace("$N", name).replace("$I", str(digit))
    return json.loads(_REFERENCE.sub(lambda match: json.dumps(resolve(match[1], match[2]))[1:-1], text))
