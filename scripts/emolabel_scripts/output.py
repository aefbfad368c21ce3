"""What commands print. Results go to standard output, notes and progress to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A user's text must not be able to send commands to the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(message: str = "") -> None:
    print(printable(message), flush=True)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    """Print strict JSON, in which an undefined number is null."""
    lenient = json.dumps(value, default=_plain)
    print(json.dumps(json.loads(lenient, parse_constant=lambda _: None), indent=2))


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Show a progress bar on a terminal. Yields `advance(steps=1, total=None)`."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape(description), total=total)
        yield lambda steps=1, total=None: bar.update(task, advance=steps, total=total)


def printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def _plain(value: object) -> object:
    # NumPy's numbers and arrays have tolist; paths and times are written as text.
    return value.tolist() if hasattr(value, "tolist") else str(value)
