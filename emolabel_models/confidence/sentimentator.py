"""The rule published with Sentimentator (Öhman and Kajava, 2018), kept for those who want it.

In time order, an annotation's confidence is its annotator's score, lowered by each earlier annotation of
the item that differs from it. The score is the mean of those confidences, and so it can only fall.
"""

import numpy as np

from emolabel_models.votes.cells import MISSING, Floats
from emolabel_models.votes.times import time_order
from emolabel_models.votes.votes import Votes


def sentimentator_confidences(votes: Votes) -> tuple[Floats, Floats]:
    """For each of the `votes`, its confidence and how far it moved its annotator's score."""
    order = time_order(votes.source, votes.rows, ("created_at", "updated_at"))
    distances = votes.answers.distances().tolist()
    # Earlier confidences are summed by answer, so an item with many votes costs no more for each.
    earlier = [{} if seed == MISSING else {seed: 1.0} for seed in votes.seed.tolist()]
    earlier_count = [len(sums) for sums in earlier]
    scores, counts = [1.0] * len(votes.annotators), [0] * len(votes.annotators)
    confidences, changes = [], []
    columns = (column[order].tolist() for column in (votes.item, votes.annotator, votes.answer))
    for item, annotator, answer in zip(*columns, strict=True):
        sums, apart = earlier[item], distances[answer]
        doubt = sum(total * apart[other] for other, total in sums.items()) / max(earlier_count[item], 1)
        confidence = scores[annotator] * (1 - doubt)
        sums[answer] = sums.get(answer, 0) + confidence
        earlier_count[item] += 1
        counts[annotator] += 1
        change = (confidence - scores[annotator]) / counts[annotator]
        scores[annotator] += change
        confidences.append(confidence)
        changes.append(change)
    back = np.argsort(order)
    return np.array(confidences)[back], np.array(changes)[back]
