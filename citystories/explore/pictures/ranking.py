"""What the rest of the site asks of the model process."""

import socket
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import numpy as np
from django.conf import settings
from django.core.signing import BadSignature
from numpy.typing import NDArray

from citystories.archive.embeddings import is_enabled
from citystories.explore.pictures import wire
from citystories.explore.pictures.examples import example_of

if TYPE_CHECKING:
    from citystories.explore.pictures.finder import Finder

CONNECT_SECONDS = 0.3
# Words have the catalogue to fall back on. A picture has nothing else, and takes longer to encode.
WORDS_SECONDS, PICTURE_SECONDS = 2.0, 6.0
MAX_WORDS_LENGTH = 500

own_finder: ContextVar["Finder | None"] = ContextVar("own_finder", default=None)


def rank(
    *,
    words: str,
    like: str,
    allowed: NDArray[np.int64] | None,
    limit: int,
    guess: bool = False,
    seconds: float | None = None,
) -> list[tuple[int, float]] | None:
    """Ids of the items that match, with scores, the best first. None without a model process.

    By `like` if there is one, else by `words`. A forged or expired one raises `ValidationError`.
    With `guess`, the words need fit only half as well.
    """
    if like:
        example_of(like)
    if not is_enabled():
        return None
    query: dict[str, Any] = {
        "words": words[:MAX_WORDS_LENGTH].strip(),
        "like": like,
        "limit": limit,
        "guess": guess,
    }
    if finder := own_finder.get():
        return finder.rank(**query, allowed=allowed)
    query["allowed"] = None if allowed is None else wire.pack(allowed)
    hits = ask(query, seconds or (PICTURE_SECONDS if like else WORDS_SECONDS))
    return None if hits is None else [(item, score) for item, score in hits]


def is_answering() -> bool:
    return rank(words="", like="", allowed=None, limit=1) is not None


def ask(query: dict[str, Any], seconds: float) -> list[list[Any]] | None:
    try:
        address = wire.split(settings.MODEL_ADDRESS or wire.address_file().read_text())
        with socket.create_connection(address, CONNECT_SECONDS) as link:
            link.settimeout(seconds)
            with link.makefile("rwb") as stream:
                wire.write(stream, "query", query)
                return wire.read(stream, "reply")["hits"]
    except (OSError, ValueError, BadSignature):
        return None
