"""Mixed mode: a few questions of one game, then a few of another."""

import random

from citystories.accounts.models import User
from citystories.accounts.permissions import Visitor
from crowd.campaigns.models import Campaign
from crowd.play import turns
from crowd.visitors.entrance import find_entrance
from crowd.visitors.models import Kiosk

TURN = 5  # questions of one game, a quiz's aside


def mixable(visitor: Visitor) -> list[Campaign]:
    """The campaigns that they can play at once, on the common play page."""
    running = Campaign.objects.open_to(visitor).filter(status=Campaign.Status.RUNNING)
    player = visitor if isinstance(visitor, User) else User()
    return [c for c in running.order_by("-pk") if not c.game.page and not c.lacks_topic(player)]


def next_campaign(
    *, volunteer: User, after: str = "", kiosk: Kiosk | None = None
) -> Campaign | None:
    """Join one that has a question for them. The games take turns, after campaign `after`'s."""
    campaigns = mixable(volunteer)
    games = list(dict.fromkeys(campaign.game_name for campaign in campaigns))
    first = next((games.index(c.game_name) + 1 for c in campaigns if c.slug == after), 0)
    random.shuffle(campaigns)  # Among those of one game.
    campaigns.sort(key=lambda c: ((games.index(c.game_name) - first) % len(games), c.slug == after))
    for campaign in campaigns:
        find_entrance(visitor=volunteer, slug=campaign.slug, kiosk=kiosk).enter(volunteer)
        if turns.deal(campaign=campaign, volunteer=volunteer).hand:
            return campaign
    return None
