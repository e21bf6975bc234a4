from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from citystories.archive.models import Item
from citystories.curation.jobs import end_embargoes
from crowd.campaigns.lifecycle import create_campaign

TOMORROW = str(timezone.localdate() + timedelta(days=1))


def traces(client, item):
    """The places in which this visitor meets the item, which is "Market day"."""
    thumb = reverse("archive:media", args=[item.cover_id, "thumb"])
    shelf = client.get(reverse("explore:collections")).text
    neighbour = Item.objects.get(identifier="2").get_absolute_url()
    seen = {
        "page": client.get(item.get_absolute_url()).status_code == 200,
        "picture": client.get(thumb).status_code == 200,
        "report": client.get(reverse("curation:report", args=[item.pk])).status_code == 200,
        "cover": thumb in shelf,
        "count": "3 items" in shelf,
        "wall": "Market" in client.get(item.collection.get_absolute_url()).text,
        "neighbour": f'"{item.get_absolute_url()}"' in client.get(neighbour).text,
        "search": "Market" in client.get(reverse("explore:search"), {"q": "stalls"}).text,
        "api": "Market" in client.get("/api/v1/items/").text,
    }
    return {place for place, is_seen in seen.items() if is_seen}


@pytest.mark.parametrize(
    ("away", "back"), [("hide", "show"), ("bin", "restore"), ("embargo", "lift_embargo")]
)
def test_an_item_out_of_circulation_leaves_no_public_trace(items, change, client, away, back):
    assert change(away, items[1], until=TOMORROW).json() == {"chosen": 1, "changed": 1}
    assert traces(client, items[1]) == set()
    change(back, items[1])
    assert len(traces(client, items[1])) == 9


def test_a_sensitive_item_is_veiled_and_kept_from_kiosks_and_classes(
    items, change, client, volunteer
):
    item = items[1]
    change("mark_sensitive", item)
    picture = f"/media/{item.cover_id}/"
    for address in (item.collection.get_absolute_url(), "/collections/", item.get_absolute_url()):
        assert picture not in client.get(address).text
    assert "Stalls" not in client.get(item.get_absolute_url()).text
    assert picture in client.get(item.get_absolute_url(), {"uncover": ""}).text
    volunteer.is_sheltered = True
    volunteer.save()
    client.force_login(volunteer)
    assert traces(client, item) == set()


def test_the_bin_gives_an_item_back_as_it_was(items, change, listed, client, archivist):
    change("hide", items[1])
    change("bin", items[1], items[2])
    assert (listed(), listed(state="bin")) == (["3"], ["1", "2"])
    assert change("show", items[1]).json()["changed"] == 0
    client.force_login(archivist)
    assert client.get(reverse("curation:binned-thumb", args=[items[1].pk])).getvalue()
    change("restore", matching={"state": "bin"})
    assert (listed(), listed(state="hidden")) == (["1", "2", "3"], ["1"])


def test_campaigns_ask_about_items_that_come_back(town, items, change, run_jobs):
    change("hide", items[1])
    assert change("embargo", items[2], until="2001-01-01").status_code == 400
    change("embargo", items[2], until=TOMORROW)
    campaign = create_campaign(collection=town, by=None)

    def asked_about(item):
        end_embargoes()
        run_jobs()
        return campaign.questions.filter(item=item).exists()

    assert not asked_about(items[1])
    change("show", items[1])
    assert asked_about(items[1]) and not asked_about(items[2])
    Item.objects.filter(pk=items[2].pk).update(embargo_until=timezone.localdate())
    assert asked_about(items[2])
