"""Usage: python -m scripts.import_ids SCHEMAS AWS_PACKAGE REPOSITORIES

SCHEMAS is what `tofu providers schema -json` prints. AWS_PACKAGE is the archive of @pulumi/aws, which carries the AWS
provider's pages. REPOSITORIES is the path of each clone, with {owner} and {name} in it.
"""

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from . import aws, azure, google, upjet, vault
from .schema import ASSIGNED, Patterns, Type, Types
from .sources import file_at, files_at, files_in_archive

DERIVED = Path(__file__).resolve().parents[2] / "catalog" / "derived"
type PageReader = Callable[[Iterable[tuple[str, str]], Types], Patterns]

PAGES: dict[str, tuple[PageReader, str]] = {
    "azurerm": (azure.from_pages, "v4.74.0"),
    "google": (google.from_pages, "v7.33.0"),
    "vault": (vault.from_pages, "v5.9.0"),
}
TABLES = {"aws": ("provider-upjet-aws", "v2.6.0"), "azurerm": ("provider-upjet-azure", "v2.7.0")}


def types_of(schemas: Path) -> dict[str, Types]:
    return {
        source.rpartition("/")[2]: {
            name: Type(name, {key: {"type": None} | field for key, field in schema["block"]["attributes"].items()})
            for name, schema in provider["resource_schemas"].items()
        }
        for source, provider in json.loads(schemas.read_text())["provider_schemas"].items()
    }


def merged(pages: Patterns, table: Patterns) -> Patterns:
    """upjet reads a state that it makes up, so its id may lack parts that an import needs."""
    patterns = dict(pages)
    for name, [pattern] in table.items():
        known = pages.get(name, [])
        if ASSIGNED in pattern:
            patterns.setdefault(name, [pattern])
        elif pattern.startswith("arn:"):
            patterns[name] = [pattern, *(each for each in known if each != pattern and ASSIGNED not in each)]
        elif not any(pattern in each for each in known):
            patterns[name] = [pattern, *known]
    return patterns


def write(provider: str, patterns: Patterns, sources: list[str]) -> None:
    lines = ["# Import ids, as scripts/import_ids derives them. graft reads one line at a time. The sources:"]
    lines += [f"#   {source}" for source in sources]
    lines += [f"{name}: {json.dumps(patterns[name])}" for name in sorted(patterns)]
    (DERIVED / f"{provider}.yaml").write_text("\n".join(lines) + "\n")
    whole = sum(any(ASSIGNED not in each for each in forms) for forms in patterns.values())
    print(f"{provider}: {whole} types with an id of declared fields, {len(patterns) - whole} with an assigned one")


def main(schemas: str, package: str, repositories: str) -> None:
    types = types_of(Path(schemas))
    for provider in ("aws", *PAGES):
        if provider == "aws":
            patterns = aws.from_pages(files_in_archive(Path(package), ".d.ts"), types[provider])
            version = Path(package).stem.rpartition("-")[2]
            sources = [f"the import pages of hashicorp/terraform-provider-aws, in @pulumi/aws {version}"]
        else:
            (read, tag), name = PAGES[provider], f"terraform-provider-{provider}"
            clone = Path(repositories.format(owner="hashicorp", name=name))
            patterns = read(files_at(clone, tag, "website/docs/r"), types[provider])
            sources = [f"the import pages of hashicorp/{name} {tag}"]
        if provider in TABLES:
            name, tag = TABLES[provider]
            clone = Path(repositories.format(owner="crossplane-contrib", name=name))
            table = upjet.from_table(file_at(clone, tag, "config/externalname.go"), types[provider])
            patterns = merged(patterns, table)
            sources.append(f"the external names of crossplane-contrib/{name} {tag}")
        write(provider, patterns, sources)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
