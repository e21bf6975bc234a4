import datetime

import pytest
from django.utils import timezone

from citystories.accounts.models import User
from crowd.rewards import ledger

WEDNESDAY = datetime.date(2026, 3, 4)


@pytest.fixture
def set_day(monkeypatch):
    """`set_day(n)` makes it n days after a Wednesday."""

    def set_(days):
        monkeypatch.setattr(timezone, "localdate", lambda: WEDNESDAY + datetime.timedelta(days))

    set_(0)
    return set_


@pytest.fixture
def earn(db):
    """Give points to the person of that name, who is made if need be."""

    def give(name, points, campaign=None, reason="answer", **fields):
        user = User.objects.get_or_create(username=name, defaults=fields)[0]
        ledger.award(
            volunteer_id=user.pk, campaign_id=campaign and campaign.pk, reason=reason, points=points
        )
        return user

    return give
