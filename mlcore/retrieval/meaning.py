"""A description as a query, scored so that zero means "says nothing about this picture".

Every text is somewhat near every picture, and any French text is near a card with a French
caption. So a query is measured against the empty phrases that are most like it.
"""

import numpy as np
from numpy.typing import NDArray

EMPTY_PHRASES = (
    *("something", "this is it", "unknown", "untitled", "a photo", "John Smith"),
    *("quelque chose", "c'est cela", "inconnu", "sans titre", "une photo", "Marie Martin"),
    *("etwas", "das ist es", "unbekannt", "ohne Titel", "ein Foto", "Hans Meier"),
    *("asdf", "qwrtz", "xkcdj hhgf", "blorp", "zzyzx vvq", "12345"),
)
NEARNESS = 0.02  # A phrase counts e times less for each such step away from the query.
MATCH = 0.03
GUESS = MATCH / 2  # worth a look when nothing matches


def contrast(text: NDArray[np.float32], empty: NDArray[np.float32]) -> NDArray[np.float32]:
    """From the embeddings of a text and of `EMPTY_PHRASES`. A picture matches from `MATCH` up."""
    nearness = empty @ text
    weights = np.exp((nearness - nearness.max()) / NEARNESS)
    return text - weights @ empty / weights.sum()
