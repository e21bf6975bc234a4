"""Someone asks a question about a picture, and volunteers get it to answer."""

import hashlib
from collections import deque

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.accounts.permissions import Visitor
from citystories.archive.models import Item
from citystories.archive.words import fold
from crowd.campaigns.beliefs import UNASKED
from crowd.campaigns.models import Campaign, Question
from crowd.campaigns.questions import insert
from crowd.campaigns.seats import take_seat
from crowd.games.explain import Explain
from crowd.games.explain.values import clean_words
from crowd.games.protocol import Ask
from crowd.quality.models import Stage
from crowd.quality.status import status_of

ASKED = "asked:"  # begins the subject of such a question
# Of one person's questions in a campaign, so many may wait for their first answer.
MOST_WAITING = 5


def campaign_for(item: Item, *, user: Visitor) -> Campaign | None:
    """The campaign that takes this person's questions about the item."""
    asking = item.questions.filter(subject="").exclude(state__in=UNASKED)
    running = Campaign.objects.open_to(user).filter(
        game_name=Explain.name, status=Campaign.Status.RUNNING, pk__in=asking.values("campaign")
    )
    return next((campaign for campaign in running.order_by("pk") if campaign.is_running), None)


def asked_by(user: Visitor) -> QuerySet[Question]:
    return Question.objects.filter(author=user.pk or 0, subject__startswith=ASKED).order_by("pk")


def words_of(question: Question) -> str:
    return str((question.context or {})["question"])


def ask_question(*, item: Item, by: User, text: str) -> str:
    """The same question twice, by anyone, is asked once. Gives it as it is stored."""
    text = clean_words(text, "question")
    if (campaign := campaign_for(item, user=by)) is None:
        raise ValidationError(_("Nobody is answering questions about this item at the moment."))
    subject = ASKED + hashlib.sha256(fold(text).encode()).hexdigest()[:12]
    with transaction.atomic():
        if status_of(take_seat(volunteer=by, campaign=campaign)).stage == Stage.PAUSED:
            raise ValidationError(_("You are paused in “%s”, so you cannot ask now.") % campaign)
        if campaign.questions.filter(item=item, subject=subject).exists():
            return text
        # A flagged question keeps its place, so that its author cannot go on and on.
        own = asked_by(by).filter(campaign=campaign)
        waiting = own.filter(answer_count=0, state=Question.State.OPEN)
        if (waiting | own.filter(belief__flags__gt=0, review="")).count() >= MOST_WAITING:
            raise ValidationError(
                _("%d of your questions are still waiting. Ask again once one has an answer.")
                % MOST_WAITING
            )
        deque(insert(campaign, [Ask(item.pk, subject, {"question": text}, author=by.pk)]), maxlen=0)
        record(by, "asked a question", item)
    return text
