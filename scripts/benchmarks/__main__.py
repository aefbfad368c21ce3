"""Run the speed benchmarks and rewrite their rows in docs/benchmarks.md."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.page import TOPICS, table_row, write_page


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data, as docs/benchmarks.md lays it out")
    parser.add_argument("--only", action="append", help="one benchmark, by its module's name")
    arguments = parser.parse_args()
    for topic in arguments.only or TOPICS:
        with tempfile.TemporaryDirectory() as scratch:
            measurements = import_module(f"benchmarks.{topic}").measure(arguments.data, Path(scratch))
        rows = [table_row(topic, measurement) for measurement in measurements]
        print(*rows, sep="\n", flush=True)
        write_page(topic, rows)


main()
