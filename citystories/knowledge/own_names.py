"""An archive's own list of people, buildings and streets."""

import re
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.archive.models import Collection
from citystories.archive.values.positions import read_pair, read_position
from citystories.archive.values.text import is_blank
from citystories.archive.words import fold
from citystories.knowledge.choices import relink
from citystories.knowledge.models import MAX_NAME, Entity
from citystories.knowledge.passages import digest
from citystories.tables import TableError, read_table

MAX_NAMES, MAX_BYTES, ROWS_A_WRITE = 20_000, 20 * 2**20, 200
COLUMNS = {
    "name": ("name", "nom", "label", "title", "bezeichnung"),
    "id": ("id", "identifier", "identifiant"),
    "type": ("type", "kind", "typ", "art"),
    "others": ("former names", "former name", "other names", "anciens noms", "frühere namen"),
    "description": ("description", "note", "beschreibung"),
    "latitude": ("latitude", "lat", "breite"),
    "longitude": ("longitude", "lon", "lng", "long", "länge"),
    "position": ("coordinates", "position", "coordonnées", "koordinaten"),
}
KINDS = {
    Entity.Kind.PERSON: "person people family personne famille familie",
    Entity.Kind.PLACE: "place building street square bridge church village town lieu batiment rue"
    " pont eglise ort gebaude strasse platz brucke kirche",
    Entity.Kind.ORGANISATION: "organisation organization company club societe firma verein",
    Entity.Kind.EVENT: "event festival evenement fete ereignis fest",
}
LISTED = ["kind", "labels", "descriptions", "other_names", "types", "latitude", "longitude"]


def upload_names(*, collection: Collection, file: File, by: User) -> int:
    if file.size > MAX_BYTES:
        raise ValidationError(_("The file is larger than 20 MB. Split it."))
    with NamedTemporaryFile() as copy:
        copy.writelines(file.chunks())
        copy.flush()
        return import_names(
            collection=collection, path=Path(copy.name), name=file.name or "", by=by
        )


def import_names(*, collection: Collection, path: Path, name: str = "", by: User | None) -> int:
    """Add the table's entries, or update those that the list has. One bad row refuses them all."""
    try:
        entities = _read(path, name, collection)
    except TableError as error:
        raise ValidationError(str(error)) from error
    for start in range(0, len(entities), ROWS_A_WRITE):
        Entity.objects.bulk_create(
            entities[start : start + ROWS_A_WRITE],
            update_conflicts=True,
            unique_fields=["uri"],
            update_fields=LISTED,
        )
    with transaction.atomic():
        record(by, "imported names", collection, count=len(entities))
        relink(collection)
    return len(entities)


def remove_own_name(*, entity: Entity, collection: Collection, by: User) -> None:
    with transaction.atomic():
        record(by, "removed name", collection, name=entity.label)
        entity.delete()
        relink(collection)


def _read(path: Path, name: str, collection: Collection) -> list[Entity]:
    table = read_table(path, name=name, expect=[n for names in COLUMNS.values() for n in names])
    table.index(*COLUMNS["name"])
    places = {column: table.find(*names) for column, names in COLUMNS.items()}
    entities: dict[str, Entity] = {}
    for number, cells in table.rows:
        row = {column: "" if at is None else cells[at] for column, at in places.items()}
        try:
            entity = _entity(row, collection)
        except ValueError as error:
            raise TableError(table.name, str(error), number) from error
        twin = entities.setdefault(entity.uri, entity)
        if any(getattr(twin, field) != getattr(entity, field) for field in LISTED):
            advice = _('"%(name)s" is there twice. Merge the rows, or give each its own "id".')
            raise TableError(table.name, advice % row, number)
        if len(entities) > MAX_NAMES:
            raise TableError(table.name, _("it has more than 20,000 names. Split it."))
    if not entities:
        raise TableError(table.name, _("there are no names below the column names."))
    return list(entities.values())


def _entity(row: dict[str, str], collection: Collection) -> Entity:
    label = " ".join(row["name"].split())
    others = [other.strip() for other in re.split("[;|\n]", row["others"]) if not is_blank(other)]
    if not fold(label) or max(map(len, [label, *others])) > MAX_NAME:
        raise ValueError(_("each row needs a name, of up to 200 letters."))
    position = read_position(row["latitude"], row["longitude"]) or read_pair(row["position"])
    if not position and not all(is_blank(row[c]) for c in ("latitude", "longitude", "position")):
        raise ValueError(_("the coordinates cannot be read. Write them as 46.2044 and 6.1432."))
    named = (kind for kind, names in KINDS.items() if fold(row["type"]) in names.split())
    kind = next(named, Entity.Kind.PLACE if position else Entity.Kind.OTHER)
    latitude, longitude = position or (None, None)
    return Entity(
        uri=f"urn:citystories:name:{digest(collection.pk, row['id'] or fold(label), size=24)}",
        collection=collection,
        kind=kind,
        labels={"en": label},
        descriptions={"en": row["description"]} if row["description"] else {},
        other_names=others,
        types=[row["type"]] if row["type"] else [],
        latitude=latitude,
        longitude=longitude,
    )
