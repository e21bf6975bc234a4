"""The data of the timeline, the map and the network."""

from citystories.archive.models import Item


def test_the_timeline_zooms_from_centuries_to_years_and_back(shelf, ask):
    Item.objects.filter(identifier="haus").update(year_to=1790)

    def shown(**query):
        timeline = ask("timeline", **query)
        return {period["value"]: period["count"] for period in timeline["periods"]}, timeline[
            "wider"
        ]

    assert shown() == ({"1700-1799": 1, "1900-1999": 6}, None)
    decades = {"1910-1919": 2, "1920-1929": 2, "1930-1939": 1, "1970-1979": 1}
    assert shown(period="1900-1999") == (decades, "")
    assert shown(period="1920-1929") == ({"1925-1925": 1, "1927-1927": 1}, "1900-1999")
    assert shown(period="1927-1927") == ({"1927-1927": 1}, "1920-1929")


def test_the_timeline_stacks_items_of_one_title(shelf, ask, hits):
    Item.objects.filter(identifier="horses").update(year_from=None, year_to=None)
    timeline = ask("timeline", q="market", period="1900-1999")
    ((stack,),) = [period["stacks"] for period in timeline["periods"]]
    assert (stack["count"], stack["item"]["title"]["text"]) == (2, "Market day")
    assert hits(titled=stack["item"]["id"]) == ["horse", "again"]
    assert ask("timeline", q="market")["undated"] == 1


def test_clusters_part_as_the_map_zooms_in(shelf, ask, hits):
    def sizes(**shown):
        return sorted(cluster["count"] for cluster in ask("map", **shown)["clusters"])

    assert sizes(zoom=2) == [1, 1, 5]
    assert sizes(zoom=14, bounds="46,6,46.3,6.3") == [1, 2]
    assert sizes(zoom=14, bounds="0,0,1,1") == []
    for cluster in ask("map", zoom=14, bounds="46,6,46.3,6.3")["clusters"]:
        assert len(hits(area=",".join(map(str, cluster["area"])))) == cluster["count"]


def test_the_network_expands_collapses_and_follows_the_years(shelf, ask):
    def links(**query):
        network = ask("network", **query)
        labels = {node["value"]: node["label"] for node in network["nodes"]}
        return {(labels[e["origin"]], labels[e["target"]], e["count"]) for e in network["links"]}

    around = {("Markets", "Horses", 2), ("Markets", "Fountains", 1)}
    assert links(around="markets") == around
    assert links(around="markets", k=1) == {("Markets", "Horses", 2)}
    further = {("Horses", "Boats", 1), ("Horses", "Geneva", 1)}
    assert links(around="markets", expand="Horses") == around | further
    assert links(around="markets", expand="Boats") == around
    assert links(around="markets", years="1900-1915") == {("Markets", "Horses", 1)}
    assert [node["count"] for node in ask("network", around="Markets")["nodes"]] == [3, 3, 1]
    assert [node["count"] for node in ask("network", around="Markets", years="1975")["nodes"]] == [
        0
    ]


def test_every_view_says_when_it_has_nothing_to_show(make_collection, client):
    make_collection(items=2, visibility="public")
    for view, words in [
        ("timeline", "a date yet"),
        ("map", "a position yet"),
        ("network", "no subjects"),
    ]:
        assert words in client.get("/collections/town/", {"view": view}).text
        assert "Nothing found" in client.get("/search/", {"view": view, "q": "zebra"}).text
