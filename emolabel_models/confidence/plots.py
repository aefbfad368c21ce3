"""The charts of annotators and of the consensus, for the report and for `.plot()`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from emolabel_config.answer import split_labels
from emolabel_models.phrases import counted
from emolabel_models.plots import FEW_ROWS, MOST_ROWS, Bars, Chart, Column, Intervals
from emolabel_models.plots.wheel import wheel_of
from emolabel_models.votes.cells import as_text
from emolabel_models.votes.votes import Votes

_BEST, _MOST_FLAGGED = 5, 200
_MOST_STEPS, _MOST_STACKED = 12, 5


def rank_charts(people: pd.DataFrame) -> Iterator[Chart]:
    """From `Ranks.annotators`. Of a crowd: the spread of scores, everyone flagged, and the two ends of the rest."""
    seeded, flagged = people["seeds"].any(), people["flagged"]
    columns = [Column("votes", "Votes", ",")]
    columns += [Column("offset", "Offset", "+.2f")] * ("offset" in people)
    columns += [Column("seed_accuracy", "On seeds", ".0%")] * bool(seeded)
    columns += [Column("median_seconds", "Seconds", ".1f")] * bool(people["median_seconds"].notna().any())
    people = people.assign(remark=people["reason"].mask(flagged, "Flagged: " + people["reason"]))

    def scores(title: str, rows: pd.DataFrame, note: str) -> Intervals:
        return Intervals(
            title, rows, name="annotator", value="score", heading="Score", span=(0, 1), columns=columns, note=note
        )

    meaning = (
        f"The score is how far someone agrees with {'the seeds and with ' * bool(seeded)}other trusted annotators, "
        "from 0 (chance) to 1. Where two intervals overlap, the order of the two means little."
    )
    if "offset" in people:
        meaning += " Rating steadily high or low does not lower it: the offset gives that, in steps above the others."
    if len(people) <= MOST_ROWS:
        yield scores("Scores", people, meaning)
        return
    spread = _tallied(people["score"], _binned(np.linspace(0, 1, 11), ".1f"))[::-1]
    spread = pd.concat([spread, pd.Series({"unrated": people["score"].isna().sum()}).loc[lambda count: count > 0]])
    yield Bars("Annotators by score", spread.to_frame("People"), total=len(people), note=meaning)
    worst = people[flagged].sort_values("score")
    more = worst["annotator"][_MOST_FLAGGED:]
    rest = f" The last {len(more):,} have no row: {', '.join(map(str, more))}." * (len(more) > 0)
    yield scores("Flagged", worst.head(_MOST_FLAGGED), f"All {len(worst):,}, with the lowest score first.{rest}")
    rated = people[~flagged].dropna(subset="score")
    ends = rated.drop(rated.index[_BEST:-FEW_ROWS])
    cut = f"The {_BEST} best and the {FEW_ROWS} weakest of {len(rated):,}." * (len(ends) < len(rated))
    yield scores("Not flagged" if flagged.any() else "Scores", ends, cut)


def consensus_charts(votes: Votes, items: pd.DataFrame, columns: Sequence[str]) -> Iterator[Chart]:
    """From `Consensus.items`, whose `columns` hold the levels where the `votes` have any."""
    chosen = " Most items were chosen for being hard, so these are not the shares in the whole corpus."
    chosen *= votes.representative is not votes
    if items.empty:
        return
    if not votes.levels:
        found: Counter[str] = Counter()
        for answer, count in items["label"].value_counts().items():
            found.update(dict.fromkeys(split_labels(str(answer), votes.answers.labels), count))
        counts = pd.Series(dict(found.most_common()))
        cut = f" These are the {MOST_ROWS} commonest of {len(counts):,}." * (len(counts) > MOST_ROWS)
        note = f"By the consensus.{' An item may have several.' * (votes.kind == 'several')}{cut}{chosen}"
        yield Bars("Items by label", counts.head(MOST_ROWS).to_frame("Items"), total=len(items), note=note)
        yield from wheel_of(counts)
        return
    levels = items[list(columns)].astype(float).set_axis(list(votes.levels.names), axis=1)
    if votes.kind == "intensities":
        above = levels.where(levels > 0)
        steps, counts = _steps(above.to_numpy(), _MOST_STACKED), above.count().sort_values(ascending=False)
        table = pd.DataFrame({name: _tallied(above[name], steps) for name in counts.index[:MOST_ROWS]}).T
        note = f"The items at each level above 0, by the consensus.{chosen}"
        yield Bars("Items by emotion", table.add_prefix("Level "), stacked=True, total=len(items), note=note)
        yield from wheel_of(counts)
        return
    for name in votes.levels.names[:MOST_ROWS]:
        unrated = int(levels[name].isna().sum())
        note = f"By the consensus.{f' There is none for {counted(unrated, "item")}.' * (unrated > 0)}{chosen}"
        counts = _tallied(levels[name], _steps(levels[name].to_numpy(), _MOST_STEPS))
        yield Bars(f"Items by {name}", counts.to_frame("Items"), total=len(items), note=note)


def _steps(values: np.ndarray, most: int) -> dict[float, str]:
    """By its upper end, the name of each step of the `values`, or of each bin where there are more than `most`."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) <= most:
        return {value: as_text(value) for value in distinct.tolist()}
    return _binned(np.linspace(distinct[0], distinct[-1], min(most, 8) + 1), ".3g")


def _binned(edges: np.ndarray, form: str) -> dict[float, str]:
    return {high: f"{low:{form}} to {high:{form}}" for low, high in pairwise(edges.tolist())}


def _tallied(values: pd.Series, steps: dict[float, str]) -> pd.Series:
    places = np.searchsorted(list(steps), values.dropna().to_numpy(float))
    return pd.Series(np.bincount(places, minlength=len(steps)), list(steps.values()))
