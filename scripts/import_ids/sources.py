"""Reads the sources where they lie: git repositories, and a package's archive."""

import io
import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path


def _texts(archive: tarfile.TarFile, ending: str) -> Iterator[tuple[str, str]]:
    for member in archive:
        if member.name.endswith(ending) and (file := archive.extractfile(member)):
            yield member.name, file.read().decode()


def files_in_archive(path: Path, ending: str) -> Iterator[tuple[str, str]]:
    with tarfile.open(path) as archive:
        yield from _texts(archive, ending)


def files_at(repository: Path, revision: str, folder: str) -> Iterator[tuple[str, str]]:
    packed = subprocess.run(["git", "-C", repository, "archive", revision, folder], capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(packed.stdout)) as archive:
        yield from _texts(archive, "")


def file_at(repository: Path, revision: str, path: str) -> str:
    return subprocess.check_output(["git", "-C", repository, "show", f"{revision}:{path}"], text=True)
