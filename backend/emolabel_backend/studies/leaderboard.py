"""The rows that the panel and the leaderboard are drawn from, and the links and pseudonyms that go with them."""

import hmac
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import count, product
from typing import Literal

from pydantic import BaseModel

from emolabel_backend.label_studio.mirror import DETAILS
from emolabel_backend.models.groups import Group
from emolabel_backend.state.interface import Store
from emolabel_backend.studies.record import secret_of
from emolabel_backend.studies.standings import LEVEL_THRESHOLDS, STANDINGS, Standing
from emolabel_config.words import Words

Purpose = Literal["panel", "board", "pseudonym"]

_COLOURS = "Amber Azure Bronze Cobalt Copper Coral Crimson Golden Indigo Ivory Jade Olive Russet Silver Teal Violet"
_ANIMALS = "Badger Bison Crane Falcon Finch Fox Gecko Hare Heron Ibex Lynx Marten Otter Owl Puffin Wren"
_PSEUDONYMS = [" ".join(words) for words in product(_COLOURS.split(), _ANIMALS.split())]


class Links(BaseModel):
    """One annotator's."""

    pseudonym: str
    panel: str
    """The image on their labelling screen. It is in the project's config, which any account can read."""
    page: str
    """Their leaderboard. Give it to them alone."""


class Identities:
    """Links and pseudonyms derive from a study's secret, so they never change."""

    def __init__(self, store: Store, name: str) -> None:
        self._name, self._secret = name, secret_of(store, name)

    def links(self, annotators: Iterable[str], root: str = "") -> dict[str, Links]:
        """By annotator. `root` is the backend's address."""
        return {
            annotator: Links(
                pseudonym=pseudonym,
                panel=f"{root}/panel/{self._name}/{self._token('panel', annotator)}",
                page=f"{root}/board/{self._name}/{self._token('board', annotator)}",
            )
            for annotator, pseudonym in self.pseudonyms(annotators).items()
        }

    def owns(self, annotator: str, purpose: Purpose, token: str) -> bool:
        return hmac.compare_digest(self._token(purpose, annotator).encode(), token.encode())

    def pseudonyms(self, annotators: Iterable[str]) -> dict[str, str]:
        """A different one for each. Where two draw the same, the later takes the next that is free."""
        owners: dict[str, str] = {}
        for annotator in annotators:
            owners[self.pseudonym(annotator, owners)] = annotator
        return {annotator: name for name, annotator in owners.items()}

    def pseudonym(self, annotator: str, taken: Container[str]) -> str:
        drawn = int(self._token("pseudonym", annotator), 16)
        laps = ("" if lap == 1 else f" {lap}" for lap in count(1))
        places = range(drawn, drawn + len(_PSEUDONYMS))
        candidates = (_PSEUDONYMS[place % len(_PSEUDONYMS)] + lap for lap in laps for place in places)
        return next(name for name in candidates if name not in taken)

    def _token(self, purpose: Purpose, annotator: str) -> str:
        return hmac.new(self._secret, f"{purpose}/{self._name}/{annotator}".encode(), "sha256").hexdigest()[:32]


@dataclass
class Player:
    annotator: str
    pseudonym: str
    standing: Standing
    done: int
    tasks: int
    """Those that they have not skipped. 0 outside a study."""
    has_left: bool
    rank: int | None = None

    @property
    def history(self) -> list[tuple[int, int]]:
        """Answers given and points, at each checkpoint that has a score."""
        checkpoints = self.standing.checkpoints
        return [(each.answers, round(100 * each.score)) for each in checkpoints if each.score is not None]

    @property
    def points(self) -> int | None:
        """The last published score, out of 100."""
        return self.history[-1][1] if self.history else None

    @property
    def last_move(self) -> tuple[int, int] | None:
        """How many answers the last round had, and how many points they gained."""
        match self.history:
            case [*_, (earlier_answers, earlier_points), (answers, points)]:
                return answers - earlier_answers, points - earlier_points
        return None

    @property
    def level(self) -> int:
        return self.standing.checkpoints[-1].level if self.standing.checkpoints else 1


def level_names(words: Words) -> list[str]:
    """One for each level, and blank where a study's own words have too few."""
    names = [name.strip() for name in words.level_names.split(",")]
    return [*names, *[""] * len(LEVEL_THRESHOLDS)][: len(LEVEL_THRESHOLDS) + 1]


def leaderboard(store: Store, group: Group) -> list[Player]:
    """Everyone, best first. Equal points share a rank. The unrated and those who have left come last, with none."""
    standings, roster = STANDINGS.get(store, group.name) or {}, group.roster
    # Label Studio's own counts come with each webhook, and so before the answer has been scored.
    details, done, tasks = DETAILS.get_many(store, group.projects), Counter[str](), Counter[str]()
    for member in roster.work if roster else ():
        done[member.annotator] += (member.uid in details and details[member.uid].finished_task_number) or 0
        tasks[member.annotator] += member.tasks
    players = []
    annotators = roster.annotators if roster else sorted(standings)
    for name, pseudonym in Identities(store, group.name).pseudonyms(annotators).items():
        standing = standings.get(name, Standing())
        own_tasks = tasks[name] and max(tasks[name] - standing.skipped, done[name])
        has_left = bool(roster and name in roster.departed)
        players.append(Player(name, pseudonym, standing, done.get(name, standing.answers), own_tasks, has_left))
    points = {each.annotator: each.points for each in players if each.points is not None and not each.has_left}
    rising = sorted(points.values())
    for player in players:
        if player.annotator in points:
            player.rank = 1 + len(rising) - bisect_right(rising, points[player.annotator])
    # By pseudonym among equals, since the order of the study file would tell who is who.
    return sorted(players, key=lambda player: (player.rank is None, player.rank, player.pseudonym))
