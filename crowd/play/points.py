"""How many points an answer earns: what it tells us, and more once other people confirm it."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db import transaction

from crowd.campaigns import sql
from crowd.campaigns.beliefs import COUNTED_ANSWERS, SAID
from crowd.campaigns.models import Answer, Campaign
from crowd.games.protocol import Value
from crowd.quality.models import Level, Stage
from crowd.quality.status import Status, lock_standing
from crowd.rewards import ledger
from mlcore.standing import information_gain

POINTS_PER_BIT = 20
RIGHT_ANSWER = 10
BONUS = 5


def for_real(status: Status, *, says_nothing: bool) -> int:
    gain = 0 if says_nothing else information_gain(status.informedness)
    return max(1, round(POINTS_PER_BIT * gain))


def for_known(status: Status, reward: float) -> int:
    """Being right on gold never pays less than a real answer would have."""
    return max(1, round(max(RIGHT_ANSWER, for_real(status, says_nothing=False)) * reward))


class Given(NamedTuple):
    id: int
    participation: int
    value: Value
    is_witness: bool
    is_paid: bool


def confirmed(campaign: Campaign, questions: Collection[int]) -> dict[int, list[int]]:
    """By participation, the unpaid answers that are just what most other people said."""
    game, groups, found = campaign.game, defaultdict(list), defaultdict(list)
    for question, pk, who, value, _ambiguous, pooled, *_marks, paid in sql.rows_among(
        f"SELECT a.question_id, a.id, p.id, {SAID}, EXISTS (SELECT 1 FROM rewards_entry e"
        f" WHERE e.answer_id = a.id AND e.reason = 'bonus') FROM {COUNTED_ANSWERS}"
        " AND a.purpose = 'real' AND a.influence = '' AND a.question_id IN ({})",
        questions,
    ):
        if game.is_complete(value := sql.loads(value)):
            groups[question].append(Given(pk, who, value, not pooled, paid))
    for group in groups.values():
        for given in group:
            others = [other.value for other in group if other.is_witness and other != given]
            same = sum(game.confirms(given.value, other) for other in others)
            if same and not given.is_paid and 2 * same >= len(others):
                found[given.participation].append(given.id)
    return found


def pay_bonuses(campaign: Campaign, questions: Collection[int]) -> None:
    """Lucky guesses earn none: it is for volunteers who are not in doubt."""
    for person, answers in confirmed(campaign, questions).items():
        with transaction.atomic():
            standing = lock_standing(person)
            if standing.stage != Stage.PLAYING or standing.level == Level.DOUBT:
                continue
            # Read again under the lock, since one may have been undone meanwhile.
            for pk in Answer.objects.filter(pk__in=answers, discount="").values_list(
                "pk", flat=True
            ):
                ledger.award(
                    volunteer_id=standing.participation.volunteer_id,
                    campaign_id=campaign.pk,
                    answer_id=pk,
                    reason="bonus",
                    points=BONUS,
                )
