"""What the manager's page shows of a study. The review job stores it, so that no page reads the annotations."""

import statistics
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel

from emolabel_backend.state.interface import Table

PACE_WINDOW = timedelta(days=7)
_IDLE_AFTER = timedelta(days=3)
# A burst of answers in the first minute says nothing of the days to come.
_SHORTEST_SPAN = timedelta(minutes=1)


class Activity(BaseModel):
    """One person's answers in the `PACE_WINDOW` before the study's latest."""

    answers: int = 0
    since: datetime | None = None
    last_at: datetime | None = None

    def answers_a_second(self, now: datetime) -> float:
        return self.answers / max(now - self.since, _SHORTEST_SPAN).total_seconds() if self.since else 0


class Person(BaseModel):
    player: str
    """What their standing and links go by."""
    progress: dict[str, Any]
    """Their `PersonProgress`."""
    activity: Activity
    has_left: bool
    has_account: bool
    """False where they need one in Label Studio, and the last sync found none."""
    has_evidence: bool
    is_guest: bool = False

    def is_idle(self, now: datetime) -> bool:
        return bool(self.progress["left"] and self.activity.last_at and now - self.activity.last_at > _IDLE_AFTER)


class Crowd(BaseModel):
    """Those who label on the backend's own page."""

    places: int
    join_url: str | None
    links: dict[str, str]
    """By person, their private link."""
    payments: list[dict[str, Any]]
    approvals: str


class Dashboard(BaseModel):
    """It holds plain values, since the classes that they come from would load pandas into a backend at rest.

    A stored one stands until its study next changes, so a new field needs a default.
    """

    progress: dict[str, Any]
    """The study's `Progress`, without its annotators."""
    people: list[Person]
    """Best first."""
    shares_work: bool
    """Whether tasks are dealt as people work, so that no one's slowness holds up the end."""
    tone: str
    verdict: str
    seeds: int
    disputed: int
    notes: list[str]
    charts: list[str]
    chart_style: str
    crowd: Crowd | None = None

    def time_left(self, now: datetime) -> timedelta | None:
        """At the pace of the last week, pauses included. Those with no pace yet are given the others' median."""
        paces = [(each.progress["left"], each.activity.answers_a_second(now)) for each in self.people]
        if not (known := [pace for _, pace in paces if pace]):
            return None
        if self.shares_work:
            return timedelta(seconds=self.progress["left"] / sum(known))
        slowest = timedelta(seconds=max(left / (pace or statistics.median(known)) for left, pace in paces))
        return max(slowest, *(timedelta(hours=each.progress["hours_left"] or 0) for each in self.people))


class Answers(BaseModel):
    """Some of one person's answers that have something in common."""

    title: str
    count: int
    rows: list[dict[str, str]]


DASHBOARDS = Table("dashboards", Dashboard)
EVIDENCE = Table("evidence", dict[str, list[Answers]])
"""By study, the answers behind each flagged person's flags."""
