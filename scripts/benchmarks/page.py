"""The generated part of docs/benchmarks.md: the table, the hardware, and each benchmark's method."""

import ast
import os
import platform
import re
from pathlib import Path

from benchmarks.measurement import Measurement

TOPICS = (
    "ranking_speed",
    "serving",
    "guests",
    "study_creating",
    "study_adapting",
    "study_preannotating",
    "study_pulling",
    "analysis",
)
_PAGE = Path(__file__).parents[2] / "docs/benchmarks.md"
_MARKER = "<!-- The benchmark command writes everything below. -->"
_HEADER = ["| Benchmark | Work | EmoLabel | Beside | Times as fast |", "|---|---|---|---|--:|"]


def table_row(topic: str, measured: Measurement) -> str:
    ratio = "" if measured.ratio is None else f"{measured.ratio:.3g}"
    return f"| {topic} | {measured.work} | {measured.ours} | {measured.beside} | {ratio} |"


def write_page(topic: str, rows: list[str]) -> None:
    """Put one benchmark's new rows in place of its old ones."""
    if topic not in TOPICS:
        return
    introduction, _, old = _PAGE.read_text(encoding="utf-8").partition(_MARKER)
    table = [
        row
        for name in TOPICS
        for row in (rows if name == topic else re.findall(rf"^\| {name} \|.*", old, re.MULTILINE))
    ]
    methods = [f"### {name}\n\n{_method(name)}" for name in TOPICS]
    parts = [introduction + _MARKER, "## Figures", _hardware(), "\n".join(_HEADER + table), "## Methods", *methods]
    _PAGE.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def _method(topic: str) -> str | None:
    # Read, not imported: a benchmark that was not run may need what is not installed.
    return ast.get_docstring(ast.parse(Path(__file__).with_name(f"{topic}.py").read_text(encoding="utf-8")))


def _hardware() -> str:
    processors = Path("/proc/cpuinfo")
    named = processors.exists() and re.search(r"model name\s*: (.*)", processors.read_text())
    processor = named[1] if named else platform.machine()
    return f"Hardware: {os.cpu_count()} cores, {processor}. {platform.system()}, Python {platform.python_version()}."
