"""Fingerprints of pictures, and the search for those that look alike.

A fingerprint is the signs of the 256 lowest frequencies of the picture's cosine transform, which
outlast resizing, recompression and changes of tone. The first 64 are the coarsest. They are cut
into four keys of 16 bits, and two fingerprints that differ in at most 7 of the 64 bits have a key
that differs in at most one. So only pictures with nearly the same key are ever compared.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

SIDE, FREQUENCIES = 64, 16
MAX_DISTANCE = 56  # bits of 256; unrelated pictures differ in about 128
MAX_RIVALS = 64  # with one key, so that a box of look-alikes does not make the search quadratic

_COSINES = np.cos(np.pi * np.outer(np.arange(FREQUENCIES), np.arange(SIDE) + 0.5) / SIDE)
_COARSEST_FIRST = np.argsort(np.add(*np.indices((FREQUENCIES,) * 2) ** 2).ravel(), kind="stable")
# Dealt out in turn, so that each key gets its share of the bits that most pictures agree on.
_ORDER = np.concatenate([_COARSEST_FIRST[:64].reshape(16, 4).T.ravel(), _COARSEST_FIRST[64:]])


def fingerprint(picture: Image.Image) -> str:
    """64 hexadecimal digits; none for a blank picture, which resembles nothing."""
    grey = np.asarray(picture.convert("L").resize((SIDE, SIDE), Image.Resampling.BOX), float)
    if grey.std() < 2:
        return ""
    weights = (_COSINES @ grey @ _COSINES.T).ravel()
    return np.packbits(weights[_ORDER] > 0).tobytes().hex()


def earliest_lookalikes(fingerprints: Sequence[str], owners: Sequence[int]) -> Iterator[np.ndarray]:
    """For each fingerprint, the position of the first earlier one like it with another owner.

    That is -1 where there is none. Each yield is a better result, and the last one is complete.
    """
    packed = bytes.fromhex("".join(fingerprints))
    words = np.frombuffer(packed, np.uint64).reshape(-1, 4)
    keys, owner = np.frombuffer(packed, np.uint16).reshape(-1, 16), np.asarray(owners)
    none = len(words)
    first = np.full(none, none)
    for key in keys[:, :4].T:
        order = np.argsort(key, kind="stable")
        counts = np.bincount(key, minlength=1 << 16)
        starts = np.cumsum(counts) - counts
        for flip in (0, *(1 << bit for bit in range(16))):
            later = np.arange(none)
            for rank in range(MAX_RIVALS):
                later = later[counts[key[later] ^ flip] > rank]
                earlier = order[starts[key[later] ^ flip] + rank]
                later, earlier = later[earlier < later], earlier[earlier < later]
                if not len(later):
                    break
                distance = np.bitwise_count(words[later] ^ words[earlier]).sum(axis=1)
                alike = (distance <= MAX_DISTANCE) & (owner[later] != owner[earlier])
                np.minimum.at(first, later[alike], earlier[alike])
        yield np.where(first == none, -1, first)
