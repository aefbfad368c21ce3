"""What annotators are told of their standing.

A score that moved after each answer would give the seeds away, since they move it most. So annotators see
their score only at checkpoints, each covering a whole round of answers.
"""

from bisect import bisect_right
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from pydantic import BaseModel

from emolabel_backend.state.interface import Store, Table

ROUND = 10
LEVEL_THRESHOLDS = (0.2, 0.4, 0.6, 0.75)
_MOST_CHECKPOINTS = 80
# Changing one answer and looking at the score would tell whether it was a seed.
_WAIT_AFTER_AN_EDIT = timedelta(hours=1)


class Tally(NamedTuple):
    """One person's work as it stands."""

    answers: int
    skipped: int
    left: int | None
    """None where nobody has tasks of their own."""
    edited_at: float
    """When they last gave or changed an answer."""
    score: float | None
    lowest_score: float | None
    flagged: bool


class Checkpoint(BaseModel, frozen=True):
    at: datetime
    answers: int
    group_answers: int
    edited_at: float = 0
    score: float | None
    """None while nothing can be compared with their answers."""
    level: int


class Standing(BaseModel, frozen=True):
    answers: int = 0
    skipped: int = 0
    checkpoints: tuple[Checkpoint, ...] = ()


STANDINGS = Table("standings", dict[str, Standing])


def publish_standings(store: Store, name: str, tallies: Mapping[str, Tally]) -> None:
    """Store the standings that follow from everyone's work."""
    earlier = STANDINGS.get(store, name) or {}
    store.write([STANDINGS.put(name, next_standings(earlier, tallies, datetime.now(UTC)))])


def next_standings(earlier: Mapping[str, Standing], tallies: Mapping[str, Tally], now: datetime) -> dict[str, Standing]:
    """Add a checkpoint for whoever has finished a round, and renew the last one of those who have paused."""
    before = {person: earlier.get(person, Standing()).checkpoints for person in tallies}
    closing = {person for person, tally in tallies.items() if _closes_a_round(before[person], tally)}
    group_answers = sum(tally.answers for tally in tallies.values())
    standings = {}
    for person, tally in tallies.items():
        checkpoints = before[person]
        present = Checkpoint(
            at=now,
            answers=tally.answers,
            group_answers=group_answers,
            edited_at=tally.edited_at,
            score=tally.score,
            level=level_of(tally.lowest_score, tally.flagged),
        )
        if person in closing:
            checkpoints = (*(checkpoints if len(checkpoints) < _MOST_CHECKPOINTS else checkpoints[1::2]), present)
        elif checkpoints and _can_renew(checkpoints[-1], present, bool(closing)):
            checkpoints = (*checkpoints[:-1], present)
        standings[person] = Standing(answers=tally.answers, skipped=tally.skipped, checkpoints=checkpoints)
    return standings


def level_of(lowest_score: float | None, flagged: bool) -> int:
    """From 1 up, by the low end of the score's interval. More answers only help if they are good.

    >>> level_of(0.65, flagged=False), level_of(0.65, flagged=True), level_of(None, flagged=False)
    (4, 1, 1)
    """
    return 1 if flagged or lowest_score is None else 1 + bisect_right(LEVEL_THRESHOLDS, lowest_score)


def _closes_a_round(checkpoints: tuple[Checkpoint, ...], tally: Tally) -> bool:
    new_answers = tally.answers - (checkpoints[-1].answers if checkpoints else 0)
    if tally.left == 0:
        return new_answers != 0
    # Where too few would be left for a round of their own, the last round takes them in.
    return new_answers >= ROUND and (tally.left is None or tally.left >= ROUND)


def _can_renew(last: Checkpoint, present: Checkpoint, with_a_round: bool) -> bool:
    """Whether a score may follow what the others have added. It must not show anyone the effect of one answer."""
    if present.answers != last.answers:
        return False
    if present.at - last.at > _WAIT_AFTER_AN_EDIT:
        return True
    added = present.group_answers - last.group_answers
    return present.edited_at == last.edited_at and (with_a_round or not 0 < added < ROUND)
