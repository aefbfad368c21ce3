"""Each annotator's confusion matrix: their answers against those that are believed right."""

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_models.confidence.dawid_skene import MAX_CELLS, fit_dawid_skene
from emolabel_models.confidence.mean_ratings import decide_levels
from emolabel_models.confidence.raters import Raters
from emolabel_models.confidence.trust import Trust
from emolabel_models.confidence.verdicts import decide
from emolabel_models.votes.cells import MISSING, Floats, named, totals


def confusion_matrices(trust: Trust | Raters, independence: Floats) -> pd.DataFrame:
    """`Ranks.confusion`, from the annotators' `trust` and their `independence` of the suggestions."""
    votes = trust.votes if isinstance(trust, Raters) else trust.ballots.votes
    settled = np.where(votes.decision != MISSING, votes.decision, votes.seed)
    judged = ((totals(votes.item, size=len(settled)) > 1) | (settled != MISSING))[votes.item]
    item, answer, who = votes.item[judged], votes.answer[judged], votes.annotator_ids(votes.annotator[judged])
    if isinstance(trust, Raters):
        levels = decide_levels(trust, np.ones(len(votes), dtype=bool)).levels
        return _by_name(who, trust.levels.names, levels[:, item].round(), trust.levels.given[:, judged].round())
    ballots, answers = trust.ballots, votes.answers
    verdicts = decide(ballots, fit_dawid_skene(trust, independence), slice(None), ballots.item, len(ballots.seed))
    believed = np.where(settled == MISSING, verdicts.answer, settled)
    if votes.kind == "several":
        applies = np.where(settled[:, None] == MISSING, verdicts.chances > 0.5, answers.membership[settled])
        return _by_name(who, answers.labels, applies[item].T.astype(float), answers.membership[answer].T.astype(float))
    right, given = named(believed[item], answers.names), named(answer, answers.names)
    return _counted(pd.DataFrame({"annotator": who, "believed": right, "given": given}))


def _by_name(who: pd.Index, names: tuple[str, ...], believed: Floats, given: Floats) -> pd.DataFrame:
    parts = [
        pd.DataFrame({"annotator": who, "name": name, "believed": right, "given": own}).dropna()
        for name, right, own in zip(names, believed, given, strict=True)
    ]
    return _counted(pd.concat(parts).astype({"believed": int, "given": int}))


def _counted(votes: pd.DataFrame) -> pd.DataFrame:
    """Square matrices: each has a row and a column for every answer that occurs anywhere."""
    used = sorted({*votes["believed"].unique(), *votes["given"].unique()})
    owners = [sorted(votes[name].unique()) for name in votes.columns[:-2]]
    rows = pd.MultiIndex.from_product([*owners, used], names=list(votes.columns[:-1]))
    if len(rows) * len(used) > MAX_CELLS:
        raise EmoLabelError(f"The matrices would have over {MAX_CELLS:,} cells. Rank fewer annotators at a time.")
    counts = pd.DataFrame(votes.value_counts().unstack("given", fill_value=0))
    return counts.reindex(index=rows, columns=pd.Index(used, name="given"), fill_value=0)
