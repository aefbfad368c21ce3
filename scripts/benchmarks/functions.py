"""Each public function of `emolabel_models` is called in a new process on DataFrames that are already in memory: on
1,000 votes or 100 texts, and on 10,000,000 votes or 200,000 texts, made as for the commands. The time includes the
imports that the call causes. The peak memory includes the input.
"""

import subprocess
import sys
from pathlib import Path

from benchmarks.inputs import labelled_texts, simulated_votes
from benchmarks.measurement import Measurement, Run
from emolabel_models.tables import write_table

_PROGRAM = """
import re, sys, time, pandas as pd, emolabel_models as emo
table, folder = pd.read_csv(sys.argv[1], keep_default_na=False), sys.argv[2]
{before}
start = time.perf_counter()
emo.{call}
print(time.perf_counter() - start, int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024)
"""
_AS_TASKS = """tasks = [{"id": n, "data": {"text": text}, "annotations": [{"completed_by": 1, "result": [
    {"from_name": "emotion", "value": {"choices": [label]}}]}]} for n, text, label in table.itertuples()]"""
_ON_VOTES = {
    **{f"{name}(table)": "" for name in ("read_annotations", "read_votes", "krippendorff_alpha", "fleiss_kappa")},
    **{f"{name}(table)": "" for name in ("measure_agreement", "find_consensus", "measure_effects")},
    "rank_annotators(table).annotators": "",
    "project_labels(found, found.items[['item']])": "found = emo.find_consensus(table)",
    "write_report(table, folder + '/report.html')": "",
}
_ON_TEXTS = {
    "annotations_from_tasks(tasks)": _AS_TASKS,
    "rank_texts(emo.make_ranker(), table['text'])": "",
    "suggest(table)": "",
    "train(table, folder)": "",
    "load_ranker(folder)": "",
    "save_ranker(ranker, folder)": "ranker = emo.load_ranker(folder)",
    "evaluate(table)": "",
}


def measure(data: Path, scratch: Path) -> list[Measurement]:
    tables = {
        "votes": (simulated_votes(1_000), simulated_votes(10_000_000)),
        "texts": (labelled_texts(data, 100), labelled_texts(data, 200_000)),
    }
    rows = []
    for kind, calls in (("votes", _ON_VOTES), ("texts", _ON_TEXTS)):
        paths = [scratch / f"{len(table)} {kind}" / "input.csv" for table in tables[kind]]
        for table, path in zip(tables[kind], paths, strict=True):
            write_table(table, path)
        for call, before in calls.items():
            small, large = (_run(_PROGRAM.format(before=before, call=call), path) for path in paths)
            sizes = " and ".join(f"{len(table):,}" for table in tables[kind])
            rows.append(Measurement(f"`{call.partition('(')[0]}`, {sizes} {kind}", f"{small}; {large}"))
    return rows


def _run(program: str, path: Path) -> Run:
    return Run(*map(float, subprocess.check_output([sys.executable, "-c", program, path, path.parent]).split()))
