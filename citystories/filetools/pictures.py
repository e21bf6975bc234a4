"""The pictures and films that a table names, as the image model sees them."""

from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image
from rich.console import Console
from rich.progress import track

from citystories.archive.importing.files import list_files
from citystories.archive.importing.matching import PictureIndex
from citystories.archive.media.kinds import kind_of
from citystories.archive.media.pictures import PictureError, read_picture
from citystories.archive.models import Item
from citystories.filetools.answers import Note
from citystories.filetools.labelled import Labelled
from citystories.tables import TableError
from mlcore.model.examples import Floats
from mlcore.model.sights import describe, embed_sights

BATCH = 16
SIDE = 672
MOST_NOTES = 10


class TablePictures:
    def __init__(self, table: Labelled, folder: Path, note: Note) -> None:
        self.table, self.folder, self.note = table, folder, note
        self.unread: set[int] = set()
        if not folder.is_dir():
            raise TableError(str(folder), "there is no such folder. Check --media.")

    def require_any(self) -> None:
        if any(self.table.images) and not any(map(self.views, range(len(self.table.images)))):
            raise TableError(
                self.table.name,
                f"none of its images can be read under {self.folder}. Name their folder with "
                "--media, or go by the text alone with --encoder off and no MobileNet.",
            )

    def look(self, encoder_name: str) -> tuple[Floats | None, Floats | None, list[str]]:
        """The pictures' vectors, the categories' vectors, and what is seen in each picture."""
        table = self.table
        rows = [row for row, name in enumerate(table.images) if name]
        if not rows or encoder_name == "off":
            return None, None, []
        self.require_any()
        from mlcore.model.encoder import Encoder  # Torch takes seconds to import.
        from mlcore.model.zero_shot import embed_categories

        encoder = Encoder(encoder_name)
        vectors = np.full((len(table.ids), encoder.dimensions), np.nan, np.float32)
        console = Console(stderr=True)
        starts = range(0, len(rows), BATCH)
        for start in track(starts, "Looking", console=console, disable=not console.is_terminal):
            batch = {
                row: views for row in rows[start : start + BATCH] if (views := self.views(row))
            }
            vectors[list(batch)] = encoder.items(list(batch.values()))
        if len(self.unread) > MOST_NOTES:
            self.note(f"In all, {len(self.unread)} images could not be read.")
        categories = embed_categories(encoder, [(name, "") for name in table.categories])
        # Sights tell nothing until there are labels to learn their meaning from.
        seen = describe(vectors, embed_sights(encoder)) if table.is_filled.any() else []
        return vectors, categories, seen

    def views(self, row: int) -> list[Image.Image]:
        """A row whose file cannot be read is named once, and goes by its text."""
        if not (name := self.table.images[row]) or row in self.unread:
            return []
        try:
            return read_views(self.find(name))
        except (OSError, PictureError) as error:
            self.unread.add(row)
            if len(self.unread) <= MOST_NOTES:
                why = (
                    f"cannot be opened ({error.strerror})." if isinstance(error, OSError) else error
                )
                self.note(f'{self.table.name}, row {self.table.numbers[row]}: "{name}" {why}')
            return []

    def find(self, name: str) -> Path:
        """As it is written, or else as an import would: blind to case, ending and folder."""
        path = self.folder / name.replace("\\", "/")
        namesakes = [] if path.exists() else self.index.named(name)
        return namesakes[0].path if len(namesakes) == 1 else path

    @cached_property
    def index(self) -> PictureIndex:
        with ExitStack() as stack:
            return PictureIndex(list_files([self.folder], stack))


def read_views(path: Path) -> list[Image.Image]:
    with path.open("rb") as file:
        if kind_of(path.name) == Item.Kind.VIDEO:
            from citystories.archive.media.frames import read_frames  # FFmpeg is heavy.

            return read_frames(file)
        return [read_picture(file, SIDE)[0]]
