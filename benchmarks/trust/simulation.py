"""Simulated people play a campaign through the real play functions and background jobs."""

import random
from dataclasses import dataclass

import numpy as np

from benchmarks.trust import people
from citystories.accounts.models import Role, User
from citystories.archive.models import Collection, Item
from citystories.jobs.models import Job
from citystories.jobs.queue import start_job
from citystories.jobs.runner import run_now
from crowd.campaigns.known import set_known
from crowd.campaigns.leases import release_expired
from crowd.campaigns.lifecycle import create_campaign, start_campaign
from crowd.campaigns.models import Offer, Question
from crowd.play import turns
from crowd.play.cards import Card
from crowd.rewards import ledger

# The review follows within about this many answers by each person, as it does at a human pace.
REVIEW_EVERY = 5
# A refit follows each growth of the answers by this factor.
REFIT_GROWTH = 1.4


@dataclass
class Actor:
    kind: str
    user: User
    card: Card | None = None
    stage: str = ""
    answers: int = 0
    bad_answers: int = 0
    passed_first: bool | None = None
    is_stopped: bool = False
    was_paused: bool = False
    starved: int = 0
    points: int = 0


class Simulation:
    """There is no model: the items have no picture and no text, so accuracy is the crowd's own."""

    def __init__(self, name, kinds, *, items, seed, frequencies=people.FREQUENCIES):
        self.name, self.rng = name, random.Random(f"answers {seed}")
        random.seed(seed)  # The product's own draws.
        world = random.Random(f"items {seed}")
        self.truth = {str(n): people.truth(world, frequencies) for n in range(items)}
        self.hard = {item for item in self.truth if world.random() < people.HARD_SHARE}
        collection = Collection.objects.create(slug=name, title=name)
        Item.objects.bulk_create(
            Item(collection=collection, identifier=item, title=item) for item in self.truth
        )
        self.campaign = create_campaign(collection=collection, by=None, slug=name, min_seconds=0)
        known = world.sample(sorted(self.truth), people.KNOWN)
        for question in self.campaign.questions.filter(item__identifier__in=known):
            value = self.campaign.game.clean(self.truth[question.item.identifier])
            set_known(question=question, value=value, by=None)
        start_campaign(campaign=self.campaign, by=None, audience="anyone")
        self.actors: list[Actor] = []
        for kind in kinds:
            self.enter(kind)

    def enter(self, kind):
        role = Role.GUEST if kind == "many guests" else Role.VOLUNTEER
        name = f"Simulated {self.name} {len(self.actors)}"
        user = User.objects.create(username=name, role=role, is_simulated=True)
        self.actors.append(Actor(kind, user))

    def turn(self, actor):
        """One answer, if they are given a question."""
        if actor.card is None:
            self.take(actor, turns.deal(campaign=self.campaign, volunteer=actor.user))
            actor.starved += not (actor.card or actor.is_stopped) and self.is_open_to(actor)
        if actor.card is None:
            return False
        item, in_quiz = actor.card["title"], actor.stage == "quiz"
        value = people.answer(
            actor.kind,
            self.truth[item],
            self.rng,
            item=item,
            hard=item in self.hard,
            in_quiz=in_quiz,
        )
        actor.answers += 1
        actor.bad_answers += people.is_acting_badly(actor.kind, in_quiz=in_quiz)
        self.take(actor, turns.answer(token=actor.card["token"], volunteer=actor.user, value=value))
        return True

    def take(self, actor, outcome):
        actor.card, actor.stage = next(iter(outcome.hand), None), outcome.stage
        if outcome.result and actor.passed_first is None:
            actor.passed_first = outcome.result.passed
        actor.was_paused = outcome.stage == "paused"
        actor.is_stopped = outcome.stage in ("paused", "waiting")
        if actor.is_stopped and actor.kind == "many guests":
            self.enter(actor.kind)

    def is_open_to(self, actor):
        met = Offer.objects.filter(participation__volunteer=actor.user).values("question")
        questions = self.campaign.questions.filter(state=Question.State.OPEN, leased=0)
        return questions.exclude(pk__in=met).exists()

    def run(self, name):
        run_now(start_job(name, campaign_id=self.campaign.pk))

    def review(self):
        self.run("quality.review")
        for job in Job.objects.filter(name="quality.recount", state=Job.State.QUEUED):
            run_now(job)
        self.run("play.bonuses")

    def play(self, *, most=None, until=lambda: False, review_every=REVIEW_EVERY):
        """Take turns until the honest have nothing left to answer, or have each given `most`."""
        laps, next_refit, idle = 0, 20, 0
        while idle < 2 and not until():
            laps += 1
            playing = [a for a in self.actors if not a.is_stopped and a.answers < (most or 1e9)]
            self.rng.shuffle(playing)
            moved = [actor.kind for actor in playing if self.turn(actor)]
            idle = 0 if any(kind in people.HONEST for kind in moved) else idle + 1
            if idle:  # Bad actors go home too, and their leases lapse.
                Offer.objects.filter(state=Offer.State.OPEN).update(expires_at=0)
                release_expired()
                for actor in self.actors:
                    actor.card = None
            if idle or laps % review_every == 0:
                self.review()
            if idle or laps >= next_refit:
                self.run("results.refit")
                next_refit = laps * REFIT_GROWTH
        for actor in self.actors:
            actor.points = ledger.total_of(volunteer_id=actor.user.pk, campaign_id=self.campaign.pk)
        return self

    def accuracy(self):
        """The share of labels right and of items exactly right, over all that people answered."""
        game = self.campaign.game
        asked = self.campaign.questions.filter(known__isnull=True, belief__isnull=False)
        rows = list(asked.values_list("item__identifier", "belief"))
        said = game.traits([game.result(belief) for _item, belief in rows])
        right = said == game.traits([game.clean(self.truth[item]) for item, _belief in rows])
        return float(right.mean()), float(np.all(right, axis=1).mean())
