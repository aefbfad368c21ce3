"""Signs of spamming, each in words that can be put to the person concerned."""

import numpy as np
import pandas as pd

from emolabel_models.confidence.following import Following
from emolabel_models.votes.cells import Floats, totals
from emolabel_models.votes.votes import Votes

_NEAR_CHANCE = 0.25
_SHUT_GATE = 0.05
_FEWEST_TIMED = 10
_TOO_FAST_SECONDS = 1.0


def spam_reasons(
    votes: Votes, table: pd.DataFrame, highs: Floats, seed_gates: Floats, following: Following
) -> list[str]:
    """For each annotator, what speaks against them, or "". `highs` are the upper ends of their trust scores."""
    reasons: list[list[str]] = [[] for _ in votes.annotators]
    seeds, right = table["seeds"].to_numpy(), (table["seeds"] * table["seed_accuracy"]).to_numpy()
    # On a task so hard that everyone scores low, a low score singles out no one.
    usual = np.quantile(rated, 0.75) if len(rated := highs[~np.isnan(highs)]) else 0
    for person in np.flatnonzero(highs < min(_NEAR_CHANCE, usual / 2)):
        reasons[person].append("agrees with others little more than chance would")
    for person in np.flatnonzero(seed_gates < _SHUT_GATE):
        reasons[person].append(f"matches only {right[person]:.0f} of {seeds[person]} seeds")
    for habitual, answer, share in _creatures_of_habit(votes):
        reasons[habitual].append(f"chooses {votes.answers.names[answer]} {share:.0%} of the time")
    for person in np.flatnonzero((following.independence < 0.5) & (following.model_errors >= 3)):
        share = following.took_first[person] / following.shown[person]
        reasons[person].append(f"takes the first suggestion {share:.0%} of the time")
    seconds = table["median_seconds"]
    timed = totals(votes.annotator, ~np.isnan(votes.seconds))
    limit = min(_TOO_FAST_SECONDS, seconds.quantile(0.75) / 3)
    for person in np.flatnonzero((seconds < limit) & (timed >= _FEWEST_TIMED)):
        reasons[person].append(f"takes {seconds.iloc[person]:.1f} s a text, too little to read it")
    return ["; ".join(found) for found in reasons]


def _creatures_of_habit(votes: Votes) -> list[tuple[int, int, float]]:
    """Those who leave one answer far less often than the others on the same items do."""
    width = len(votes.answers.names)
    choice, choices = pd.factorize(votes.annotator * width + votes.answer)
    uses = np.bincount(choice)
    person, answer = np.divmod(choices, width)
    given = np.bincount(votes.annotator)[person]
    suspects = (uses >= 0.85 * given) & (given >= 10)
    if not suspects.any():
        return []
    size = np.bincount(votes.item)[votes.item]
    # With nobody else on an item, the answer's share among all other people's votes stands in.
    elsewhere = 1 - (np.bincount(votes.answer)[answer] - uses) / np.maximum(len(votes) - given, 1)
    elsewhere *= given < len(votes)
    dissent = totals(choice, np.where(size > 1, (size - votes.alike) / np.maximum(size - 1, 1), elsewhere[choice]))
    expected = np.minimum(dissent, elsewhere * uses)
    found = np.flatnonzero(suspects & (expected >= 6) & (given - uses < 0.2 * expected) & (expected > 0.2 * uses))
    return list(zip(person[found].tolist(), answer[found].tolist(), (uses / given)[found].tolist(), strict=True))
