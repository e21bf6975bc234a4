"""The server's CPU time for one answer in each game, beside a category answer. Prints JSON.

    python -m benchmarks.games.cost [--items 140000] [--answers 400] [--games year location]

All games run on one made-up collection, with default settings, and simulated volunteers take
turns among them. An answer is one call of the WSGI application with a token, and includes the next
offer. Quizzes come before the clock starts, and background jobs are not run.
"""

import argparse
import io
import json
import os
import random
import secrets
import sys
import tempfile
import time

import django

from benchmarks.answer_loop.campaign import KNOWN, SHARES, SUBJECTS, truth
from benchmarks.games.twenty import LINES, hierarchy

PEOPLE, WARM_UP = 8, 15
CATALOGUED = 10  # One item in so many has a year and a place.
PICTURE = {"name": "a.jpg", "web": "a.jpg", "width": 1200, "height": 800}


def year_of(number):
    return 1880 + number % 97


def place_of(number):
    return 46 + number % 101 / 60, 6 + number % 103 / 25


def categories(number, rng):
    return [name for name in SHARES if (name in truth(str(number))) != (rng.random() < 0.08)]


def year(number, rng):
    middle = year_of(number) + round(rng.gauss(0, 6))
    return {"from": middle - 5, "to": middle + 5}


def location(number, rng):
    latitude, longitude = (degrees + rng.gauss(0, 0.05) for degrees in place_of(number))
    return {"latitude": latitude, "longitude": longitude, "radius": 5000}


def tags(number, rng):
    return rng.sample(["street", "people", "house", "tree", "sky", "horse", "cart"], 4)


def validator(number, rng):
    return "yes" if (number % 3 > 0) != (rng.random() < 0.08) else "no"


def branch(number, rng):
    return LINES[(number + (rng.random() < 0.08)) % len(LINES)][-1:]


def regions(number, rng):
    things = {"house": 0.05, "tree": 0.25, "horse": 0.45, "cart": 0.65}
    return [
        {"name": name, "box": [things[name] + rng.random() / 50, 0.3, 0.2, 0.4]}
        for name in rng.sample(list(things), 3)
    ]


def explain(number, rng):
    """A writing. Rating questions come from a background job, so there are none here."""
    return {"text": f"People gather at stall {rng.randrange(1000)}.", "source": "The caption"}


ANSWERS = {answer.__name__: answer for answer in (categories, year, location, tags, validator)}
ANSWERS["twenty-questions"] = ANSWERS["hierarchy"] = branch
ANSWERS["regions"], ANSWERS["explain"] = regions, explain
ANSWERS["rapid"] = validator  # One picture at a time, by the ordinary call.


def fill(count):
    from django.db.models import OuterRef, Subquery

    from citystories.archive.models import Collection, Item, Media

    collection = Collection.objects.create(slug="plates", title="Plates")

    def item(number):
        subject, when = SUBJECTS[number % len(SUBJECTS)], year_of(number)
        made = Item(
            collection=collection,
            identifier=str(number),
            title=f"The {subject}, plate {number}",
            description=f"View of the {subject} in {when}. Glass negative from the town archive.",
        )
        if number % CATALOGUED == 0:
            made.year_from = made.year_to = when
            made.latitude, made.longitude = place_of(number)
        return made

    for start in range(0, count, 5000):
        items = Item.objects.bulk_create(map(item, range(start, min(start + 5000, count))))
        Media.objects.bulk_create(Media(item=one, **PICTURE) for one in items)
    collection.items.update(cover=Subquery(Media.objects.filter(item=OuterRef("pk")).values("pk")))
    return collection


def campaign_of(collection, name):
    from crowd.campaigns.known import set_known
    from crowd.campaigns.lifecycle import create_campaign, start_campaign
    from crowd.campaigns.models import Question

    rng = random.Random(0)
    # The Validator checks what a model has guessed, so for a moment there are guesses.
    guessed = Question.objects.filter(campaign__slug="categories" if name == "validator" else "")
    guessed.update(prior=SHARES)
    is_large = ANSWERS[name] is branch  # 200 categories, and the 48 above them.
    game = {"game_name": name.replace("hierarchy", "categories")}
    game["settings"] = hierarchy()[0] if is_large else None
    campaign = create_campaign(collection=collection, by=None, slug=name, min_seconds=0, **game)
    if is_large:  # Both read the model's prediction for every offer.
        prior = {key: rng.randrange(1, 99) / 1000 for key in campaign.game.options}
        campaign.questions.update(prior=prior)
    guessed.update(prior=None)
    # The others make their gold, or need none.
    if is_large or name in ("categories", "validator", "rapid"):
        for question in campaign.questions.select_related("item").order_by("pk")[:KNOWN]:
            value = ANSWERS[name](int(question.item.identifier), rng)
            set_known(question=question, value=campaign.game.clean(value), by=None)
    start_campaign(campaign=campaign, by=None, audience="accounts")
    return campaign


class Volunteer:
    def __init__(self, application, campaign, token):
        self.application, self.campaign, self.token = application, campaign, token
        self.rng = random.Random(token)
        self.offer, _seconds = self.post(f"/api/v1/campaigns/{campaign.slug}/offers/", {})

    def post(self, path, body):
        content, statuses = json.dumps(body).encode(), []
        request = {
            "REQUEST_METHOD": "POST",
            "PATH_INFO": path,
            "HTTP_HOST": "localhost",
            "HTTP_AUTHORIZATION": f"Token {self.token}",
            "CONTENT_TYPE": "application/json",
            "CONTENT_LENGTH": str(len(content)),
            "wsgi.input": io.BytesIO(content),
            "wsgi.url_scheme": "http",
        }
        started = time.process_time()
        response = self.application(request, lambda status, _headers: statuses.append(status))
        reply = b"".join(response)
        response.close()
        seconds = time.process_time() - started
        if statuses != ["200 OK"]:
            sys.exit(f"{self.campaign.slug}: {statuses[0]} {reply[:300]!r}")
        return json.loads(reply), seconds

    def answer(self):
        """Rightly on gold, so that nobody is paused. Gives the seconds that it cost."""
        game, token = self.campaign.game, self.offer["token"]
        asked = self.campaign.questions.filter(offers__token=token)
        number, known = asked.values_list("item__identifier", "known").get()
        value = game.plain(known) if known else ANSWERS[self.campaign.slug](int(number), self.rng)
        reply, seconds = self.post(f"/api/v1/offers/{token}/answer/", {"value": value})
        self.offer = reply["next"]
        return seconds


def measure(args):
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application

    from citystories.accounts.keys import issue_key
    from citystories.accounts.people import create_account
    from crowd.games import GAMES

    call_command("migrate", verbosity=0)
    names = dict.fromkeys(["categories", *(args.games or [*GAMES, "hierarchy"])])
    collection, application = fill(args.items), get_wsgi_application()
    accounts = (create_account(name=f"simulated{n}", password=None) for n in range(PEOPLE))
    tokens = [issue_key(kind="api", user=account) for account in accounts]
    campaigns = {name: campaign_of(collection, name) for name in names if name in ANSWERS}
    crowds = {
        name: [Volunteer(application, campaign, token) for token in tokens]
        for name, campaign in campaigns.items()
    }
    spent = dict.fromkeys(crowds, 0.0)
    for turn in range(-WARM_UP * PEOPLE, args.answers):
        for name, crowd in crowds.items():
            spent[name] += crowd[turn % PEOPLE].answer() * (turn >= 0)
    games = {
        name: {
            "questions": campaigns[name].questions.count(),
            "cpu_ms_per_answer": round(1000 * seconds / args.answers, 2),
            "times_a_category_answer": round(seconds / spent["categories"], 2),
        }
        for name, seconds in spent.items()
    }
    return {"items": args.items, "games": games, "not_measured": sorted(names - games.keys())}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--items", type=int, default=140_000)
    parser.add_argument("--answers", type=int, default=400)
    parser.add_argument("--games", nargs="+")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {
            "CITYSTORIES_HOME": folder,
            "CITYSTORIES_ENCODER": "off",
            "CITYSTORIES_SECRET_KEY": secrets.token_hex(),
            "CITYSTORIES_DATABASE_URL": "",
            "DJANGO_SETTINGS_MODULE": "citystories.settings",
        }
        django.setup()
        print(json.dumps(measure(args), indent=2))


if __name__ == "__main__":
    main()
