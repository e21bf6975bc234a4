"""Show the model's guess on a random half of the offers, and report what that does."""

from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from citystories.accounts.models import User
from crowd.campaigns import sql
from crowd.campaigns.lifecycle import update_campaign
from crowd.campaigns.models import Campaign
from crowd.games.categories.settings import CONFIDENCE, GUESS, OFF
from crowd.hybrids.choosing import game_of
from mlcore.hybrids.transparency import effect

LATEST = 20_000


def set_transparency(*, campaign: Campaign, shown: str, by: User | None) -> None:
    game_of(campaign)
    update_campaign(campaign=campaign, by=by, settings={"transparency": shown})


def transparency_of(campaign: Campaign) -> dict[str, Any]:
    """A trial for each way of showing the guess that has been tried, on the latest answers.

    Those of paused volunteers stay in: leaving them out would select on the outcome.
    """
    game = game_of(campaign)
    found = sql.rows(
        "SELECT o.transparency, o.shows_guess, a.participation_id, a.value, o.guess, q.known"
        " FROM (SELECT * FROM campaigns_answer WHERE campaign_id = %s"
        f"  ORDER BY id DESC LIMIT {LATEST}) a"
        " JOIN campaigns_offer o"
        "  ON o.participation_id = a.participation_id AND o.question_id = a.question_id"
        " JOIN campaigns_question q ON q.id = a.question_id"
        " WHERE o.guess IS NOT NULL AND a.discount <> 'undone'",
        campaign.pk,
    )
    read = cache(sql.loads)
    result = cache(lambda belief: sql.dumps(game.result(sql.loads(belief))))

    @cache  # A few dozen answers and guesses recur.
    def agree(first: str, second: str | None) -> bool:
        return second is not None and game.agrees(read(first), read(second))

    def trial(shown: str) -> dict[str, Any] | None:
        rows = [row[1:] for row in found if row[0] == shown]
        if not rows:
            return None
        is_shown, person = np.array([row[:2] for row in rows], dtype=int).T
        agrees, is_known, is_right, model_is_right = np.array(
            [
                (
                    agree(value, result(guess)),
                    known is not None,
                    agree(value, known),
                    agree(result(guess), known),
                )
                for _shown, _who, value, guess, known in rows
            ]
        ).T

        def on(outcome: np.ndarray, among: Any) -> dict[str, Any]:
            measured = effect(outcome[among], is_shown[among] > 0, person[among])
            difference = measured.difference and asdict(measured.difference)
            return {**measured._asdict(), "difference": difference}

        return {
            "shown": shown,
            "agreement": on(agrees, slice(None)),
            "accuracy": on(is_right, is_known),
            "accuracy_where_model_errs": on(is_right, is_known & ~model_is_right),
        }

    trials = [tried for shown in (GUESS, CONFIDENCE) if (tried := trial(shown))]
    return {"shown": game.transparency or OFF, "trials": trials}
