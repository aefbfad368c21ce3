"""Rewrite the tables in docs/budget.md: python -m benchmarks.budget DATA [TABLE]..."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd
import typer

from benchmarks.consensus_accuracy import majority_accuracy
from benchmarks.crowds import Crowd
from benchmarks.promises import WORLDS, label_trials, share_trials, wilson_width
from benchmarks.quality import Row, write_rows
from emolabel_models import estimate_shares, find_consensus, label_texts, read_votes
from emolabel_models.budget.corpus import read_corpus
from emolabel_models.budget.guesses import Guesses
from emolabel_models.budget.needs import find_needs
from emolabel_models.budget.picks import most_useful

STOPS, ROUND = (1.3, 1.5, 2.0), 0.05
_SEEDS = range(100, 110)
_COLUMNS = ["item", "annotator", "label"]


class Replay(NamedTuple):
    votes: pd.DataFrame
    """With the `turn` at which each is revealed."""
    truth: pd.Series
    guesses: Guesses | None
    """From each item's first vote."""


type Chooser = Callable[[pd.DataFrame, Guesses | None], list[str]]
type Decider = Callable[[pd.DataFrame, Guesses | None], pd.Series]


def replayed(replay: Replay, choose: Chooser, *deciders: Decider) -> list[list[float]]:
    """Each decider's accuracy at each stop. Every item starts with one vote, and gets its next when it is chosen."""
    votes, truth, guesses = replay
    most = votes["item"].value_counts()
    have, found = most.clip(upper=1), []
    for stop in STOPS:
        while (left := round(stop * len(have)) - have.sum()) > 0:
            chosen = pd.Index(choose(votes[votes["turn"] < votes["item"].map(have)][_COLUMNS], guesses))
            have.loc[chosen[(have < most)[chosen]][: min(left, round(ROUND * len(have)))]] += 1
        labels = (decide(votes[votes["turn"] < votes["item"].map(have)][_COLUMNS], guesses) for decide in deciders)
        found.append([float((each == truth[each.index]).mean()) for each in labels])
    return found


def by_next(votes: pd.DataFrame, guesses: Guesses | None) -> list[str]:
    return [pick.item for pick in most_useful(find_needs(read_votes(votes), guesses), [], len(votes), settled_too=True)]


def _evenly(votes: pd.DataFrame, guesses: Guesses | None) -> list[str]:
    return list(votes["item"].value_counts(sort=False).sort_values(kind="stable").index)


def by_consensus(votes: pd.DataFrame, guesses: Guesses | None) -> pd.Series:
    return find_consensus(votes).items.set_index("item")["label"]


def _by_label(votes: pd.DataFrame, guesses: Guesses | None) -> pd.Series:
    needs = find_needs(read_votes(votes), guesses)
    return pd.Series(list(needs.label), list(needs.votes.items))


def _for_cleanlab(votes: pd.DataFrame, guesses: Guesses | None) -> tuple[pd.DataFrame, np.ndarray]:
    assert guesses
    wide = votes.assign(label=votes["label"].map(guesses.labels.index)).pivot(index="item", columns="annotator")[
        "label"
    ]
    return pd.DataFrame(wide), guesses.about(list(wide.index), guesses.labels)


def _by_activelab(votes: pd.DataFrame, guesses: Guesses | None) -> list[str]:
    from cleanlab.multiannotator import get_active_learning_scores

    wide, chances = _for_cleanlab(votes, guesses)
    return list(wide.index[np.argsort(get_active_learning_scores(wide.to_numpy(), chances)[0])])


def _by_crowdlab(votes: pd.DataFrame, guesses: Guesses | None) -> pd.Series:
    from cleanlab.multiannotator import get_label_quality_multiannotator

    assert guesses
    wide, chances = _for_cleanlab(votes, guesses)
    plain = {"return_detailed_quality": False, "return_annotator_stats": False, "verbose": False}
    codes = get_label_quality_multiannotator(wide.to_numpy(), chances, **plain)["label_quality"]["consensus_label"]
    return pd.Series(np.take(guesses.labels, codes), wide.index)


def in_turns(votes: pd.DataFrame, truth: pd.Series, seed: int, with_texts: bool) -> Replay:
    votes = votes.sample(frac=1, random_state=seed)
    votes["turn"] = votes.groupby("item").cumcount()
    first = read_votes(votes[votes["turn"] == 0].drop(columns="turn"))
    return Replay(votes, truth, read_corpus(None, first).guess(lambda steps, total: None)[0] if with_texts else None)


def replay_table(data: Path, with_texts: bool) -> Iterator[Row]:
    yield ["Votes", "Majority of three", "Asked by, then decided by", *(f"{stop} answers" for stop in STOPS)]
    sets = {}
    for name in ("enisear", "deisear"):
        votes, truth = (pd.read_csv(data / "votes" / name / file, dtype=str) for file in ("votes.csv", "truth.csv"))
        sets[name] = [in_turns(votes, truth.set_index("item")["label"], seed, with_texts) for seed in _SEEDS]
    ways: list[tuple[Chooser, dict[str, Decider]]] = [
        (_evenly, {"fixed overlap, `consensus`": by_consensus}),
        (by_next, {"`next`, `consensus`": by_consensus} | ({"`next`, `label`": _by_label} if with_texts else {})),
    ]
    if with_texts:
        ways.append((_by_activelab, {"ActiveLab, `consensus`": by_consensus, "ActiveLab, its own": _by_crowdlab}))
    else:
        crowd = Crowd(items=1000, labels=7, accuracy=(0.6, 0.95), bias=0.3, unclear=0.2)
        sets["Simulated"] = [in_turns(*crowd.sample(seed)[:2], seed, False) for seed in _SEEDS]
    for name, replays in sets.items():
        majority = np.mean([majority_accuracy(each.votes.query("turn < 3"), each.truth) for each in replays])
        heads = iter([(name, f"{majority:.3f}")])
        for choose, deciders in ways:
            found = np.mean([replayed(each, choose, *deciders.values()) for each in replays], axis=0)
            for way, accuracies in zip(deciders, found.T, strict=True):
                yield [*next(heads, ("", "")), way, *(f"{each:.3f}" for each in accuracies)]


def promise_table(data: Path) -> Iterator[Row]:
    yield ["Simulated corpus", "Labelled by the model", "Runs over 5% error", "Runs with a label over 10%"]
    for name, world in WORLDS.items():
        trials = label_trials(world, 600, 400)
        shares = trials["labelled"], trials["error"] > 0.05, trials["worst"] > 0.1
        yield [name, *(f"{each.mean():.1%}" for each in shares)]


def interval_table(data: Path) -> Iterator[Row]:
    yield ["Simulated corpus", "Whole corpus", "The label of 2%", "A group of 2%", "The worst of 20 cells"]
    for name, world in WORLDS.items():
        whole, parts = (share_trials(world, 600, 500, groups) for groups in ((1,), (0.7, 0.2, 0.08, 0.02)))
        cells = [_covered(each) for each in (whole, whole.query("label == 4"), parts.query("group == 3"))]
        yield [name, *cells, f"{parts.groupby(['label', 'group'])['covers'].mean().min():.1%}"]


def _covered(trials: pd.DataFrame) -> str:
    return f"{trials['covers'].mean():.1%}, {trials['width'].mean() / trials['wilson'].mean():.2f}"


def corpus_table(data: Path) -> Iterator[Row]:
    """The commands' own functions, with real texts and the real ranker."""
    yield ["Corpus", "Labelled by the model", "Its error", "Intervals that cover", "Width"]
    # The shipped model was trained on GoEmotions' training file.
    for name, files in (("goemotions-ekman", ["test"]), ("smile", ["train", "test"])):
        table = pd.concat([pd.read_csv(data / "labelled" / name / f"{file}.csv") for file in files], ignore_index=True)
        table = table.dropna(subset="text").rename_axis("item").reset_index()
        truth, rows = table.pop("label"), []
        for seed in _SEEDS[:5]:
            votes = table[["item"]].assign(annotator="a", label=truth).sample(1000, random_state=seed)
            labelled = label_texts(table, votes, max_error=0.25, random=True).texts
            shares = estimate_shares(table, votes, random=True).table.set_index("label")
            true, alone = (each.value_counts(normalize=True)[shares.index] for each in (truth, votes["label"]))
            by_model, width = (
                labelled["decided_by"] == "model",
                wilson_width(np.asarray(alone, np.float64), np.array(1000.0)),
            )
            width *= np.sqrt(1 - 1000 / len(table))  # Or so small a corpus would flatter the intervals.
            error, covers = (labelled["label"] != truth)[by_model].mean(), true.between(shares["low"], shares["high"])
            rows.append(
                (
                    by_model.sum() / (len(table) - 1000),
                    error,
                    covers.mean(),
                    (shares["high"] - shares["low"]).sum() / width.sum(),
                )
            )
        labelled, error, covers, width = pd.DataFrame(rows).mean()
        yield [
            name,
            f"{labelled:.0%}",
            "–" if np.isnan(error) else f"{error:.1%}",
            f"{covers:.0%}",
            f"{width:.2f}",
        ]


TABLES: dict[str, Callable[[Path], Iterator[Row]]] = {
    "replay": partial(replay_table, with_texts=True),
    "replay-without-texts": partial(replay_table, with_texts=False),
    "promise": promise_table,
    "intervals": interval_table,
    "corpora": corpus_table,
}


def main(data: Path, tables: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    for name in tables or TABLES:
        write_rows("budget.md", name, TABLES[name](data))


if __name__ == "__main__":
    typer.run(main)
