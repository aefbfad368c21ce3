"""What a benchmark reports, and the ways of timing that all of them share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

EMOLABEL = (sys.executable, "-m", "emolabel_scripts")

# A child's peak memory counts its parent's, so commands are started from a small process.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Measurement:
    """One row of the table, in words and figures that are ready to print."""

    work: str
    """What was done, and on how much: "`agreement`, 1,000,000 votes"."""
    ours: str
    """With its unit: "1.9 s, 410 MB"."""
    beside: str = ""
    """The alternative and its figure: "crowd-kit: 14.2 s"."""
    ratio: float | None = None
    """How many times as fast EmoLabel is."""


class Run(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def time_call(call: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def time_command(command: Sequence[str | os.PathLike[str]], repeats: int = 1) -> Run:
    """The shortest of several runs of a whole command, with its peak memory."""
    reports = (subprocess.check_output([sys.executable, "-c", _LAUNCHER, *command]) for _ in range(repeats))
    return min(Run(*map(float, report.split())) for report in reports)


def timed(work: str, *arguments: object) -> tuple[str, Run]:
    """One run of `emolabel` with these arguments, under its name in the table."""
    return work, time_command([*EMOLABEL, *map(str, arguments)])


def at_both_sizes(figures: Callable[[int], Mapping[str, object]]) -> list[Measurement]:
    """A row for each piece of work, on few texts and on ten times the usual number."""
    small, large = figures(100), figures(200_000)
    return [Measurement(f"{work}, 100 and 200,000 texts", f"{small[work]}; {large[work]}") for work in small]
