"""The rows that the panel, the leaderboard and the manager's page are drawn from."""

from dataclasses import dataclass

from emolabel_backend.game.identities import Identities
from emolabel_backend.game.progress import Progress, progress_of
from emolabel_backend.game.standings import LEVELS, STANDINGS, Standing
from emolabel_backend.serving.groups import Group
from emolabel_backend.state.interface import Store


@dataclass
class Player:
    annotator: str
    pseudonym: str
    standing: Standing
    progress: Progress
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

    @property
    def level_name(self) -> str:
        return LEVELS[self.level - 1]


def leaderboard(store: Store, identities: Identities, group: Group) -> list[Player]:
    """Everyone, best first. Equal points share a rank, and the unrated come last with none."""
    standings, progress = STANDINGS.get(store, group.name) or {}, progress_of(store, group)
    annotators = dict.fromkeys([*(group.study.annotators if group.study else ()), *sorted(standings)])
    players = []
    for annotator, pseudonym in identities.pseudonyms(group.name, annotators).items():
        standing = standings.get(annotator, Standing())
        players.append(Player(annotator, pseudonym, standing, progress.get(annotator, Progress(standing.answers))))
    points = {player.annotator: points for player in players if (points := player.points) is not None}
    for player in players:
        if player.annotator in points:
            player.rank = 1 + sum(other > points[player.annotator] for other in points.values())
    # By pseudonym among equals, since the order of the study file would tell who is who.
    return sorted(players, key=lambda player: (player.rank is None, player.rank, player.pseudonym))
