"""Each offline command is timed whole, from files, with its peak memory: on a small input (the best of three runs),
and once on ten times the usual size. Texts are XED's subtitles and GoEmotions' comments, made distinct by a number.
Votes come from a simulated crowd, five an item.
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import labelled_texts, simulated_votes
from benchmarks.measurement import EMOLABEL, Measurement, time_command
from emolabel_models.tables import read_table, write_table

SIZES = {"small": (100, 100, 1_000), "large": (200_000, 39_000, 10_000_000)}


def measure(data: Path, scratch: Path) -> list[Measurement]:
    measurements = [
        Measurement("`--help`", str(time_command([*EMOLABEL, "--help"], repeats=3))),
        Measurement("`config`", str(time_command([*EMOLABEL, "config"], repeats=3))),
        Measurement("`suggest --text`", str(time_command([*EMOLABEL, "suggest", "--text", "At last!"], repeats=3))),
    ]
    for size, counts in SIZES.items():
        for amount, (command, *arguments) in _jobs(data, scratch / size, *counts):
            run = time_command([*EMOLABEL, command, *arguments], repeats=3 if size == "small" else 1)
            measurements.append(Measurement(f"`{command}`, {amount}", str(run)))
    return measurements


def _jobs(data: Path, folder: Path, texts: int, labels: int, votes: int) -> Iterator[tuple[str, list[str | Path]]]:
    labelled = read_table(data / "labelled/goemotions-ekman/train.csv")
    write_table(labelled_texts(data, texts)[["text"]], folder / "texts.csv")
    write_table(labelled.head(labels), folder / "labelled.csv")
    write_table(simulated_votes(votes), folder / "votes.csv")
    people = ", ".join(f"annotator{number}@example.com" for number in range(10))
    (folder / "study.yaml").write_text(f"name: timed\ntexts: texts.csv\nannotators: [{people}]\n")

    yield f"{texts:,} texts", ["suggest", folder / "texts.csv", "-o", folder / "out.csv"]
    yield f"a dry run of {texts:,} texts", ["create", folder / "study.yaml", "--dry-run"]
    yield f"{labels:,} labels", ["train", folder / "labelled.csv", "-o", folder / "model"]
    yield f"{labels:,} labels", ["evaluate", folder / "labelled.csv"]
    yield f"{votes:,} votes", ["agreement", folder / "votes.csv"]
    yield f"{votes:,} votes", ["rank", folder / "votes.csv", "-o", folder / "out.csv"]
    yield f"{votes:,} votes", ["consensus", folder / "votes.csv", "-o", folder / "out.csv"]
    yield f"{votes:,} votes", ["effects", folder / "votes.csv"]
    yield f"{votes:,} votes", ["report", folder / "votes.csv", "-o", folder / "report.html"]
