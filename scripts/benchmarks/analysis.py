"""Simulated votes in a CSV file: 500 annotators, five votes an item, and seven labels or six intensities from 0 to 3.

Whole commands are timed from start to exit, beside a script that reads the same file with pandas and calls
crowd-kit's `alpha_krippendorff` or `DawidSkene`, with their defaults, and writes the labels. For alpha in
process, both libraries get the same frame, read before the clock starts. For intensities the script runs on each
emotion: `DawidSkene`, or `krippendorff`'s three alphas, with no intervals, on counts made by pandas, which is that
package's quickest way. Both run in the Python that `CROWD_KIT_PYTHON` names, or else in this one.
"""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.crowds import Crowd, Panel
from benchmarks.measurement import EMOLABEL, Measurement, time_command

CROWD_KIT_PYTHON = os.environ.get("CROWD_KIT_PYTHON", sys.executable)

_READ = "import sys, timeit, pandas as pd; votes = pd.read_csv(sys.argv[1])\n"
_RENAME = "votes = votes.rename(columns={'item': 'task', 'annotator': 'worker'})\n"
_THEIR_ALPHA = f"{_READ}{_RENAME}from crowdkit.metrics.data import alpha_krippendorff as alpha\n"
_OUR_ALPHA = f"{_READ}from emolabel_models import krippendorff_alpha as alpha\n"
_TIME_ALPHA = "print(min(timeit.repeat(lambda: alpha(votes), number=1, repeat=3)))"
_THEIR_SCRIPTS = {
    "agreement": f"{_THEIR_ALPHA}print(alpha(votes))",
    "consensus": f"{_READ}{_RENAME}from crowdkit.aggregation import DawidSkene\n"
    "DawidSkene().fit_predict(votes).to_csv(sys.argv[2])",
}
_ON_EACH_EMOTION = {
    "agreement": (
        "krippendorff",
        f"{_READ}import krippendorff, numpy as np\nfor name in votes.columns[2:]:\n"
        "    counts = votes.groupby(['item', name]).size().unstack(fill_value=0).to_numpy()\n"
        "    above = np.column_stack([counts[:, 0], counts[:, 1:].sum(axis=1)])\n"
        "    for table, level in ((counts, 'ordinal'), (counts, 'interval'), (above, 'nominal')):\n"
        "        print(krippendorff.alpha(value_counts=table, level_of_measurement=level))",
    ),
    "consensus": (
        "crowd-kit",
        f"{_READ}{_RENAME}from crowdkit.aggregation import DawidSkene\n"
        "found = {name: DawidSkene().fit_predict(votes.assign(label=votes[name])) for name in votes.columns[2:]}\n"
        "pd.DataFrame(found).to_csv(sys.argv[2])",
    ),
}


def measure(data: Path, scratch: Path) -> list[Measurement]:
    votes, levels, labels = scratch / "votes.csv", scratch / "levels.csv", scratch / "labels.csv"
    Crowd(items=200_000, annotators=500, labels=7, votes_per_item=5).sample(0).votes.to_csv(votes, index=False)
    ours, theirs = _printed(sys.executable, _OUR_ALPHA, votes), _printed(CROWD_KIT_PYTHON, _THEIR_ALPHA, votes)
    rows = [
        Measurement("Alpha in process, 1,000,000 votes", f"{ours:.3f} s", f"crowd-kit: {theirs:.2f} s", theirs / ours)
    ]
    Panel(items=200_000, annotators=500, votes_per_item=5).sample(0)[0].to_csv(levels, index=False)
    jobs = [(name, votes, "", "crowd-kit", script) for name, script in _THEIR_SCRIPTS.items()]
    jobs += [(name, levels, " on six emotions", *rival) for name, rival in _ON_EACH_EMOTION.items()]
    for name, path, what, library, script in jobs:
        run = time_command([*EMOLABEL, name, path, *(("-o", labels) if name == "consensus" else ())], repeats=2)
        rival = time_command([CROWD_KIT_PYTHON, "-c", script, path, labels], repeats=2)
        ratio = rival.seconds / run.seconds
        rows.append(Measurement(f"`{name}`, 1,000,000 votes{what}", str(run), f"{library}: {rival}", ratio))
    return rows


def _printed(python: str, preamble: str, votes: Path) -> float:
    return float(subprocess.check_output([python, "-c", preamble + _TIME_ALPHA, votes]))
