"""The files in a folder or ZIP. A ZIP is read in place, never unpacked by its own names."""

import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import quote, unquote_to_bytes

from django.utils.translation import gettext as _

from citystories.archive.importing.errors import ImportRefused
from citystories.archive.media.kinds import suffix_of

MAX_ZIP_ENTRIES = 500_000
MAX_FILE_BYTES = 4 << 30
MAX_ZIP_RATIO = 200  # scans shrink to a half, text to a tenth
RATIO_APPLIES_FROM = 64 << 20
MAX_NAME_LENGTH = 500
_CLUTTER = re.compile(r"(^|/)(\.|~\$|__MACOSX/|@eaDir/|(Thumbs\.db|desktop\.ini)$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class File:
    name: str  # relative to the folder or ZIP, with forward slashes
    path: Path
    archive: zipfile.ZipFile | None = None
    entry: zipfile.ZipInfo | None = None

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @property
    def place(self) -> tuple[str, ...]:
        """What `file_at` needs to find it again."""
        path = quote(os.fsencode(self.path))  # A name on disk need not be text.
        return (path, self.entry.filename) if self.entry else (path,)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.archive is None or self.entry is None:
            with self.path.open("rb") as file:
                yield file
            return
        # Decoders seek, which is slow inside a ZIP.
        with tempfile.SpooledTemporaryFile(32 << 20) as copy:
            try:
                with self.archive.open(self.entry) as packed:
                    shutil.copyfileobj(packed, copy)
            except (zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError) as error:
                raise OSError(str(error)) from error
            copy.seek(0)
            yield copy


def path_at(quoted_path: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(quoted_path)))


@contextmanager
def file_at(name: str, quoted_path: str, entry: str = "") -> Iterator[File]:
    path = path_at(quoted_path)
    if not entry:
        yield File(name, path)
        return
    try:
        with zipfile.ZipFile(path) as archive:
            yield File(name, path, archive, archive.getinfo(entry))
    except (zipfile.BadZipFile, KeyError) as error:
        raise OSError(str(error)) from error


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def escapes(name: str) -> bool:
    """Whether a path that someone else wrote leads out of its folder."""
    return bool(re.search(r"^([/\\]|[A-Za-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)|\0", name))


def natural(name: str) -> list[str | int]:
    """A sort key that puts `2.jpg` before `10.jpg`."""
    parts = re.split(r"([0-9]+)", name.rsplit(".", 1)[0].casefold())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)]


def list_files(sources: list[Path], stack: ExitStack) -> list[File]:
    """Everything in `sources` but system clutter, in natural order. ZIPs stay open on `stack`."""
    files: list[File] = []
    for source in sources:
        if source.is_dir():
            files += _in_folder(source)
        elif is_zip(source):
            # Among several, each ZIP is a folder, since each may hold a `001.jpg`.
            files += _in_zip(source, f"{source.stem}/" if len(sources) > 1 else "", stack)
        elif source.is_file():
            files.append(File(_readable(source.name), source))
        else:
            raise ImportRefused(
                _("%(path)s: no such file or folder. Check the path.") % {"path": source}
            )
    kept = (file for file in files if not _CLUTTER.search(file.name))
    return sorted(kept, key=lambda file: (natural(file.name), file.name))


def _in_folder(folder: Path) -> Iterator[File]:
    def refuse(error: OSError) -> None:
        raise ImportRefused(
            _("%(path)s cannot be read (%(why)s). Check its permissions.")
            % {"path": error.filename, "why": error.strerror}
        )

    for parent, _folders, names in os.walk(folder, onerror=refuse):
        for name in names:
            path = Path(parent, name)
            yield File(_readable(path.relative_to(folder).as_posix()), path)


def _in_zip(path: Path, folder: str, stack: ExitStack) -> list[File]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except (zipfile.BadZipFile, OSError, UnicodeError, NotImplementedError):
        cause = _("not a ZIP that can be opened; it may be cut short. Pack or copy it again.")
        raise ImportRefused(f"{path.name}: {cause}") from None
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if cause := _objection(entries, path.stat().st_size):
        raise ImportRefused(f"{path.name}: {cause}")
    return [File(_readable(folder + _entry_name(entry)), path, archive, entry) for entry in entries]


def _objection(entries: list[zipfile.ZipInfo], packed: int) -> str:
    if len(entries) > MAX_ZIP_ENTRIES:
        return _("more than %(limit)d files. Split it up.") % {"limit": MAX_ZIP_ENTRIES}
    for entry in entries:
        about = {"name": entry.filename}
        if escapes(entry.filename):
            return _('"%(name)s" points outside the ZIP. Pack the folder itself again.') % about
        if entry.flag_bits & 0x1:
            return _('"%(name)s" needs a password. Pack the folder again without one.') % about
        if entry.file_size > MAX_FILE_BYTES:
            return _('"%(name)s" unpacks to more than 4 GB. Leave it out.') % about
    sizes = [(entry.file_size, entry.compress_size) for entry in entries]
    sizes.append((sum(entry.file_size for entry in entries), packed))
    if any(size > max(RATIO_APPLIES_FROM, MAX_ZIP_RATIO * small) for size, small in sizes):
        return _(
            "it unpacks to more than %(limit)d times its size, which pictures never do. "
            "If you trust it, unpack it and import the folder."
        ) % {"limit": MAX_ZIP_RATIO}
    return ""


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    with suppress(UnicodeError):  # macOS writes UTF-8 without the flag that says so
        name = name.encode("cp437").decode()
    return name.replace("\\", "/").removeprefix("./")


def _readable(name: str) -> str:
    text = name.encode(errors="surrogateescape").decode(errors="replace")
    return unicodedata.normalize("NFC", text)[-MAX_NAME_LENGTH:]
