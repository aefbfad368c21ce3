"""What annotators are told of their standing.

A score that moved after each answer would give the seeds away, since they move it most. So annotators see
their score only at checkpoints, each covering a whole round of answers.
"""

from bisect import bisect_right
from datetime import datetime

from pydantic import BaseModel

from emolabel_backend.state.interface import Table

ROUND = 10
LEVELS = ("Newcomer", "Apprentice", "Reader", "Interpreter", "Expert")
LEVEL_THRESHOLDS = (0.2, 0.4, 0.6, 0.75)
_MOST_CHECKPOINTS = 80
_GROWTH_FOR_A_REFRESH = 1.1


class Checkpoint(BaseModel, frozen=True):
    at: datetime
    answers: int
    group_answers: int
    score: float | None
    """None while nothing can be compared with their answers."""
    level: int


class Standing(BaseModel, frozen=True):
    """`score`, `flag` and `seed_accuracy` are live, and for the manager alone."""

    answers: int = 0
    score: float | None = None
    seed_accuracy: float | None = None
    flag: str | None = None
    checkpoints: tuple[Checkpoint, ...] = ()


STANDINGS = Table("standings", dict[str, Standing])


def level_of(lowest_score: float | None, flagged: bool) -> int:
    """From 1 up, by the low end of the score's interval. More answers only help if they are good.

    >>> level_of(0.65, flagged=False), level_of(0.65, flagged=True), level_of(None, flagged=False)
    (4, 1, 1)
    """
    return 1 if flagged or lowest_score is None else 1 + bisect_right(LEVEL_THRESHOLDS, lowest_score)


def published(earlier: tuple[Checkpoint, ...], now: Checkpoint, tasks: int | None) -> tuple[Checkpoint, ...]:
    """The checkpoints, with the present one if showing it cannot single out an answer."""
    last = earlier[-1] if earlier else None
    new_answers = now.answers - (last.answers if last else 0)
    # Where too few would be left for a round of their own, the last round takes them in.
    leaves_a_few = tasks is not None and 0 < tasks - now.answers < ROUND
    if new_answers >= ROUND and not leaves_a_few:
        kept = earlier if len(earlier) < _MOST_CHECKPOINTS else earlier[1::2]
        return (*kept, now)
    # For someone who has stopped, the score still follows what the others add.
    if last and new_answers == 0 and now.group_answers >= _GROWTH_FOR_A_REFRESH * last.group_answers:
        return (*earlier[:-1], now)
    return earlier
