"""What every reader gives, and the table that it becomes."""

import marshal
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator

from django.utils.translation import gettext as _

from citystories.archive.fields import FIELDS, field_called
from citystories.tables import Row, Table, TableError

Record = dict[str, str]  # column to text
MAX_COLUMNS = 2000
_SEPARATORS = {"description": "\n\n", "media_url": " "}
_SINGLE = ("identifier", "title", "date")
_FROM_LABELS = {"description", "date", "place", "creator", "subjects", "language", "rights"}
_FROM_LABELS |= {"title", "coordinates", "internal", "sensitive", "embargo"}


class Unreadable(ValueError):
    """The file cannot be used. The message is the cause and the way out, without its name."""


def record_of(**columns: str | Iterable[str]) -> Record:
    """Join repeated values. Of identifiers, titles and dates, the first is the item's own."""
    record = {}
    for column, given in columns.items():
        values = list(dict.fromkeys(filter(None, [given] if isinstance(given, str) else given)))
        if column in _SINGLE and len(values) > 1:
            record[column], record[f"other_{column}s"] = values[0], "; ".join(values[1:])
        elif values:
            record[column] = _SEPARATORS.get(column, "; ").join(values)
    return record


def with_labelled(record: Record, pairs: Iterable[tuple[str, str]]) -> Record:
    """Add values that their catalogue named itself, without displacing the format's own."""
    for label, text in pairs:
        field = field_called(label)
        field = "coordinates" if field == "position" else field
        if field in _FROM_LABELS and field not in record:
            column = field
        else:
            column = f"other {label}" if field or label in FIELDS else label or "note"
        if text and text != record.get(field):
            record[column] = f"{record[column]}; {text}" if column in record else text
    return record


def as_table(
    name: str,
    records: Iterable[tuple[int, Record | TableError]],
    on_bad_row: Callable[[TableError], None] | None,
) -> Table:
    """Columns are known only at the end, so records wait in a file. It is quick to reread."""
    spool = tempfile.TemporaryFile()  # noqa: SIM115 - goes with the table
    columns: dict[str, None] = {}
    sizes: list[int] = []
    for number, record in records:
        if isinstance(record, TableError):
            sizes.append(spool.write(marshal.dumps((number, record.cause))))
            continue
        record = {_storable(c).strip() or "value": _storable(text) for c, text in record.items()}
        if not any(record.values()):
            continue
        columns.update(dict.fromkeys(record))
        if len(columns) > MAX_COLUMNS:
            raise Unreadable(
                _("its records have more than %(n)d different fields. Export fewer of them.")
                % {"n": MAX_COLUMNS}
            )
        sizes.append(spool.write(marshal.dumps((number, record))))
    if not sizes:
        raise Unreadable(_("it holds no records. Check that it is the right file."))

    def read_rows() -> Iterator[Row]:
        offset = 0
        for size in sizes:
            spool.seek(offset)  # another reading may be under way
            number, record = marshal.loads(spool.read(size))
            offset += size
            if isinstance(record, dict):
                yield Row(number, [record.get(column, "") for column in columns])
            elif on_bad_row:
                on_bad_row(TableError(name, record, number))
            else:
                raise TableError(name, record, number)

    weakref.finalize(read_rows, spool.close)
    return Table(name, list(columns), read_rows)


def _storable(text: str) -> str:
    """JSON can spell NUL and half a surrogate pair, which databases refuse."""
    text = text.replace("\0", "")
    return text if text.isascii() else text.encode(errors="replace").decode()
