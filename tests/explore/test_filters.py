import html
import io
import json
import re
from urllib.parse import parse_qs

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.http import QueryDict

from citystories.explore.query import Query, matching_items

FINDS = {
    "years=1912": ["horses", "blank"],
    "years=1921": ["horse"],  # ca. 1925
    "years=ca. 1916": ["horses", "blank", "horse"],
    "years=1935-1980": ["fiji", "geneve"],  # the surer first
    "years=1850s": ["haus"],
    "years=after 1950": ["fiji"],
    "decade=1920&decade=1970": ["horse", "again", "fiji"],
    "area=46,6,47,7": ["horses", "horse", "again", "geneve"],
    "area=-20,179,-10,-179": ["fiji"],
    "near=46.21,6.15&km=0.5": ["horse", "again"],
    "near=46.5,6.6&km=60": ["geneve", "horse", "again", "horses"],
    "near=35.7,139.7": ["blank"],
    "near=-17.7,-179.9&km=30": ["fiji"],
    "category=event": ["horses", "horse"],
    "category=Event&source=crowd": ["horses"],
    "category=Event&source=catalogue": ["horse"],
    "years=1912&source=crowd": ["blank"],
    "q=lanterns&source=crowd": ["blank"],
    "q=cart&source=crowd": [],
    "source=crowd": ["horses", "blank"],
    "concept=Markets&concept=horses": ["horses", "horse"],
    "concept=nothing": [],
    "rights=cc-by&rights=other": ["horses", "haus"],
    "kind=video": [],
    "collection=other": [],
    "q=market&sort=newest": ["again", "horse", "horses"],
    "q=square&years=1900-1930&near=46.2,6.14&km=1&category=Event&collection=town": ["horses"],
}


def test_page_api_command_and_scope_find_the_same(shelf, api, client, volunteer):
    def by_command(asked):
        out, pairs = io.StringIO(), [pair.split("=") for pair in asked.split("&")]
        options = [value if name == "q" else f"--{name}={value}" for name, value in pairs]
        call_command("search", *options, "--json", stdout=out)
        return [hit["identifier"] for hit in json.loads(out.getvalue())]

    for asked, expected in FINDS.items():
        results = api().get(f"/api/v1/search/?{asked}").json()["results"]
        cards = client.get(f"/search/?{asked}").context["cards"]
        scope = matching_items(Query.parse(asked), user=volunteer)
        assert [hit["identifier"] for hit in results] == expected, asked
        assert [card.identifier for card in cards] == by_command(asked) == expected, asked
        assert {item.identifier for item in scope} == set(expected), asked
        assert Query.parse(str(Query.parse(asked))) == Query.parse(QueryDict(asked))


@pytest.mark.parametrize("query", [{}, {"q": "horse"}, {"years": "1900-1930"}])
def test_a_facets_count_is_what_choosing_it_gives(shelf, ask, query):
    facets = ask(**query)["facets"]
    assert all(facets.values())
    for name in ("collection", "kind", "rights", "source", "decade", "category", "concept"):
        for each in facets[name]:
            narrowed = ask(**query, **{name: each["value"]})
            assert narrowed["count"] == each["count"], (name, each)


def test_hits_come_in_pages(shelf, hits, api):
    assert hits(page=2, page_size=3) == ["geneve", "haus", "fiji"]
    assert hits(page=9) == []
    records = api().get("/api/v1/items/", {"years": "1912"}).json()
    assert (records["count"], records["results"][1]["year_from"]) == (2, 1910)


BAD = "years=soon area=1,2,3 area=5,0,4,1 near=91,0 near=nan,1 km=0 km=nan decade=x kind=tea"
BAD += f" period=1920-1910 titled=99999999999999999999 sort=up like=forged q={'a' * 301}"


def test_what_cannot_be_read_is_named_and_the_rest_is_kept(shelf, api, client):
    for asked in BAD.split():
        assert api().get(f"/api/v1/search/?{asked}").status_code == 400, asked
        page = client.get(f"/search/?concept=Boats&{asked}")
        assert (page.status_code, page.context["count"]) == (400, 1), asked
        assert 'class="notice error"' in page.text
    with pytest.raises(ValidationError, match="1900-1920"):
        Query.parse("years=soon")


def test_staff_can_ask_volunteers_about_a_search(shelf, client, archivist):
    address = "/collections/town/?q=horse&years=1900-1930&view=timeline"
    assert "Ask volunteers" not in client.get(address).text
    client.force_login(archivist)
    link = re.search(
        r'"/studio/new/\?([^"]+)">Ask volunteers about these', client.get(address).text
    )
    given = parse_qs(html.unescape(link[1]))
    assert given == {"collection": ["town"], "scope": ["q=horse&years=1900-1930"]}
