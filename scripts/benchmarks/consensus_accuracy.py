"""Print the table of consensus accuracy in docs/analysis.md: python -m benchmarks.consensus_accuracy DATA."""

import argparse
import io
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.analysis import CROWD_KIT_PYTHON
from benchmarks.crowds import CROWDS
from emolabel_models import find_consensus, krippendorff_alpha

_SEEDS = range(100, 105)
_DAWID_SKENE = """
import sys, pandas as pd
from crowdkit.aggregation import DawidSkene
votes = pd.read_csv(sys.stdin, dtype=str).rename(columns={"item": "task", "annotator": "worker"})
votes.groupby("sample").apply(lambda each: DawidSkene().fit_predict(each).to_frame()).to_csv(sys.stdout)
"""

Samples = list[tuple[pd.DataFrame, pd.Series]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    print("| Votes | Alpha | Majority | Dawid-Skene | `--method trust` | Default | Worst gap |\n|---|" + "--:|" * 6)
    for name, samples in _crowds(parser.parse_args().data):
        table = _accuracies(samples)
        gap = 100 * (table["biases"] - table[["majority", "dawid_skene"]].max(axis=1)).min()
        print(f"| {name} |", *(f"{value:.3f} |" for value in table.mean()), f"{gap:+.1f} |", flush=True)


def _crowds(data: Path) -> Iterator[tuple[str, Samples]]:
    for name in ("enisear", "deisear"):
        votes, truth = (pd.read_csv(data / "votes" / name / file, dtype=str) for file in ("votes.csv", "truth.csv"))
        yield name, [(votes[["item", "annotator", "label"]], truth.set_index("item")["label"])]
    for name, crowd in CROWDS.items():
        yield f"Simulated: {name}", [crowd.sample(seed)[:2] for seed in _SEEDS]


def majority_accuracy(votes: pd.DataFrame, truth: pd.Series) -> float:
    counts = votes.value_counts(["item", "label"]).rename("count").reset_index()
    top = counts[counts["count"] == counts.groupby("item")["count"].transform("max")]
    # A tie earns its share, which is what breaking it at random gives on average.
    return float((top["label"] == top["item"].map(truth)).groupby(top["item"]).mean().mean())


def _accuracies(samples: Samples) -> pd.DataFrame:
    together = pd.concat(votes.assign(sample=place) for place, (votes, _) in enumerate(samples))
    printed = subprocess.check_output(
        [CROWD_KIT_PYTHON, "-c", _DAWID_SKENE], input=together.to_csv(index=False), text=True
    )
    theirs = pd.read_csv(io.StringIO(printed), dtype=str).set_index(["sample", "task"])["agg_label"]
    rows = []
    for place, (votes, truth) in enumerate(samples):
        majority = majority_accuracy(votes, truth)
        labels = {"dawid_skene": theirs.xs(str(place))}
        labels |= {
            way: find_consensus(votes, method=way).items.set_index("item")["label"] for way in ("trust", "biases")
        }
        accuracies = {name: (found == truth[found.index]).mean() for name, found in labels.items()}
        rows.append({"alpha": krippendorff_alpha(votes).value, "majority": majority, **accuracies})
    return pd.DataFrame(rows)


if __name__ == "__main__":
    main()
