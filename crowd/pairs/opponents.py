"""What someone plays against while no live partner is there."""

import random
import re
from itertools import pairwise
from typing import Any

from crowd.campaigns import sql
from crowd.campaigns.models import Offer, Purpose
from crowd.games.tags import Tags
from crowd.games.tags.senses import glossary, readings
from crowd.pairs.models import Against, Player

LATEST = 8
# Gold always has recordings. Now and then it does without, as a real question's first player must.
GOLD_UNRECORDED = 0.25
# A shorter word of a caption counts only if it is in the glossary: "with" and "dans" are not.
SHORTEST_CAPTION_WORD = 6
CAPTION_WORDS = 60


def stand_in(player: Player, offer: Offer, game: Tags) -> None:
    """An earlier player's round; or else the caption, which is hidden until the round is over."""
    is_disguised = offer.purpose == Purpose.GOLD and random.random() < GOLD_UNRECORDED
    lexicon, taboo = game.lexicon_for(player.context), game.taboo(player.context)
    if not is_disguised and (earlier := recordings(offer)):
        words, player.pace = random.choices(earlier, [len(words) for words, _ in earlier])[0]
        player.against, player.theirs = Against.RECORDED, words
    else:
        player.theirs = lexicon.distinct(caption_words(player.dealt["next"]), without=taboo)
        player.against, player.pace = Against.CATALOGUE if player.theirs else Against.NOBODY, 0


def recordings(offer: Offer) -> list[tuple[list[str], float]]:
    found = sql.rows(
        "SELECT value, seconds FROM campaigns_answer WHERE question_id = %s AND discount = ''"
        f" AND participation_id <> %s ORDER BY id DESC LIMIT {LATEST}",
        offer.question_id,
        offer.participation_id,
    )
    return [(words, seconds) for value, seconds in found if (words := sql.loads(value))]


def caption_words(card: dict[str, Any]) -> list[str]:
    if not card["media_url"]:  # The caption is then all that there is to look at.
        return []
    texts = [card["title"], card["description"], *(detail["text"] for detail in card["details"])]
    words = re.findall(r"[^\W\d_]{3,}", " ".join(texts))[:CAPTION_WORDS]
    long = [word for word in words if len(word) >= SHORTEST_CAPTION_WORD]
    phrases = [*map(" ".join, pairwise(words)), *words]
    return long + [text for text in phrases if not readings(text).isdisjoint(glossary())]
