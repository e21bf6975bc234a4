"""A small public catalogue in three languages, with a linked name and some volunteers' values."""

from citystories.archive.importing.runs import import_now
from citystories.archive.models import Item, Statement
from citystories.knowledge.models import Entity, Mention, Reading

CATALOGUE = """id,title,description,subjects,date,latitude,longitude,rights,shelf
horses,Horses at the market,A cart stands on the market square,Markets; Horses,1912,46.20,6.14,CC BY 4.0,
horse,Market day,One horse waits in the square at the market,Markets; Horses,ca. 1925,46.21,6.15,,
again,Market day,Women at the corner with the fountain,Markets; Fountains,1927,46.21,6.15,,Old blue box
geneve,Rade de Genève,Les chevaux et les bateaux du lac,Boats; Horses,1930-1939,46.52,6.63,Public domain,
haus,Alte Häuser,Die Häuser und die Lutherkirche am Markt,Churches,before 1890,47.37,8.54,Ask us,
fiji,Corn harvest,,,1975,-17.7,179.9,,AB-12/3
blank,東京の写真,,,,,,,
"""  # noqa: E501


def say(identifier, field, value, **more):
    said = {"source": "crowd", "status": "accepted", **more}
    item = Item.objects.get(identifier=identifier)
    return Statement.objects.create(item=item, field=field, value=value, **said)


def link(identifier, text, **labels):
    item = Item.objects.get(identifier=identifier)
    entity = Entity.objects.create(uri=f"test:{text}", kind="place", labels=labels)
    where = {"field": "title", "start": 0, "end": len(text), "confidence": 1}
    Mention.objects.create(item=item, entity=entity, text=text, name=text.lower(), **where)
    Reading.objects.create(item=item, words=f" {' '.join(labels.values()).lower()} ")
    return entity


def stock(folder):
    (folder / "town.csv").write_text(CATALOGUE, encoding="utf-8")
    collection = import_now(folder, slug="town", visibility="public").collection
    link("geneve", "Genève", en="Geneva", fr="Genève", de="Genf")
    say("horses", "category", "Event")
    say("horse", "category", "Event", source="archivist")
    say("blank", "tag", "lanterns")
    say("blank", "year", {"from": 1910, "to": 1915})
    say("blank", "place", {"latitude": 35.68, "longitude": 139.69})
    return collection
