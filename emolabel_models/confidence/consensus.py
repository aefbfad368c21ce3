"""What is each item's label? `find_consensus`."""

from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple, Unpack

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from emolabel_config.answer import split_labels
from emolabel_config.errors import EmoLabelError
from emolabel_config.schemes import SchemeLike
from emolabel_models.confidence.ballots import Ballots
from emolabel_models.confidence.dawid_skene import HeadCount, fit_dawid_skene, trust_model
from emolabel_models.confidence.mean_ratings import Columns, decide_levels, describe_levels
from emolabel_models.confidence.ranks import TRUSTED_SCORE, Ranks, last_resort, ranks_of
from emolabel_models.confidence.raters import Raters
from emolabel_models.confidence.trust import Trust, fit_trust
from emolabel_models.confidence.verdicts import SEEDS_NEEDED, calibrate, decide, without_contradictions
from emolabel_models.phrases import counted, listed, option
from emolabel_models.votes.cells import MISSING, Floats, Mask, named, occurrences, ratio, totals
from emolabel_models.votes.columns import own_name
from emolabel_models.votes.reader import ReadingOptions, Source, read_votes
from emolabel_models.votes.references import Reference
from emolabel_models.votes.tally import Result
from emolabel_models.votes.votes import Votes

if TYPE_CHECKING:
    from emolabel_models.plots import Plot

METHODS = ("biases", "trust", "majority")
WEAK_CONFIDENCE = 0.8
SEED_CONFIDENCE, _TRUSTED_LOW = 0.95, 0.4


@dataclass(frozen=True, eq=False, repr=False)
class Consensus(Result):
    """What `find_consensus` found.

    `items` is the data set, with a row for each item: its `label`, `confidence`, `votes`, `counts`, whether it is
    `disputed`, and more. `probabilities` has the soft labels, `new_seeds` the surest items, and `ranks` the annotators.
    `calibrated` says whether seeds have made the confidence a probability, and `left_out` what the filters removed.
    """

    items: pd.DataFrame
    """A row for each item that passed the filters."""
    ranks: Ranks
    """Just what `rank_annotators` gives for the same votes, whatever the filters."""
    calibrated: bool
    """Whether seeds have made `confidence` a probability."""
    left_out: dict[str, int]
    """What the filters removed."""
    names: tuple[str, ...] = ()
    """The columns of `items` that hold an emotion or scale. Each has its name, unless that was taken."""
    method: str = "biases"
    _chances: pd.DataFrame | None = field(default=None, kw_only=True)

    @property
    def probabilities(self) -> pd.DataFrame:
        """By item and label, the model's belief in that label, before any calibration. The rows are those of `items`.

        With one label an answer, a row adds up to 1. With several, each is the chance that its label applies. A
        majority vote gives shares of the votes, and intensities the share of the raters who put an emotion above 0.
        """
        if self._chances is None:
            raise EmoLabelError("Ratings have no labels to give probabilities for. Use the _mean columns of .items.")
        return self._chances.set_axis(pd.Index(self.items["item"]))

    @property
    def new_seeds(self) -> pd.DataFrame:
        """The items that have earned a place among the seeds, in the form of a seeds file."""
        return self.items.loc[self.items["earned_seed"], ["item", "label", "text"]].reset_index(drop=True)

    def findings(self) -> list[str]:
        items = self.items
        meaning = (
            "Confidence is calibrated on the seeds: it estimates the probability that a label is right."
            if self.calibrated
            else "Confidence orders the items by how closely their ratings pin the levels down."
            if self.ranks.votes.levels
            else f"Confidence orders the items and is not a probability: calibrating it takes {SEEDS_NEEDED} seeds."
        )
        decided = int((items["decided_by"] == "adjudication").sum())
        filtered = [f"Left out: {count:,} {what}." for what, count in self.left_out.items() if count]
        return [
            f"{counted(len(items), 'item')} labelled: {items['disputed'].sum():,} disputed, {items['tie'].sum():,} "
            f"with tied votes, and {items['earned_seed'].sum():,} that could join the seeds.",
            *([f"The adjudicator's decision stands on {decided:,} of them."] if decided else []),
            meaning,
            *self._spam_findings(),
            *filter(None, [self.ranks.caveat]),
            *filtered,
        ]

    def _spam_findings(self) -> list[str]:
        if not (flagged := self.ranks.flagged):
            return []
        votes, sound = self.ranks.votes, ~self.ranks.by_annotator["flagged"].to_numpy()
        unbacked = votes.item_ids(np.flatnonzero(totals(votes.item, sound[votes.annotator]) == 0))
        alone = int((self.items["item"].isin(unbacked) & (self.items["decided_by"] == "votes")).sum())
        rest = f" Only they labelled {counted(alone, 'item')}, which {option('min_score')} leaves out."
        weight = "like anyone's" if self.method == "majority" else "for little"
        return [f"Likely spammers, whose votes count {weight}: {listed(flagged, 5)}.{rest * bool(alone)}"]

    def plot(self) -> Plot:
        """The report's charts of the items by label. A notebook shows them, and `.save` writes a file."""
        from emolabel_models.confidence.plots import consensus_charts
        from emolabel_models.plots import Plot

        return Plot(consensus_charts(self.ranks.votes, self.items, self.names))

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
    **reading: Unpack[ReadingOptions],
) -> Consensus:
    """Weigh the votes by each annotator's reliability and biases, and give each item its likeliest label.

    Intensities and ratings get their weighted mean, less each rater's offset. An adjudicator's decision wins, then a
    seed's label.

    Args:
        source: A file, a DataFrame, or the result of `read_votes`.
        seeds: Items whose label is known: a file or a table of `item` and `label`, a dict, or a column's name.
        scheme: The labels that could be chosen, by name or as a list. By default, those in the votes.
        min_confidence: Leave out items whose confidence is lower, from 0 to 1.
        min_score: Ignore annotators who score less than this, from 0 to 1. The unrated stay.
        method: "biases" learns each annotator's confusions (Dawid-Skene). "trust" weighs by the score alone.
            "majority" counts all votes alike, and weights only break ties. For levels it takes their plain mean.
        **reading: How to read the source, as for `read_annotations`: `item=`, `annotator=`, `label=` and so on.

    >>> table = pd.DataFrame({"Ana": list("aabb"), "Bo": list("aabb"), "Cy": list("abba")})
    >>> find_consensus(table).items["label"].tolist()
    ['a', 'a', 'b', 'b']
    """
    for name, limit in (("confidence", min_confidence), ("score", min_score or 0)):
        if not 0 <= limit <= 1:
            raise EmoLabelError(f"The least {name} must be between 0 and 1, not {limit}.")
    if method not in METHODS:
        raise EmoLabelError(f"There is no method named {method!r}. Use one of {listed(METHODS)}.")
    ranks = ranks_of(read_votes(source, seeds=seeds, scheme=scheme, **reading).without_training())
    votes, people = ranks.votes, ranks.by_annotator
    heard = ~(people["score"].to_numpy() < (min_score or 0))[votes.annotator]
    if not heard.any():
        raise EmoLabelError(
            f"No annotator scores {min_score} or more (the best has {people['score'].max():.2f}). "
            f"Lower {option('min_score')}."
        )
    careless = ranks.habits.constant[votes.annotator]
    for decline in ranks.declines:
        careless[decline.later] = True
    weighed, size = heard if method == "majority" else last_resort(votes, heard, careless), len(votes.items)
    if isinstance(ranks.trust, Raters):
        found = _by_mean(ranks.trust, heard, weighed, method)
    else:
        found = _by_vote(ranks, ranks.trust, heard, weighed, method)

    by_votes = (votes.decision == MISSING) & (votes.seed == MISSING)
    disputed = by_votes & found.disputed
    trusted = (people["score"] >= TRUSTED_SCORE) & (people["low"] >= _TRUSTED_LOW) & ~people["flagged"]
    vouching = heard & trusted.to_numpy()[votes.annotator]
    backing, against = (totals(votes.item, vouching & side, size) for side in (found.agrees, ~found.agrees))
    confidence = found.belief if found.calibrated is None else found.calibrated
    table = pd.DataFrame(
        {
            "item": votes.item_ids(),
            "text": named(*votes.item_column("text")[:2]) if "text" in votes.source else "",
            "label": found.label,
            "confidence": np.where(by_votes, confidence, 1).round(6),
            "votes": totals(votes.item, heard, size).astype(int),
            "agreeing": totals(votes.item, heard & found.agrees, size).astype(int),
            "counts": found.counts,
            "tie": found.tie,
            "decided_by": named(np.where(votes.decision != MISSING, 2, ~by_votes), ("votes", "seed", "adjudication")),
            "disputed": disputed,
            "earned_seed": by_votes & ~disputed & (found.belief >= SEED_CONFIDENCE) & (backing >= 2) & (against == 0),
        }
    )
    headings = {name: own_name(name) if name in table else name for name in found.columns}
    table = table.assign(**{headings[name]: cells for name, cells in found.columns.items()})
    table = table.assign(**_own_columns(votes, table.columns))
    voted = ~by_votes | (table["votes"] > 0)
    kept = voted & (table["confidence"] >= min_confidence)
    left_out = {
        "votes by annotators under the least score": int((~heard).sum()),
        "items with no other votes": int((~voted).sum()),
        "items under the least confidence": int((voted & ~kept).sum()),
    }
    items, chances = table, found.chances
    if not kept.all():
        items, chances = table[kept].reset_index(drop=True), None if chances is None else chances[kept]
    names = tuple(headings[name] for name in found.names)
    return Consensus(votes.tally, items, ranks, found.calibrated is not None, left_out, names, method, _chances=chances)


class _Found(NamedTuple):
    """For each item, but `agrees`, which is for each vote."""

    label: NDArray[np.object_]
    belief: Floats
    calibrated: Floats | None
    agrees: Mask
    disputed: Mask
    counts: ArrayLike
    tie: Mask
    columns: Columns
    names: tuple[str, ...]
    chances: pd.DataFrame | None


def _by_vote(ranks: Ranks, trust: Trust, heard: Mask, weighed: Mask, method: str) -> _Found:
    votes, use = ranks.votes, ranks.suggestion_use
    if (weighed != trust.ballots.counted).any():
        trust, use = fit_trust(Ballots.of(votes, weighed), ranks.habits.constant)
    ballots, size = trust.ballots, len(votes.items)
    model = fit_dawid_skene(trust, use.independence) if method == "biases" else trust_model(trust)
    model = HeadCount(model.evidence, model.prior) if method == "majority" else model
    verdicts = decide(ballots, model, slice(None), ballots.item, len(ballots.seed))
    calibrated = calibrate(verdicts.belief, ballots, model)
    settled = np.where(votes.decision != MISSING, votes.decision, votes.seed)
    answer = np.where(settled == MISSING, verdicts.answer, settled)
    names, agrees = without_contradictions(votes.answers, verdicts.names), votes.answer == answer[votes.item]
    weak = (verdicts.belief if calibrated is None else calibrated) < WEAK_CONFIDENCE
    backing, against = (totals(votes.item, weighed & side, size) for side in (agrees, ~agrees))
    disputed = (backing <= against) | (against > 0) & weak

    emotions, columns = tuple[str, ...](), Columns()
    if votes.kind == "several":
        emotions = tuple(compress(votes.answers.labels, ~votes.answers.neutral))
        chosen, cast = [split_labels(name, emotions) for name in names], totals(votes.item, heard, size)
        for emotion, ticks in zip(emotions, votes.answers.membership.T[~votes.answers.neutral], strict=True):
            columns[emotion] = np.array([emotion in labels for labels in chosen], dtype=int)[answer]
            columns[f"{emotion}_share"] = ratio(totals(votes.item, heard & ticks[votes.answer], size), cast).round(4)
    label, (counts, tie) = named(answer, names), _counts(votes, heard)
    verdicts.chances[settled != MISSING] = votes.answers.membership[settled[settled != MISSING]]
    chances = pd.DataFrame(verdicts.chances, columns=votes.answers.labels, copy=False)
    return _Found(label, verdicts.belief, calibrated, agrees, disputed, counts, tie, columns, emotions, chances)


def _by_mean(raters: Raters, heard: Mask, weighed: Mask, method: str) -> _Found:
    if method == "majority":
        raters = replace(raters, at_chance=True, gates=np.ones_like(raters.gates), offsets=0 * raters.offsets)
    votes, levels, rated = raters.votes, raters.levels, decide_levels(raters, weighed)
    agrees = levels.near(levels.given, (row[votes.item] for row in rated.levels))
    counts, tie, columns = describe_levels(votes, levels, heard, rated.levels)
    shares = {name: columns[f"{name}_share"] for name in levels.names}
    chances, label = pd.DataFrame(shares) if levels.kind == "intensities" else None, levels.spelt(rated.levels)
    return _Found(label, rated.belief, None, agrees, rated.split, counts, tie, columns, levels.names, chances)


def _counts(votes: Votes, heard: Mask) -> tuple[NDArray[np.object_], Mask]:
    """Each item's votes in words, and whether two answers have the most."""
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
    return counts, totals(item, count == most[item], size) > 1


def _own_columns(votes: Votes, taken: pd.Index) -> Columns:
    """The user's columns that describe items. One that differs between an item's votes has no place here."""
    columns: Columns = {"gold": votes.spelt("gold")} if "gold" in votes.source else {}
    for name in votes.own_columns:
        codes, texts, same_for_item = votes.item_column(name)
        # A pulled table's flag is about one annotation, though only that one may have it filled.
        if same_for_item and not (name == "flag" and "annotation_id" in votes.source):
            own = votes.source[name]
            typed = votes.from_frame and own.dtype.kind != "O"
            cells = own.groupby(votes.item_rows).first().loc[0:].array if typed else named(codes, texts)
            columns[own_name(name) if name in taken else name] = cells
    return columns
