"""Categories from a SKOS file or a table, as settings for `configure`."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.core.exceptions import ValidationError
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from citystories.archive.readers.records import Unreadable
from citystories.tables import TableError
from crowd.games.categories.files import skos, table
from crowd.games.categories.files.concepts import Concept, Vocabulary
from crowd.games.categories.settings import MAX_DESCRIPTION, MAX_NAME

MAX_BYTES = 2_000_000


def read_vocabulary(file: IO[bytes], *, name: str, language: str = "") -> dict[str, Any]:
    """`categories`, and from a table's further columns `attributes`."""
    content = file.read(MAX_BYTES + 1)
    try:
        if len(content) > MAX_BYTES:
            raise Unreadable(_("it is over 2 MB. Export only the branch that you need."))
        if syntax := skos.syntax_of(content, name):
            found = skos.read(content, syntax, wanted=language, usual=get_language() or "")
        else:
            with TemporaryDirectory() as folder:
                path = Path(folder, "categories")
                path.write_bytes(content)
                found = table.read(path, name, language)
    except Unreadable as error:
        raise ValidationError(f"{name}: {error}") from None
    except TableError as error:
        raise ValidationError(str(error)) from None
    return as_settings(found)


def as_settings(found: Vocabulary) -> dict[str, Any]:
    names = distinct_names(found.concepts)
    categories = [
        {
            "name": names[identifier],
            "description": concept.description[:MAX_DESCRIPTION] or None,
            "parents": [names[parent] for parent in concept.parents],
        }
        for identifier, concept in found.concepts.items()
    ]
    attributes = [
        {
            "question": question,
            "yes": [names[identifier] for identifier, holds in cells.items() if holds],
            "no": [names[identifier] for identifier, holds in cells.items() if not holds],
        }
        for question, cells in found.attributes.items()
    ]
    return {"categories": categories, "attributes": attributes}


def distinct_names(concepts: dict[str, Concept]) -> dict[str, str]:
    """Two concepts of one name are told apart by a parent, or else by a number."""
    plain = {key: " ".join(one.name.replace(";", ",").split()) for key, one in concepts.items()}
    uses = Counter(name[:MAX_NAME].casefold() for name in plain.values())
    names, taken = {}, Counter[str]()
    for key, name in plain.items():
        if uses[name[:MAX_NAME].casefold()] > 1 and concepts[key].parents:
            name = f"{name[:45]} ({plain[concepts[key].parents[0]][:28]})"
        folded = name[:MAX_NAME].casefold()
        taken[folded] += 1
        names[key] = name[:MAX_NAME] if taken[folded] == 1 else f"{name[:76]} {taken[folded]}"
    return names
