"""Which picture belongs to which row: by the file name that it gives, or by its identifier."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable

from citystories.archive.importing.files import File
from citystories.archive.media.kinds import KINDS, kind_of
from citystories.archive.values import is_blank
from citystories.archive.words import words

# Only these: the end of `1987.12.3` or `Inv.a` is part of the name.
_EXTENSION = re.compile(
    rf"\.({'|'.join(suffix[1:] for suffix in KINDS)}|psd|dng|nef|cr2|raw)$", re.IGNORECASE
)
_PREFERENCE = {suffix: rank for rank, suffix in enumerate(KINDS)}
_ABOUT_THE_FOLDER = re.compile(r"(^|/)(read_?me|lisez_?moi|liesmich|licen[cs]e)[^/]*\.txt$", re.I)
_SIDE = re.compile(r"[0-9]{1,3}|[a-z]|front|back|recto|verso|vorne|hinten|vs|rs")
_SIDE_ORDER = {"back": 1, "verso": 1, "hinten": 1, "rs": 1}


def looks_like_picture(text: str) -> bool:
    return bool(_EXTENSION.search(text))


def base_name(name: str) -> str:
    """`scans\\IMG_1.TIF` is `IMG_1`."""
    return _EXTENSION.sub("", name.replace("\\", "/").rpartition("/")[2])


def stem(name: str) -> str:
    return base_name(unicodedata.normalize("NFC", name)).casefold()


def file_names(cell: str) -> list[str]:
    """The names in a cell. A comma or semicolon can be part of one, as in `A1234,1.jpg`."""
    if is_blank(cell):
        return []
    if looks_like_picture(cell.rstrip(" ;|,")):
        parts = re.split(r"(?<=\.[^\W\d]\w{2})\s*[;|,\n]|(?<=\.[^\W\d]{4})\s*[;|,\n]|\|", cell)
    else:
        parts = re.split(r"[;|\n]", cell)
    return [part.strip() for part in parts if part.strip()]


def path_parts(name: str) -> list[str]:
    """A path from the file upwards, without case and extension."""
    folders = name.replace("\\", "/").casefold().split("/")[:-1]
    return [stem(name), *reversed(folders)]


class PictureIndex:
    def __init__(self, files: Iterable[File]) -> None:
        self.by_stem: dict[str, list[File]] = defaultdict(list)
        for file in files:
            if file.suffix in KINDS and not _ABOUT_THE_FOLDER.search(file.name):
                self.by_stem[stem(file.name)].append(file)

    def __bool__(self) -> bool:
        return bool(self.by_stem)

    def companions(self, file: File) -> list[File]:
        """What lies beside it under the same name, as `a.txt` or `a.mp3` beside `a.jpg`."""
        namesakes = self.by_stem[stem(file.name)]
        if len(namesakes) < 2:
            return []
        folder, kind = _folder(file), kind_of(file.name)
        return self.distinct(
            [f for f in namesakes if _folder(f) == folder and kind_of(f.name) != kind]
        )

    @staticmethod
    def distinct(namesakes: list[File]) -> list[File]:
        """One of each kind from each folder."""
        chosen: dict[tuple[str, str], File] = {}
        for file in sorted(namesakes, key=lambda file: _PREFERENCE[file.suffix]):
            chosen.setdefault((_folder(file), kind_of(file.name)), file)
        return list(chosen.values())

    def named(self, name: str) -> list[File]:
        """The file that `name` means; several if nothing tells their folders apart."""
        wanted = path_parts(name)
        candidates = self.by_stem.get(wanted[0], [])
        if len(candidates) < 2:
            return candidates

        def closeness(file: File) -> tuple[int, int]:
            parts = path_parts(file.name)
            pairs = zip(parts, wanted, strict=False)
            shared = next((n for n, (a, b) in enumerate(pairs) if a != b), None)
            # Derived copies, such as `thumbs/`, lie deeper than their originals.
            return min(len(parts), len(wanted)) if shared is None else shared, -len(parts)

        best = max(map(closeness, candidates))
        return one_per_folder([file for file in candidates if closeness(file) == best], name)

    def by_identifier(
        self, identifiers: Iterable[str], named: Collection[str]
    ) -> dict[str, list[str]]:
        """The stems that are called after each identifier, leaving out those `named` by a row.

        `A1234,1` owns `a1234_001`, and `B7` owns `B7_front` and `B7_back`. A stem that fits
        two identifiers equally well, as `012` fits `12` and `0012`, goes to neither.
        """
        exact: dict[str, list[str]] = defaultdict(list)
        loose: dict[str, list[str]] = defaultdict(list)
        for identifier in identifiers:
            exact[_EXTENSION.sub("", identifier).casefold()].append(identifier)
            loose[" ".join(_tokens(identifier))].append(identifier)
        owned: dict[str, list[str]] = defaultdict(list)
        for key in self.by_stem:
            tokens = _tokens(key)
            if key in named or not tokens:
                continue
            owners = exact.get(key) or loose.get(" ".join(tokens))
            if not owners and len(tokens) > 1 and _is_side(key, tokens[-1]):
                owners = loose.get(" ".join(tokens[:-1]))
            if owners and len(owners) == 1:
                owned[owners[0]].append(key)
        for keys in owned.values():
            keys.sort(key=lambda key: _SIDE_ORDER.get(_tokens(key)[-1], 0))
        return owned


def one_per_folder(files: list[File], name: str = "") -> list[File]:
    """`a.tif` beside `a.jpg` is one picture: take the one asked for, else the quicker JPEG."""
    chosen: dict[str, File] = {}
    for file in sorted(
        files, key=lambda f: (not name.lower().endswith(f.suffix), _PREFERENCE[f.suffix])
    ):
        chosen.setdefault(_folder(file), file)
    return list(chosen.values())


def _folder(file: File) -> str:
    return file.name.rpartition("/")[0]


def _tokens(text: str) -> list[str]:
    runs = re.findall(r"[0-9]+|[^0-9 ]+", " ".join(words(text)))
    return [run.lstrip("0") or "0" for run in runs]


def _is_side(key: str, token: str) -> bool:
    """`B7_2` and `B7b` are views of `B7`; `IMG2` is not one of `IMG`."""
    return bool(_SIDE.fullmatch(token)) and not re.search(r"[^\W\d_][0-9]+$", key)
