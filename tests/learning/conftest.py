import pytest

from citystories.archive.models import Item
from tests.campaign_fixtures import truth_of


@pytest.fixture
def telling(make_campaign):
    """A campaign whose titles give away its categories, the first `known` items labelled."""

    def make(items=60, known=50):
        campaign = make_campaign(items=items, known=known)
        every = list(Item.objects.all())
        for item in every:
            item.title = f"An old {' and '.join(truth_of(item))}"
        Item.objects.bulk_update(every, ["title"])
        return campaign

    return make


@pytest.fixture
def staff(api, client, archivist):
    client.force_login(archivist)
    return api(archivist)
