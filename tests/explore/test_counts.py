from citystories.archive.models import Item


def test_a_public_collections_count_leaves_out_what_is_hidden(make_collection, api):
    make_collection(items=3, visibility="public")
    Item.objects.filter(identifier="0001").update(status="hidden")
    assert api().get("/api/v1/collections/town/").json()["item_count"] == 2
