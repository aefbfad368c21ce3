"""Waiting for a backend's background work."""

import time
from collections.abc import Callable


def wait_for[Result](condition: Callable[[], Result | None], seconds: float = 180, pause: float = 0.1) -> Result:
    """The first true value of `condition`. The limit is only there to end a hang."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Nothing came of {seconds:g} s of waiting.")
        time.sleep(pause)
    return result
