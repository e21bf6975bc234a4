"""What must be so before a call can succeed. A scene is set, untimed, in the call's transaction.

Each gives the call's body, and may point its address elsewhere. Those of pages are in forms.py.
"""

import io
from dataclasses import dataclass, field
from functools import cache

from django.contrib.auth.hashers import make_password
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from benchmarks.sweep.calls import API
from citystories.accounts.models import User
from citystories.archive.importing.runs import start_import
from citystories.archive.models import Collection, Import, Item
from citystories.curation.editing import edit_item
from citystories.explore.pictures.examples import choose_example
from citystories.harvest.harvests import start_harvest
from citystories.harvest.models import Harvest
from citystories.jobs.models import Job
from citystories.operations import mail
from citystories.operations.models import MailAddress
from crowd.campaigns.lifecycle import create_campaign
from crowd.campaigns.models import Campaign, Offer
from crowd.campaigns.seats import join
from crowd.decks import daily
from crowd.decks.models import Card, Challenge, Draw
from crowd.hybrids import choosing, comparing, side_questions
from crowd.pairs import rounds
from crowd.rapid.models import Round
from crowd.results import probe
from crowd.results.audit import draw_for_audit, pass_over
from crowd.rewards.models import Membership, Team
from crowd.studio.models import Analysis

PASSWORD, ADDRESS = "a drawn site's password", "invited@example.org"
SCENES = {}


@dataclass
class Stage:
    values: dict  # For the parameters of the route.
    user: User | None
    body: dict  # Which of the call's bodies it is set for.
    query: dict = field(default_factory=dict)

    @property
    def campaign(self):
        return Campaign.objects.get(slug=self.values["<slug>"])


def scene(*calls):
    def register(set_up):
        SCENES.update(dict.fromkeys(calls, set_up))
        return set_up

    return register


@cache
def hashed():
    return make_password(PASSWORD)


def photo():
    picture = io.BytesIO()
    Image.linear_gradient("L").resize((1600, 1200)).convert("RGB").save(picture, "JPEG")
    return SimpleUploadedFile("photo.jpg", picture.getvalue())


def table(text):
    return SimpleUploadedFile("table.csv", text.encode())


@scene("POST api/v1/tokens/", "POST api/v1/me/password/", "PUT api/v1/account/email/")
def with_a_password(stage):
    return {
        **dict.fromkeys(["name", "username"], stage.user.username),
        **dict.fromkeys(["password", "old_password"], PASSWORD),
        **dict.fromkeys(["new_password", "new_password1", "new_password2"], PASSWORD[1:]),
        "address": ADDRESS,
    }


@scene("POST api/v1/me/erasure/", "POST api/v1/accounts/")
def without_a_password(stage):
    User.objects.filter(pk=stage.user.pk).update(password="!")
    return {"name": "Newcomer", "password": PASSWORD}


@scene("POST api/v1/account/email/confirm/")
def with_a_new_address(stage):
    own = MailAddress.objects.create(user=stage.user, address=ADDRESS)
    return {"code": mail.confirmation_code(own)}


@scene("POST api/v1/forgotten-password/")
def with_a_confirmed_address(stage):
    MailAddress.objects.create(user=stage.user, address=ADDRESS, is_confirmed=True)
    return {"address": ADDRESS}


@scene("POST api/v1/pupils/")
def with_a_class_code(stage):
    return {"code": stage.values["/class/<code>"]}


@scene("POST api/v1/offers/<token>/dispute/")
def after_gold(stage):
    offer = Offer.objects.filter(token=stage.values["/offers/<token>"])
    offer.update(purpose="gold", state="answered")
    return {}


@scene("POST api/v1/offers/<token>/words/")
def in_a_round(stage):
    campaign = Campaign.objects.get(slug="hall-tags")
    rounds.finish(token=stage.values["/offers/<token>"], volunteer=stage.user)
    stage.values["/offers/<token>"] = rounds.begin(
        campaign=campaign, volunteer=stage.user
    ).offer.token
    return {"word": "lantern"}


@scene(f"POST {API}friend/")
def with_a_friend(stage):
    friend = User.objects.create(username="friend", role="volunteer")
    join(campaign=stage.campaign, volunteer=friend, link=None)
    return {"code": rounds.begin(campaign=stage.campaign, volunteer=friend).token}


@scene("POST api/v1/rapid-rounds/<token>/")
def after_a_rapid_round(stage):
    offers = Round.objects.get(token=stage.values["/rapid-rounds/<token>"]).offers
    shown = [{"token": token, "at": 500 * n, "ms": 500} for n, token in enumerate(offers)]
    return {"shown": shown, "until": 500 * len(shown) + 1000}


@scene("POST api/v1/decks/draws/<pk>/guess/")
def with_a_card(stage):
    return {"year": Draw.objects.get(pk=stage.values["/draws/<pk>"]).options[0]}


@scene("POST api/v1/decks/interests/")
def with_a_topic(stage):
    return {"topic": Card.objects.earliest("pk").deck.key, "is_liked": True}


@scene("POST api/v1/daily/guess/")
def with_a_challenge(stage):
    day, card = daily.attempt_of(stage.user).day, daily.public_cards().earliest("pk")
    Challenge.objects.update_or_create(day=day, defaults={"cards": [[card.pk, 1900, [1900]]]})
    return {"day": str(day), "number": 1, "year": 1900}


@scene("POST api/v1/decks/curated/import/")
def with_a_table_of_cards(stage):
    rows = "".join(f"Mills,Mill {n},It was built.,{1800 + n}\n" for n in range(100))
    return {"file": table(f"topic,title,story,year\n{rows}")}


@scene("POST api/v1/collections/<slug>/gifts/")
def with_a_gift(stage):
    waiting = Item.objects.filter(status="pending")  # The queue of the large site is full.
    waiting.filter(pk__in=waiting.order_by("pk").values("pk")[100:]).update(status="hidden")
    stage.query = {"collection": stage.values["<slug>"]}
    return {"file": photo(), "title": "The mill", "licence": "cc0"}


@scene("POST search/picture/")
def with_a_photo(stage):
    return {"file": photo()}


@scene("GET search/picture.jpg")
def after_a_search_by_photo(stage):
    return {"like": choose_example(user=stage.user, file=photo()).like}


@scene("POST api/v1/items/<pk>/ask/")
def with_an_item_to_explain(stage):
    asked = Campaign.objects.get(game_name="explain").questions.filter(subject="", state="open")
    stage.values["/items/<pk>"] = asked.filter(item__in=Item.objects.in_circulation())[0].item_id
    return {"question": "Who built this mill?"}


@scene("POST api/v1/imports/<pk>/chunks/", "POST api/v1/imports/<pk>/files/")
def while_uploading(stage):
    run = Import.objects.create(slug="annex", by=stage.user, uploaded=True, dry_run=True)
    stage.values["/imports/<pk>"] = run.pk
    return {"path": "photo.jpg", "size": photo().size, "chunk": photo(), "files": photo()}


@scene("POST api/v1/imports/<pk>/pairs/")
def with_a_file_that_lacks_a_row(stage):
    run = Import.objects.get(pk=stage.values["/imports/<pk>"])
    Import.objects.filter(pk=run.pk).update(dry_run=False)
    problem = run.problems.earliest("pk")
    return {"file": problem.file, "identifier": "0001"}


@scene("POST api/v1/site/jobs/<pk>/retry/")
def after_a_failure(stage):
    stage.values["/jobs/<pk>"] = Job.objects.create(name="operations.warn", state="failed").pk
    return {}


@scene(f"DELETE {API}")
def with_an_unplayed_campaign(stage):
    collection = stage.campaign.collection
    stage.values["<slug>"] = create_campaign(collection=collection, by=None, slug="unplayed").slug
    return {}


@scene(f"POST {API}categories/import/")
def with_a_table_of_categories(stage):
    stage.values["<slug>"] = "hierarchy"
    return {"file": table("name\n" + "".join(f"Kind {n}\n" for n in range(100)))}


@scene(f"POST {API}audit/<question>/", f"POST {API}audit/<question>/pass/")
def in_an_audit(stage):
    stage.values["<question>"] = draw_for_audit(campaign=stage.campaign, by=None).pk
    return {"value": ["place"], "question": stage.values["<question>"]}


@scene(f"POST {API}audit/")
def between_audits(stage):
    pass_over(question=draw_for_audit(campaign=stage.campaign, by=None), by=stage.user)
    return {}


@scene(f"DELETE {API}review/<question>/")
def after_a_review(stage):
    stage.values["<question>"] = stage.campaign.questions.filter(review="accepted")[0].pk
    return {}


@scene("DELETE api/v1/items/<pk>/edits/<field>/")
def after_an_edit(stage):
    edit_item(item=Item.objects.get(pk=stage.values["/items/<pk>"]), by=stage.user, title="Mill")
    return {}


@scene("DELETE api/v1/sample/", "POST sample/remove/")
def with_a_sample(stage):
    Collection.objects.filter(slug="annex").update(is_sample=True)
    return {}


@scene("POST api/v1/teams/leave/", "POST teams/leave/")
def in_a_team(stage):
    Membership.objects.create(volunteer=stage.user, team=Team.objects.latest("pk"))
    return {}


@scene("POST api/v1/harvests/<pk>/stop/")
def while_harvesting(stage):
    start_harvest(harvest=Harvest.objects.get(pk=stage.values["/harvests/<pk>"]), by=stage.user)
    return {}


@scene("POST api/v1/imports/<pk>/stop/", "POST import/<pk>/stop/")
def while_importing(stage):
    start_import(Import.objects.get(pk=stage.values["/imports/<pk>"]))
    return {}


@scene(f"POST {API}probe/")
def without_a_probe(stage):
    probe.end_probe(campaign=stage.campaign, by=stage.user)
    return {}


@scene(f"POST {API}probe/apply/")
def after_a_probe(stage):
    found = {"found": {"accuracy": 0.9, "fixed_answers": 3}}
    Analysis.objects.update_or_create(campaign=stage.campaign, name="probe", defaults=found)
    return {}


@scene(f"PUT {API}switching/")
def while_switching(stage):
    choosing.choose_hybrid(campaign=stage.campaign, hybrid=choosing.SWITCHING, by=None)
    return {"v": 2, "a": 2, "t": 0.8}


@scene(f"POST {API}side-questions/", f"POST {API}comparisons/")
def in_the_loop(stage):
    choosing.choose_hybrid(campaign=stage.campaign, hybrid=choosing.LOOP, by=None)
    return {"questions": ["Is it indoors?"], "text": "Is it indoors?"}


@scene(f"POST {API}side-questions/remove/", f"POST {API}companion/")
def with_side_questions(stage):
    in_the_loop(stage)
    side_questions.add_side_questions(campaign=stage.campaign, by=None, sams=True)
    return {"key": side_questions.side_questions_of(stage.campaign)["questions"][0]["key"]}


@scene(f"POST {API}nominations/")
def with_a_nomination(stage):
    text, volunteer = in_the_loop(stage)["text"], User.objects.get(username="invited")
    comparing.nominate(campaign=stage.campaign, volunteer=volunteer, text=text)
    return {"nomination": stage.campaign.nominations.latest("pk").pk, "approve": True}
