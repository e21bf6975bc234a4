"""What staff choose about a collection's links."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.archive.models import Collection, Item
from citystories.archive.words import fold
from citystories.jobs.queue import start_job
from citystories.knowledge.dbpedia.addresses import article_of, chapter_of, read_address, title_of
from citystories.knowledge.dbpedia.candidates import cached_candidates
from citystories.knowledge.models import Correction, Entity, Linking, Mention, Reading

CORRECTED_AT_ONCE = 1000  # mentions; the job sees to the rest


def relink(collection: Collection) -> None:
    Linking.objects.get_or_create(collection=collection)
    Linking.objects.filter(collection=collection).update(version=F("version") + 1)
    start_job("knowledge.link", collection_id=collection.pk)


def reread(item: Item) -> None:
    """Link one item again: a link of it has been refuted, or is no longer."""
    Reading.objects.filter(item=item).update(digest="")
    start_job("knowledge.link", collection_id=item.collection_id)


def set_linking(*, collection: Collection, by: User | None, **choices: bool | str) -> Linking:
    """Change `look_up`, `linker` or `thumbnails`. With no change, linking just runs now."""
    with transaction.atomic():
        linking = Linking.objects.get_or_create(collection=collection)[0]
        changed = {name: new for name, new in choices.items() if new != getattr(linking, name)}
        if changed:
            Linking.objects.filter(collection=collection).update(**changed)
            record(by, "set linking", collection, **changed)
        if changed.keys() - {"thumbnails"}:
            relink(collection)
        start_job("knowledge.link", collection_id=collection.pk)
    return Linking.of(collection.pk)


def correct_name(*, collection: Collection, text: str, uri: str, by: User) -> Correction:
    """Say what a name means in every item of the collection. With no `uri`, it is not linked."""
    if not (name := fold(text)):
        raise ValidationError({"text": _("Give the name as the catalogue writes it.")})
    with transaction.atomic():
        entity = _entity_at(uri, collection) if uri else None
        correction = Correction.objects.update_or_create(
            collection=collection, name=name, defaults={"text": text, "entity": entity, "by": by}
        )[0]
        mentions = Mention.objects.filter(item__collection=collection, name=name)
        first = Mention.objects.filter(pk__in=mentions.values("pk")[:CORRECTED_AT_ONCE])
        if entity:
            first.update(entity=entity, confidence=1)
        else:
            first.delete()
        record(by, "corrected link", collection, name=text, uri=entity.uri if entity else "")
        relink(collection)
    return correction


def undo_correction(*, correction: Correction, by: User) -> None:
    with transaction.atomic():
        record(by, "undid link correction", correction.collection, name=correction.text)
        correction.delete()
        relink(correction.collection)


def meanings_of(text: str, collection: Collection) -> list[Entity]:
    """What to offer an archivist who corrects this name."""
    name = fold(text)
    mentions = Mention.objects.filter(item__collection=collection, name=name)
    linked = Entity.objects.filter(pk__in=mentions.values("entity"))
    own = [e for e in collection.own_names.all() if any(name in fold(n) for n in e.names)]
    others = [candidate.entity for candidate in cached_candidates([text]).get(text, [])]
    others.sort(key=lambda entity: -entity.prominence)
    return list(dict.fromkeys([*linked, *own[:10], *others[:10]]))


def _entity_at(address: str, collection: Collection) -> Entity:
    uri = read_address(address)
    usable = Entity.objects.filter(Q(collection=None) | Q(collection=collection))
    if entity := usable.filter(uri=uri or address).first():
        return entity
    if not uri or len(uri) > 600:
        advice = _("Give the address of an English, French or German Wikipedia or DBpedia page.")
        raise ValidationError({"uri": advice})
    language = chapter_of(uri)
    if twin := usable.filter(**{f"wikipedia__{language}": article_of(uri)}).first():
        return twin
    # The job fetches the rest, if the collection looks names up.
    return Entity.objects.create(
        uri=uri, labels={language: title_of(uri)}, wikipedia={language: article_of(uri)}
    )
