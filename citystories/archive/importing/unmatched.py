"""What matching by name leaves open: files of other kinds, pairs made by hand, and the rest."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from citystories.archive.importing.entries import Entry
from citystories.archive.importing.errors import Problem
from citystories.archive.importing.files import File
from citystories.archive.importing.matching import PictureIndex, stem
from citystories.archive.models import ImportProblem


def completed(
    entries: Iterable[Entry | Problem], index: PictureIndex, pairs: dict[str, str]
) -> Iterator[Entry | Problem]:
    """The same entries with all their files, then a problem for each file that is left over.

    `pairs` gives the identifier for each file name that staff have paired.
    """
    by_hand: dict[str, list[File]] = {}
    for name, identifier in pairs.items():
        same = [file for file in index.by_stem.get(stem(name), []) if file.name == name]
        by_hand.setdefault(identifier, []).extend(same)
    used: set[str] = set()
    left: dict[str, File] = {}
    for entry in entries:
        if isinstance(entry, Problem):
            namesakes = index.by_stem.get(stem(entry.file), []) if entry.row is None else []
            if any(file.name == entry.file for file in namesakes):
                left |= {file.name: file for file in index.distinct(namesakes)}
                continue
        else:
            for row, file in list(entry.pictures):
                for other in index.companions(file):
                    if _spells_out(entry, file):
                        left[other.name] = other
                    else:
                        entry.pictures.append((row, other))
            if paired := by_hand.pop(entry.identifier, None):
                entry.pictures += [(entry.row, file) for file in paired]
                entry.missing.clear()
            used.update(file.name for _row, file in entry.pictures)
        yield entry
    cause = _("no row has this file name or identifier. The file was left out.")
    for name, file in left.items():
        if name not in used:
            yield Problem(name, None, cause, ImportProblem.Lacks.ROW, place=file.place)


def _spells_out(entry: Entry, file: File) -> bool:
    """A row that says `a.jpg` does not mean `a.mp4` as well. One that says `a` does."""
    name = file.name.rpartition("/")[2].casefold()
    rows = [entry.cells, *entry.children]
    return any(name in cell.casefold() for cells in rows for cell in cells.values())
