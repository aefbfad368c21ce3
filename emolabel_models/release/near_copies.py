"""Which texts are near copies of each other? MinHash with locality-sensitive hashing, in linear time."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from emolabel_models.votes.cells import Codes

SIMILARITY = 0.6
"""The least share of their runs of four characters that two near copies have in common (Jaccard's index)."""

_RUN, _BANDS, _NEIGHBOURS = 4, 32, 2
_HASHES = 4 * _BANDS  # Four of 16 bits make a band's key.
_CHARACTERS_AT_ONCE = 100_000
_FIRST_IDEOGRAPH = 0x2E80
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ACCENTS = re.compile("[\u0300-\u036f]")
_NO_WORD = re.compile(r"[\W_]+")


def bare(text: str) -> str:
    """A text without its capitals, accents and punctuation, unless that leaves nothing.

    >>> bare("Oh, NO... café!"), bare(" :-) ")
    ('oh no cafe', ':-)')
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return _NO_WORD.sub(" ", text.casefold()).strip() or text.strip()


def near_copies(texts: Sequence[str]) -> tuple[Codes, Codes]:
    """Pairs of places among `bare` texts, enough of them to link each text with all of its near copies.

    An empty text is no copy of anything.
    """
    code, distinct = pd.factorize(np.array([text or None for text in texts], dtype=object), sort=True)
    filled, place = np.flatnonzero(code >= 0), np.empty(len(distinct), dtype=np.intp)
    place[code[filled]] = filled
    ones, others = [filled], [place[code[filled]]]
    signatures = _signatures(distinct.tolist())
    keys = signatures.view(np.uint64) * _MIXER
    for band in range(_BANDS):
        # Texts from one template crowd a bucket. A second key brings the closest together, so neighbours suffice.
        order = np.argsort(keys[:, band] >> 28 << 28 | keys[:, band - 1] >> 36, kind="stable")
        bucket = keys[order, band]
        for gap in range(1, _NEIGHBOURS + 1):
            together = np.flatnonzero(bucket[gap:] == bucket[:-gap])
            one, other = order[together], order[together + gap]
            alike = np.count_nonzero(signatures[one] == signatures[other], axis=1) >= SIMILARITY * _HASHES
            ones.append(place[one[alike]])
            others.append(place[other[alike]])
    return np.concatenate(ones), np.concatenate(others)


def families(size: int, *links: tuple[Codes, Codes]) -> Codes:
    """For each of `size` places, a code that it shares with all that the pairs in `links` join it to."""
    ones, others = map(np.concatenate, zip(*links, strict=True))
    graph = sparse.coo_array((np.ones(len(ones), dtype=bool), (ones, others)), shape=(size, size))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.intp)


def _signatures(texts: list[str]) -> NDArray[np.uint16]:
    """For each text and hash function, the least hash of its runs. Two texts agree as often as they share runs."""
    # RandomState's stream is frozen, so the splits do not change with NumPy's version.
    factors = np.random.RandomState(0).randint(2**32, size=_HASHES, dtype=np.uint32) | 1
    signatures = np.empty((len(texts), _HASHES), dtype=np.uint16)
    batch = np.cumsum([len(text) + _RUN for text in texts]) // _CHARACTERS_AT_ONCE
    for rows in filter(len, np.split(np.arange(len(texts)), np.flatnonzero(np.diff(batch)) + 1)):
        runs, starts = _runs(texts[rows[0] : rows[-1] + 1])
        least = [np.minimum.reduceat(runs * factor, starts) for factor in factors]
        signatures[rows] = np.array(least).T.astype(np.uint16)
    return signatures


def _runs(texts: list[str]) -> tuple[NDArray[np.uint32], Codes]:
    """A hash of each run of characters, and where each text's begin."""
    joined = "".join(f" {text.replace('\0', ' ')} ".ljust(_RUN) + "\0" for text in texts)
    characters = np.frombuffer(joined.encode("utf-32-le", "replace"), dtype=np.uint32).astype(np.uint64)
    characters = np.repeat(characters, 1 + (characters >= _FIRST_IDEOGRAPH))  # One says as much as a syllable.
    count = len(characters) - _RUN + 1
    hashes, whole = np.zeros(count, dtype=np.uint64), np.ones(count, dtype=bool)
    for step in range(_RUN):
        hashes = (hashes ^ hashes >> 29 ^ characters[step : step + count]) * _MIXER
        whole &= characters[step : step + count] != 0
    text = np.cumsum(characters[:count] == 0)[whole]
    return (hashes[whole] >> 32).astype(np.uint32), np.flatnonzero(np.diff(text, prepend=-1))
