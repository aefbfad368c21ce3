"""The order in which to ask: unlabelled texts that teach the most, with doubtful items between them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from emolabel_models.budget.guesses import Guesses
from emolabel_models.budget.needs import Needs
from emolabel_models.encoders import load_model
from emolabel_models.encoders.encoder import Vectors
from emolabel_models.rankers.own_words import own_words
from emolabel_models.votes.cells import Floats
from emolabel_models.votes.votes import Votes

# While texts are unlabelled, one place in this many goes to an item whose label is nearly as likely wrong as right.
_RECHECK_EVERY, _DOUBTFUL = 4, 0.6
# Variety is sought among this many times the texts that are wanted, within bounds.
_CHOICE, _FEWEST_CANDIDATES, _MOST_CANDIDATES = 10, 1_000, 10_000
_MOST_VARIED = 2_000
# A label with less than this part of an even share of the votes is rare, and from this chance a text may hold it.
_RARE, _LIKELY = 0.6, 0.2
UNANSWERED = "no answer yet"


class Pick(NamedTuple):
    item: str
    reason: str


def most_useful(needs: Needs | None, new: Sequence[Pick], count: int, settled_too: bool = False) -> list[Pick]:
    """What to ask next, best first.

    Args:
        needs: Of the items that have votes, if any do.
        new: Texts with no answer, best first. Any that has since been answered is passed over.
        count: The most to list.
        settled_too: Whether settled items fill the list when the others run out.
    """
    if needs is None:
        return list(new[:count])
    order = np.lexsort((-needs.priority, needs.settled))
    order = order[(needs.priority[order] > 0) & (settled_too | ~needs.settled[order])][:count]
    urgent = (needs.confidence[order] < _DOUBTFUL) & ~needs.settled[order]
    voted = set(needs.votes.items)
    fresh = [pick for pick in new if pick.item not in voted][:count]
    again = [Pick(needs.votes.items[item], needs.reason[item]) for item in order.tolist()]
    # Each is placed by how many new texts go before it.
    before = np.where(urgent, (np.cumsum(urgent) - 1) * (_RECHECK_EVERY - 1), count).clip(max=len(fresh))
    places = np.argsort(np.concatenate([before, np.arange(len(fresh))]), kind="stable")
    both = again + fresh
    return [both[place] for place in places[:count].tolist()]


def pick_new(guesses: Guesses, texts: Mapping[str, str], votes: Votes | None, count: int) -> list[Pick]:
    """The texts without votes that would teach the most: uncertain, likely to hold a rare label, and unlike each other.

    Args:
        guesses: The model's, for the texts to choose from.
        texts: By item.
        votes: The answers so far, if there are any.
        count: The most to pick.
    """
    voted = set(votes.items if votes else ())
    words = {item: own_words(texts[item]) for item in guesses.items}
    items = [item for item in guesses.items if item not in voted and words[item]]
    if not items:
        return []
    chances = np.nan_to_num(guesses.about(items, guesses.labels), nan=1 / len(guesses.labels))
    chances /= max(chances.max(), 1)
    doubts, counts = chances * (1 - chances), _label_counts(guesses.labels, chances, votes)
    # A copy of a text teaches nothing, and so comes last.
    is_copy = pd.Index([*(words.get(item, "") for item in voted), *map(words.get, items)]).duplicated()[len(voted) :]
    doubts[is_copy] = 0
    best = np.argsort(-doubts @ _rarity(counts), kind="stable")
    candidates = best[: min(max(_CHOICE * count, _FEWEST_CANDIDATES), _MOST_CANDIDATES)]
    vectors = load_model().encoder.encode([words[items[place]] for place in candidates.tolist()])
    varied = candidates[_varied(vectors, doubts[candidates], chances[candidates], counts, min(count, _MOST_VARIED))]
    order = np.concatenate([varied, best[~np.isin(best, varied)]])[:count]

    def reason(place: int) -> str:
        claims = chances[place] * (counts < _RARE * counts.mean())
        if claims.max() >= _LIKELY:
            return f"may hold {guesses.labels[claims.argmax()]}, which is rare"
        return "the model is unsure" if doubts[place].max() >= _LIKELY * (1 - _LIKELY) else UNANSWERED

    return [Pick(items[place], reason(place)) for place in order.tolist()]


def _label_counts(labels: tuple[str, ...], chances: Floats, votes: Votes | None) -> Floats:
    """How many examples each label has. A few are as the model expects, for while there are no votes."""
    expected = chances.sum(axis=0) + 1e-9
    counts: Floats = 1 + 3 * len(labels) * expected / expected.sum()
    if votes:
        given = dict(zip(votes.answers.labels, votes.answers.membership[votes.answer].sum(axis=0), strict=True))
        counts += [given.get(label, 0) for label in labels]
    return counts


def _rarity(counts: Floats) -> Floats:
    """What doubt about each label counts for."""
    return (counts / counts.mean()).clip(min=0.05) ** -0.5


def _varied(vectors: Vectors, doubts: Floats, chances: Floats, counts: Floats, count: int) -> list[int]:
    """Take text after text, by its doubts times its distance from those taken. Each makes its labels less rare."""
    vectors = vectors - vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    distance, chosen = np.ones(len(vectors)), list[int]()
    for _ in range(min(count, len(vectors))):
        best = int(np.argmax((doubts @ _rarity(counts) + 1e-9) * distance))
        chosen.append(best)
        counts = counts + chances[best]
        distance = np.minimum(distance, (1 - vectors @ vectors[best]).clip(min=0))
        distance[best] = -1
    return chosen
