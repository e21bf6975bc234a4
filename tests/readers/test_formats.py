"""Each format, from a small made-up file through the real import."""

import json
import zipfile

import pytest
import xlsxwriter
from django.core.exceptions import ValidationError

from citystories.archive.importing.runs import import_now
from citystories.archive.models import Item
from citystories.archive.readers import read_catalogue
from citystories.tables import TableError

DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:t="http://purl.org/dc/terms/"'
BY = "https://creativecommons.org/licenses/by/4.0/"
SCAN = "https://pictures.example/1.jpg"
IIIF = "http://iiif.io/api/presentation/%d/context.json"


def literal(text, **more):
    return [{"property_id": 1, "@value": text, **more}]


WEIR = {
    "dublin core": f"""\n<?xml version="1.0"?><wrap><entry {DC}><dc:identifier>w1</dc:identifier>
        <dc:identifier>{SCAN}</dc:identifier><dc:title>Weir</dc:title><dc:rights>{BY}</dc:rights>
        <dc:date>2019-04-02T10:11:12Z</dc:date><dc:date>ca. 1915</dc:date></entry></wrap>""",
    "mods": f"""<modsCollection xmlns="http://www.loc.gov/mods/v3"><mods><relatedItem type="host">
        <titleInfo><title>Album</title></titleInfo><identifier>a</identifier></relatedItem>
        <titleInfo><title>Weir</title></titleInfo><identifier>w1</identifier><originInfo>
        <dateCaptured>2019</dateCaptured><dateCreated qualifier="approximate">1915</dateCreated>
        </originInfo><accessCondition href="{BY}"/>
        <location><url access="raw object">{SCAN}</url></location></mods></modsCollection>""",
    "lido": f"""<lido><lidoRecID>w1</lidoRecID><titleWrap><titleSet><appellationValue>Weir
        </appellationValue></titleSet></titleWrap><eventSet><event><eventType><term>Acquisition
        </term></eventType><eventDate><displayDate>1990</displayDate></eventDate></event></eventSet>
        <eventSet><event><eventType><term>Herstellung</term></eventType><eventActor><earliestDate>
        1870</earliestDate></eventActor><eventDate><displayDate>um 1915</displayDate></eventDate>
        </event></eventSet><recordRights><rightsType><term>CC0</term></rightsType></recordRights>
        <resourceSet><resourceRepresentation type="thumb"><linkResource>https://t.example/
        </linkResource></resourceRepresentation><resourceRepresentation><linkResource>{SCAN}
        </linkResource></resourceRepresentation><rightsResource><rightsType><conceptID>{BY}
        </conceptID></rightsType></rightsResource></resourceSet></lido>""",
    "edm": f"""<RDF {DC}><ProvidedCHO about="w1"/><TimeSpan about="#t"><prefLabel>1915?</prefLabel>
        </TimeSpan><Proxy><proxyFor resource="w1"/><dc:title>Weir</dc:title>
        <t:created resource="#t"/></Proxy><Aggregation><aggregatedCHO resource="w1"/>
        <isShownBy resource="{SCAN}"/><rights resource="{BY}"/></Aggregation></RDF>""",
    "marc": f"""<collection><record><controlfield tag="001">w1</controlfield>
        <datafield tag="245"><subfield code="a">Weir /</subfield></datafield>
        <datafield tag="260"><subfield code="c">[ca. 1915].</subfield></datafield>
        <datafield tag="540"><subfield code="u">{BY}</subfield></datafield>
        <datafield tag="561" ind1="0"><subfield code="a">secret</subfield></datafield>
        <datafield tag="856"><subfield code="u">{SCAN}</subfield></datafield>
        </record></collection>""",
    "ead": f"""<!DOCTYPE ead SYSTEM "ead.dtd"><ead><archdesc><userestrict><p>{BY}</p></userestrict>
        <dsc><c01 id="w1"><did><unittitle>Weir</unittitle><unitdate>vers 1915</unitdate>
        <dao href="{SCAN}"/></did><scopecontent audience="internal"><p>secret</p></scopecontent>
        </c01></dsc></archdesc></ead>""",
    "other xml": f"""<export><about><made>2020</made></about><photos><photo id="w1"><Titre>Weir
        </Titre><field name="Datation">vers 1915</field><licence>{BY}</licence>
        <image_url>{SCAN}</image_url></photo></photos></export>""",
    "iiif 2": {
        **{"@context": IIIF % 2, "@id": "w1", "@type": "sc:Manifest", "license": BY},
        "label": [{"@value": "Wehr", "@language": "de"}, {"@value": "Weir", "@language": "en"}],
        "metadata": [{"label": "Date", "value": "<i>ca. 1915</i>"}],
        "sequences": [{"canvases": [{"images": [{"resource": {"@id": SCAN}}]}]}],
    },
    "iiif 3": {
        **{"@context": IIIF % 3, "id": "w1", "type": "Manifest", "rights": BY},
        "label": {"none": ["Weir"]},
        "metadata": [{"label": {"de": ["Jahr"]}, "value": {"none": ["um 1915"]}}],
        "items": [{"items": [{"items": [{"body": {"id": SCAN}}]}]}],
    },
    "omeka": [
        {
            **{"@type": "o:Media", "o:id": "w1", "o:original_url": SCAN},
            **{"dcterms:title": literal("Weir"), "dcterms:date": literal("c. 1915")},
            "dcterms:rights": [{"property_id": 2, "@id": BY}],
            "dcterms:description": literal("secret", is_public=False),
        }
    ],
    "other json": {
        "total": 1,
        "hits": [
            {"id": "w1", "fields": {"title": "Weir", "date": "1915?", "rights": BY, "url": [SCAN]}}
        ],
    },
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="export", encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return save


def items(path, *fields):
    collection = import_now(path, slug="town").collection
    return list(collection.items.order_by("pk").values_list(*fields))


@pytest.mark.parametrize("name", WEIR)
def test_every_format_gives_the_same_item(db, saved, name):
    run = import_now(saved(WEIR[name]), slug="town")
    item = Item.objects.get()
    assert (item.identifier, item.title, item.rights_uri) == ("w1", "Weir", BY)
    assert (item.year_from, item.year_to, item.date_is_approximate) == (1915, 1915, True)
    assert run.unfetched == 1 and SCAN in item.record.values()
    assert "secret" not in str(item.record)


def test_what_lies_in_an_internal_series_is_hidden(db, saved):
    aid = """<ead><eadid>F</eadid><archdesc><dsc><c audience="internal"><did><unittitle>Staff
        </unittitle></did><c><did><unittitle>Pay</unittitle></did></c></c><c><did><unitid>2</unitid>
        </did></c></dsc></archdesc></ead>"""
    assert items(saved(aid), "identifier", "status", "record__part_of") == [
        ("F.1", "hidden", ""),
        ("F.1.1", "hidden", "Staff"),
        ("2", "shown", ""),
    ]


def test_a_private_omeka_item_is_hidden(db, saved):
    rows = [{"@type": "o:Item", "o:id": n, "o:is_public": n == 1} for n in (1, 2)]
    assert items(saved(rows), "status") == [("shown",), ("hidden",)]


def test_an_image_service_is_preferred_and_a_collection_lists_its_manifests(saved):
    body = {"id": SCAN, "service": [{"id": "https://i.example/1", "type": "ImageService3"}]}
    member = {"id": "m", "type": "Manifest", "items": [{"items": [{"items": [{"body": body}]}]}]}
    members = [member, {"id": "n", "type": "Manifest"}]
    table = read_catalogue(saved({"@context": IIIF % 3, "type": "Collection", "items": members}))
    assert [row.cells for row in table.rows] == [["m", "https://i.example/1/info.json"], ["n", ""]]


@pytest.mark.parametrize(
    "content",
    [
        '<a><box n="1"><p><id>01</id><x><y>é</y></x></p><p><id>2</id></p></box></a>',
        '<a><box n="1"><p><id>01</id><x><y>é</y></x></p></box><box n="2"><p><id>2</id></p>'
        "<p/></box></a>",
        '{"id": "01", "x": {"y": "é"}}\n\n{"id": 2}\n',
        {"page": {"number": 1}, "data": {"rows": [{"id": "01", "x": [{"y": "é"}]}, {"id": 2}]}},
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_other_file_becomes_columns(saved, content, encoding):
    table = read_catalogue(saved(content, encoding=encoding))
    assert table.columns == ["id", "x.y"]
    assert [row.cells for row in table.rows] == [["01", "é"], ["2", ""]]


def test_geojson_gives_positions(db, saved):
    point = {"type": "Point", "coordinates": [6.15, 46.2]}
    feature = {"type": "Feature", "id": 7, "geometry": point, "properties": {"name": "Weir"}}
    path = saved({"type": "FeatureCollection", "features": [feature]})
    assert items(path, "identifier", "title", "latitude", "longitude") == [
        ("7", "Weir", 46.2, 6.15)
    ]


def test_a_bad_line_is_reported_and_the_rest_goes_in(db, saved):
    lines = '{"id": "a", "title": "x\\u0000\\ud800"}\n{"id": \n{"id": "c"}\n'
    run = import_now(saved(lines, "a.jsonl"), slug="town")
    assert run.created == 2
    assert "a.jsonl, row 2: not valid JSON" in run.problems.get().message


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "entities",
    ['<!ENTITY e9 SYSTEM "%s">', f'<!ENTITY e0 "%s">{LAUGHS}', '<!ENTITY %% e9 SYSTEM "%s">'],
)
def test_xml_entities_are_refused(db, saved, entities, encoding):
    private = saved("secret", "private.txt").as_uri()
    document = f"<!DOCTYPE a [{entities % private}]><a><b><id>1</id><title>&e9;</title></b></a>"
    with pytest.raises(ValidationError, match="declares an XML entity"):
        import_now(saved(document, "a.xml", encoding), slug="town")


def test_a_named_dtd_is_never_opened(saved):
    dtd = saved('<!ENTITY e "secret">', "a.dtd").as_uri()
    table = read_catalogue(saved(f'<!DOCTYPE a SYSTEM "{dtd}"><a><id>1</id><title>&e;</title></a>'))
    assert [row.cells for row in table.rows] == [["1", "&e;"]]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", "<a><b><id>1</id></b><b>", "not well-formed"),
        ("a.xml", "<a>" * 5000, "not well-formed"),
        ("a.xml", "<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        ("a.xml", '<OAI-PMH><error code="badVerb">No</error></OAI-PMH>', "badVerb: No"),
        ("a.xml", "<a/>", "no records"),
        ("a.json", '[{"id": 1}, {"id":', "not valid JSON"),
        ("a.json", "[" * 2000, "100 levels deep"),
        ("a.json", "[1, 2]", "bare values"),
        ("a.json", "[]", "no records"),
        ("a.json", [{f"k{n}": n} for n in range(2001)], "more than 2000"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_used_says_why(saved, name, content, cause):
    with pytest.raises(TableError, match=f"^{name}: .*{cause}"):
        read_catalogue(saved(content, name))


def test_an_open_document_spreadsheet_is_read(db, tmp_path):
    def row(*cells):
        cell = '<table:table-cell office:value-type="string"><text:p>%s</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(cell % text for text in cells)}</table:table-row>"

    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        rows = row("Cote", "Titre") + row("007", "Été")
        sheet = f'<table:table table:name="A">{rows}</table:table>'
        book.writestr("content.xml", f"<office:document-content>{sheet}</office:document-content>")
    assert items(tmp_path / "a.ods", "identifier", "title") == [("007", "Été")]


def test_a_workbook_may_have_one_sheet_for_each_record(db, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name in "abc":
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["Signatur", "Titel", "MAKER", "  Name"])
            sheet.write_column(0, 1, [name, name * 2, "", "Vogel"])
    found = items(tmp_path / "a.xlsx", "identifier", "title")
    assert found == [(name, name * 2) for name in "abc"]
    assert Item.objects.first().record["MAKER: Name"] == "Vogel"
