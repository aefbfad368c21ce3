"""The finished data set: one label for each item."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.confidence.ballots import Ballots
from emolabel_models.confidence.calibration import SEEDS_NEEDED
from emolabel_models.confidence.deciding import decide
from emolabel_models.confidence.following import fit_with_following
from emolabel_models.confidence.ranks import Ranks, rank_annotators
from emolabel_models.phrases import counted, listed
from emolabel_models.votes.cells import MISSING, Codes, Mask, named, occurrences, totals
from emolabel_models.votes.columns import own_name
from emolabel_models.votes.reading import Source
from emolabel_models.votes.references import Reference
from emolabel_models.votes.results import Result
from emolabel_models.votes.votes import Votes

WEAK_CONFIDENCE = 0.8
SEED_CONFIDENCE, TRUSTED_SCORE, _TRUSTED_LOW = 0.95, 0.6, 0.4


@dataclass(frozen=True, eq=False, repr=False)
class Consensus(Result):
    items: pd.DataFrame
    """A row for each item that passed the filters."""
    ranks: Ranks
    calibrated: bool
    """Whether seeds have made `confidence` a probability."""
    left_out: dict[str, int]
    """What the filters removed."""

    @property
    def new_seeds(self) -> pd.DataFrame:
        """The items that have earned a place among the seeds, in the form of a seeds file."""
        return self.items.loc[self.items["earned_seed"], ["item", "label", "text"]].reset_index(drop=True)

    def findings(self) -> list[str]:
        items = self.items
        meaning = (
            "Confidence is calibrated on the seeds: it estimates the probability that a label is right."
            if self.calibrated
            else "Confidence orders the items and is not a probability: "
            f"calibrating it takes {SEEDS_NEEDED} single-label seeds."
        )
        decided = int((items["decided_by"] == "adjudication").sum())
        filtered = [f"Left out: {count:,} {what}." for what, count in self.left_out.items() if count]
        return [
            f"{counted(len(items), 'item')} labelled: {items['disputed'].sum():,} disputed, {items['tie'].sum():,} "
            f"with tied votes, and {items['earned_seed'].sum():,} that could join the seeds.",
            *([f"The adjudicator's decision stands on {decided:,} of them."] if decided else []),
            meaning,
            *self._spam_findings(),
            *filtered,
        ]

    def _spam_findings(self) -> list[str]:
        if not (flagged := self.ranks.flagged):
            return []
        votes, sound = self.ranks.votes, ~self.ranks.by_annotator["flagged"].to_numpy()
        unbacked = named(np.flatnonzero(totals(votes.item, sound[votes.annotator]) == 0), votes.items)
        alone = int((self.items["item"].isin(unbacked) & (self.items["decided_by"] == "votes")).sum())
        rest = f" Only they labelled {counted(alone, 'item')}, which --min-score leaves out." if alone else ""
        return [f"Likely spammers, whose votes count for little: {listed(flagged, 5)}.{rest}"]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"Items": self.items}

    def to_dict(self) -> dict[str, object]:
        """The summary. The rows are in `items`."""
        return {
            "items": len(self.items),
            "labels": self.items["label"].value_counts().to_dict(),
            "disputed": int(self.items["disputed"].sum()),
            "ties": int(self.items["tie"].sum()),
            "calibrated": self.calibrated,
            "new_seeds": self.new_seeds["item"].tolist(),
            "left_out": self.left_out,
            "rows": self.tally.to_dict(),
        }


def find_consensus(
    source: Source,
    *,
    seeds: Reference | None = None,
    scheme: SchemeLike | None = None,
    min_confidence: float = 0,
    min_score: float | None = None,
    method: str = "biases",
) -> Consensus:
    """Weigh the votes by each annotator's reliability and biases, and give each item its likeliest label.

    An adjudicator's decision wins, then a seed's label. `min_score` ignores the votes of annotators who score
    below it, and `min_confidence` leaves out weaker items. `method="trust"` weighs by the score alone.

    >>> table = pd.DataFrame({"Ana": list("aabb"), "Bo": list("aabb"), "Cy": list("abba")})
    >>> find_consensus(table).items["label"].tolist()
    ['a', 'a', 'b', 'b']
    """
    for name, limit in (("confidence", min_confidence), ("score", min_score or 0)):
        if not 0 <= limit <= 1:
            raise EmoLabelError(f"The least {name} must be between 0 and 1, not {limit}.")
    ranks = rank_annotators(source, seeds=seeds, scheme=scheme)
    votes, ballots, fit = ranks.votes, ranks.ballots, (ranks.trust, ranks.following)
    heard = np.flatnonzero(~(ranks.by_annotator["score"].to_numpy() < (min_score or 0))[votes.annotator])
    if not len(heard):
        best = ranks.by_annotator["score"].max()
        raise EmoLabelError(f"No annotator scores {min_score} or more (the best has {best:.2f}). Lower --min-score.")
    if len(heard) < len(votes):
        ballots = Ballots.of(votes, heard)
        fit = fit_with_following(votes, ballots)
    verdicts = decide(votes, ballots, *fit, method)

    settled = np.where(votes.decision != MISSING, votes.decision, votes.seed)
    by_votes = settled == MISSING
    answer, confidence = np.where(by_votes, verdicts.answer, settled), np.where(by_votes, verdicts.confidence, 1)
    table = pd.DataFrame(
        {
            "item": votes.items,
            "text": named(*votes.item_column("text")[:2]) if "text" in votes.source else "",
            "label": named(answer, verdicts.names),
            "confidence": confidence.round(6),
            **_vote_columns(votes, heard, answer),
            "decided_by": named(np.where(votes.decision != MISSING, 2, ~by_votes), ("votes", "seed", "adjudication")),
        }
    )
    split = (table["agreeing"] < table["votes"]) & (confidence < WEAK_CONFIDENCE)
    table["disputed"] = by_votes & (split | (2 * table["agreeing"] <= table["votes"]))
    table["earned_seed"] = by_votes & (verdicts.belief >= SEED_CONFIDENCE) & _trusted_agree(ranks, heard, answer)
    table = table.assign(**_own_columns(votes, table.columns))
    voted = ~by_votes | (table["votes"] > 0)
    kept = voted & (table["confidence"] >= min_confidence)
    left_out = {
        "votes by annotators under the least score": len(votes) - len(heard),
        "items with no other votes": int((~voted).sum()),
        "items under the least confidence": int((voted & ~kept).sum()),
    }
    return Consensus(votes.tally, table[kept].reset_index(drop=True), ranks, verdicts.calibrated, left_out)


def _vote_columns(votes: Votes, heard: Codes, answer: Codes) -> dict[str, np.ndarray]:
    size, width = len(votes.items), len(votes.answers.names)
    cells, count = occurrences(votes.item[heard] * width + votes.answer[heard])
    order = np.argsort(cells // width * (count.max() + 1) - count, kind="stable")  # Most votes first.
    (item, given), count = np.divmod(cells[order], width), count[order]
    starts = np.flatnonzero(np.diff(item, prepend=MISSING))
    most, counts = np.zeros(size, dtype=int), np.full(size, "", dtype=object)
    most[item[starts]] = count[starts]
    kind, kinds = pd.factorize(count * width + given)
    parts = [f"{votes.answers.names[each % width]}: {each // width}" for each in kinds.tolist()]
    words = named(kind, [f", {part}" for part in parts])
    words[starts] = named(kind[starts], parts)
    counts[item[starts]] = np.add.reduceat(words, starts)
    return {
        "votes": totals(item, count, size).astype(int),
        "agreeing": totals(item, count * (given == answer[item]), size).astype(int),
        "counts": counts,
        "tie": totals(item, count == most[item], size) > 1,
    }


def _trusted_agree(ranks: Ranks, heard: Codes, answer: Codes) -> Mask:
    """Whether at least two trusted annotators gave each item's answer, and no trusted one gave another."""
    votes, people = ranks.votes, ranks.by_annotator
    trusted = (people["score"] >= TRUSTED_SCORE) & (people["low"] >= _TRUSTED_LOW) & ~people["flagged"]
    rows = heard[trusted.to_numpy()[votes.annotator[heard]]]
    item = votes.item[rows]
    against = totals(item, votes.answer[rows] != answer[item], len(answer))
    return np.where(against == 0, totals(item, size=len(answer)) >= 2, False)


def _own_columns(votes: Votes, taken: pd.Index) -> dict[str, np.ndarray]:
    """The user's columns that describe items. One that differs between an item's votes has no place here."""
    columns = {"gold": named(votes.gold, votes.answers.names)} if "gold" in votes.source else {}
    for name in votes.own_columns:
        codes, texts, same_for_item = votes.item_column(name)
        # A pulled table's flag is about one annotation, though only that one may have it filled.
        if same_for_item and not (name == "flag" and "annotation_id" in votes.source):
            columns[own_name(name) if name in taken else name] = named(codes, texts)
    return columns
