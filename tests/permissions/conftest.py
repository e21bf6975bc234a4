import pytest

from citystories.accounts.models import User
from tests.permissions.addresses import Caller
from tests.permissions.shelves import make_shelf, personal_secrets


@pytest.fixture
def people(make_user):
    roles = {"invited": "volunteer", "outsider": "archivist"}
    names = ["guest", "volunteer", "invited", "outsider", "archivist", "admin"]
    made = {name: make_user(name, roles.get(name, name)) for name in names}
    User.objects.filter(username="invited").update(is_trusted=True)
    made["invited"].refresh_from_db()
    return made


@pytest.fixture
def shelves(people, make_user):
    """The private collection with its invitation-only campaign, and the public one."""
    made = [make_shelf(people, is_private=is_private) for is_private in (True, False)]
    secrets = personal_secrets(make_user("cardholder"))
    for shelf in made:
        shelf.values |= secrets
    return made


@pytest.fixture
def caller(people):
    return Caller(people)
