"""Erase what an erased person wrote or asked. A note that staff accepted is theirs, and stays."""

from collections import defaultdict
from collections.abc import Iterator

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from citystories.archive.models import Statement
from citystories.jobs.registry import Progress, job
from crowd.campaigns.models import Answer, Campaign, Question
from crowd.campaigns.questions import drop
from crowd.explanations.asking import ASKED, words_of
from crowd.explanations.ratings import follow_writings
from crowd.games.explain import Explain
from crowd.games.explain.game import RATING


@job("explanations.forget", _("Removing a deleted account’s explanations"))
def forget_words(*, user_id: int) -> Iterator[Progress]:
    for campaign in Campaign.objects.filter(game_name=Explain.name):
        written = campaign.answers.filter(participation__volunteer=user_id, value__has_key="text")
        asked = campaign.questions.filter(author=user_id, subject__startswith=ASKED)
        by_item = defaultdict(list)
        for item, pk in written.values_list("question__item", "pk"):
            by_item[item].append(pk)
        for item in {*by_item, *asked.values_list("item", flat=True)}:
            with transaction.atomic():
                for pk in by_item[item]:
                    if unpublish(campaign, item, Q(subject=f"{RATING}{pk}")):
                        Answer.objects.filter(pk=pk).update(value={"text": "", "source": ""})
                for question in asked.filter(item=item):
                    if unpublish(campaign, item, Q(context__question=words_of(question))):
                        asked.filter(pk=question.pk).update(context={"question": ""})
                follow_writings(campaign=campaign, items=[item])  # This rewrites every copy.
            yield Progress()


def unpublish(campaign: Campaign, item: int, which: Q) -> bool:
    """End these questions and delete their statements, unless one is accepted."""
    questions = list(campaign.questions.filter(which, item=item))
    notes = Statement.objects.filter(origin__in=[question.origin for question in questions])
    if notes.filter(status=Statement.Status.ACCEPTED).exists():
        return False
    notes.delete()
    pks = [question.pk for question in questions]
    Question.objects.filter(pk__in=pks).update(known_source="", final=None, review="")
    drop(pks)
    return True
