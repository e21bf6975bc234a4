import io

import pytest
from PIL import Image

from citystories.accounts.models import User
from citystories.archive.importing.runs import import_now
from citystories.archive.media.attaching import remove_media
from citystories.archive.models import Collection, Item, Statement
from citystories.archive.values.rights import STATEMENTS
from citystories.explore.pictures.models import Tile
from crowd.campaigns.models import Question


@pytest.fixture
def item(make_collection):
    items = make_collection(items=3, visibility="public").items
    items.filter(identifier="0001").update(
        title='The "Mill"', description="By the weir.", creator="A. Baur", date="ca. 1910"
    )
    return items.get(identifier="0001")


@pytest.fixture
def campaign(make_campaign):
    made = make_campaign(items=6, known=2)
    Collection.objects.update(visibility="public")
    return made


def test_a_shared_link_has_a_preview_unless_the_item_is_sensitive(item, client):
    page = client.get(item.get_absolute_url()).text
    assert 'og:title" content="The &quot;Mill&quot;"' in page
    assert f'og:image" content="http://testserver/media/{item.cover_id}/web.jpg"' in page
    Item.objects.update(is_sensitive=True)
    page = client.get(item.get_absolute_url()).text
    assert "og:image" not in page and "weir" not in page


def test_page_and_api_give_one_citation(item, client):
    cited = f'A. Baur. “The "Mill"”. ca. 1910. Town, 0001. http://testserver/items/{item.pk}/'
    assert client.get(f"/api/v1/items/{item.pk}/citation/").json() == {"citation": cited}
    assert client.get(item.get_absolute_url()).context["citation"] == cited


def test_related_items_are_those_that_look_alike(listener, album, client):
    related = client.get(f"/api/v1/items/{album['sea'].pk}/related/").json()
    assert [each["id"] for each in related] == [album["shore"].pk]


def test_without_the_model_they_are_its_neighbours_but_no_sensitive_one(item, client):
    Item.objects.filter(identifier="0002").update(is_sensitive=True)
    related = client.get(item.get_absolute_url()).context["related"]
    assert [each.identifier for each, _now in related] == ["0000"]


def test_only_willing_volunteers_are_named_and_only_for_what_is_published(
    make_campaign, player, client
):
    campaign = make_campaign(items=1, fixed_answers=2)
    Collection.objects.update(visibility="public")
    for name in ("willing", "shy"):
        player(campaign, name).play()
    User.objects.filter(username="shy").update(is_ranked=False)
    question = campaign.questions.get()
    said = Statement.objects.create(
        item=question.item, field="category", value="place", source="crowd", origin=question.origin
    )
    assert "willing" not in client.get(question.item.get_absolute_url()).text

    Statement.objects.filter(pk=said.pk).update(status="accepted")
    assert "willing, 1 unnamed volunteer" in client.get(question.item.get_absolute_url()).text
    assert client.get(f"/api/v1/items/{question.item_id}/contributions/").json() == {
        "named": ["willing"],
        "unnamed": 1,
        "campaigns": [],
    }


def test_the_way_into_a_game_is_the_same_for_gold_and_any_other_item(campaign, client, run_jobs):
    run_jobs()
    assert Question.objects.filter(known__isnull=False).exists()
    for each in campaign.collection.items.all():
        assert "/campaigns/town/" in client.get(each.get_absolute_url()).text
        helped = client.get(f"/api/v1/items/{each.pk}/contributions/").json()
        assert (helped["named"], helped["unnamed"], len(helped["campaigns"])) == ([], 0, 1)


def test_no_way_leads_into_a_game_that_is_closed_to_the_visitor(campaign, client):
    campaign.change(audience="invited")
    assert "/campaigns/town/" not in client.get(Item.objects.first().get_absolute_url()).text


def test_the_front_page_shows_only_what_anyone_may_see(item, make_collection, client):
    make_collection(slug="vault")
    Item.objects.filter(identifier="0000").update(is_sensitive=True)
    Item.objects.filter(identifier="0002").update(status="hidden")
    assert [shown for shown, _now in client.get("/").context["pictures"]] == [item]


@pytest.fixture
def scan(db, tmp_path):
    picture = Image.new("RGB", (3300, 600), "white")
    picture.paste("black", (3072, 512, 3300, 600))
    picture.save(tmp_path / "scan.png")
    items = import_now(tmp_path, slug="scans", visibility="public").collection.items
    items.update(rights_uri=STATEMENTS["cc0"].uri)
    return items.get().cover


def test_zooming_in_cuts_the_original_into_tiles_that_go_with_it(scan, client, run_jobs):
    address = f"/api/v1/media/{scan.pk}/tiles/size/"
    assert client.get(address).json()["is_coming"]
    run_jobs()
    detail = client.get(address).json()
    assert (detail["width"], detail["levels"], detail["is_coming"]) == (3300, 2, False)
    corner = client.get(detail["tile_url"].format(level=0, column=6, row=1)).content
    assert Image.open(io.BytesIO(corner)).convert("L").getcolors() == [(228 * 88, 0)]
    remove_media(scan)
    assert not Tile.objects.exists()


@pytest.mark.parametrize("cause", ["changed", "moved", "setting"])
def test_zoom_keeps_to_the_web_copy_without_its_original(
    scan, client, run_jobs, tmp_path, settings, cause
):
    if cause == "changed":
        Image.new("RGB", (3300, 600)).save(tmp_path / "scan.png")
    elif cause == "moved":
        (tmp_path / "scan.png").unlink()
    else:
        settings.ZOOM_SIDE = 1600
    client.get(address := f"/api/v1/media/{scan.pk}/tiles/size/")
    run_jobs()
    detail = client.get(address).json()
    assert (detail["width"], detail["levels"], detail["is_coming"]) == (1600, 0, False)


@pytest.mark.parametrize("rights", ["", STATEMENTS["inc"].uri, STATEMENTS["cc-by-nc"].uri])
def test_only_archivists_zoom_into_the_original_unless_its_rights_are_open(
    scan, client, run_jobs, archivist, rights
):
    Item.objects.update(rights_uri=rights)
    address = f"/api/v1/media/{scan.pk}/tiles/size/"
    assert not client.get(address).json()["is_coming"]
    client.force_login(archivist)
    client.get(address)
    run_jobs()
    tile = client.get(address).json()["tile_url"].format(level=0, column=0, row=0)
    assert client.get(tile).status_code == 200
    client.logout()
    assert (client.get(address).json()["width"], client.get(tile).status_code) == (1600, 404)
