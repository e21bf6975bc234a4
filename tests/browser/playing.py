"""The play page, as a signed-in volunteer uses it."""

from django.test import Client

from crowd.campaigns.models import Offer
from tests.campaign_fixtures import truth_of

# Each reading of the clock is a second later, so no tap is taken for half of a double tap.
SLOW_HAND = "let now = 0; performance.now = () => (now += 1000);"


def signed_in(page, user):
    client = Client()
    client.force_login(user)
    cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value}
    page.context.add_cookies([{**cookie, "domain": "localhost", "path": "/"}])
    return page


class PlayPage:
    def __init__(self, page, user):
        self.page = signed_in(page, user)
        page.add_init_script(SLOW_HAND)

    def open(self):
        self.page.goto("/campaigns/town/play/")
        return self

    def offer(self):
        """The one on the screen, once it can be answered."""
        self.page.wait_for_selector("#controls:not([disabled])")
        return Offer.objects.get(token=self.page.get_attribute("#photo img", "src").split("/")[-2])

    def send(self, act):
        with self.page.expect_response("**/api/v1/**") as reply:
            act()
        return reply.value.json()

    def answer(self, value=None):
        """With `value`, or else rightly. Gives the reply."""
        right = truth_of(self.offer().question.item)
        for name in right if value is None else value:
            self.page.check(f"[value={name}]")
        return self.send(lambda: self.page.click("#send"))
