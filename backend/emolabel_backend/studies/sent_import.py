"""An import whose answer has not come. Label Studio goes on storing it even if its sender has died."""

import time
from collections.abc import Callable
from typing import Self

from pydantic import BaseModel

_PATIENCE_SECONDS = 5.0
_POLL_SECONDS = 0.5


class SentImport(BaseModel):
    """Written down before the request is sent, so that the next run does not send the same rows beside it."""

    count_after: int
    give_up_at: float

    @classmethod
    def of(cls, count_before: int, rows: int, slowest_rate: int) -> Self:
        """`slowest_rate` is the fewest rows a second that a busy server stores."""
        patience = _PATIENCE_SECONDS + rows / slowest_rate
        return cls(count_after=count_before + rows, give_up_at=time.time() + patience)

    def wait(self, count: Callable[[], int]) -> None:
        """Return once the project's `count` shows the rows, or they can no longer be expected."""
        while time.time() < self.give_up_at and count() < self.count_after:
            time.sleep(_POLL_SECONDS)
