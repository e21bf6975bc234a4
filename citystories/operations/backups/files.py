"""Copy default storage into the backups' shared pool, and back."""

import gzip
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.core.files import File
from django.core.files.storage import default_storage

from citystories.operations.backups.shelf import Backup, folder

SCRATCH = "converting"


class Version(NamedTuple):
    """A stored file as it was. It counts as unchanged while its size and time are."""

    name: str
    size: int
    modified: float

    @property
    def key(self) -> str:
        return hashlib.sha256(json.dumps(self).encode()).hexdigest()[:32]

    @property
    def copy(self) -> Path:
        key = self.key
        return folder() / "files" / key[:2] / key

    @property
    def is_pooled(self) -> bool:
        try:
            return self.copy.stat().st_size == self.size
        except FileNotFoundError:
            return False


def stored_names(under: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, names = default_storage.listdir(under)
        yield from (under + name for name in names)
        for name in folders:
            if under + name != SCRATCH:
                yield from stored_names(f"{under}{name}/")


def version_of(name: str) -> Version:
    modified = default_storage.get_modified_time(name).timestamp()
    return Version(name, default_storage.size(name), round(modified, 3))


def pool(name: str) -> tuple[Version, int]:
    """See that the pool has this file. Also gives the bytes that this took."""
    version = version_of(name)
    if version.is_pooled:
        return version, 0
    partial = folder() / "unfinished-file"
    with default_storage.open(name) as source, partial.open("wb") as target:
        shutil.copyfileobj(source, target)
        version = version._replace(size=target.tell())  # An upload may be growing.
    version.copy.parent.mkdir(parents=True, exist_ok=True)
    partial.replace(version.copy)
    return version, version.size


def write_list(versions: Iterable[Version], path: Path) -> None:
    with gzip.open(path, "wt", compresslevel=1) as file:
        file.writelines(json.dumps(version) + "\n" for version in versions)


def listed(backup: Backup) -> Iterator[Version]:
    with gzip.open(backup.path / "files.gz", "rt") as file:
        yield from (Version(*json.loads(line)) for line in file)


def drain_pool(*, keeping: Iterable[Backup]) -> None:
    needed = {version.key for backup in keeping for version in listed(backup)}
    for copy in folder().glob("files/*/*"):
        if copy.name not in needed:
            copy.unlink()


def put_back(versions: list[Version]) -> None:
    """Later files go, since the ids in their names will be given out again."""
    for name in set(stored_names()) - {version.name for version in versions}:
        default_storage.delete(name)
    for version in versions:
        if default_storage.exists(version.name):
            if version_of(version.name) == version:
                continue
            default_storage.delete(version.name)
        with version.copy.open("rb") as copy:
            default_storage.save(version.name, File(copy))
        with suppress(NotImplementedError):  # With its old time, the next backup knows it.
            os.utime(default_storage.path(version.name), (version.modified, version.modified))
