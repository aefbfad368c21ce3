"""The plan of a study: who labels which items, in which order, under which setup.

Items appear here by key, which is made from the text alone and is all that Label Studio learns of them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from pydantic import BaseModel

from emolabel_models.setups import ADJUDICATION, TRAINING

Stage = Literal["training", "work", "adjudication", "guests"]


def batch_name(stage: Stage, number: int, annotator: str) -> str:
    return f"{stage} {number} {annotator}"


class Batch(BaseModel):
    """One person's items under one setup. It becomes one Label Studio project."""

    annotator: str
    stage: Stage
    number: int = 1
    """The round of training, or in a Latin square the set of texts."""
    setup: str
    items: list[str] = []
    blind: set[str] = set()
    withdrawn: set[str] = set()
    """Items that were taken back before anyone labelled them here."""
    on_page: bool = False
    """Its owner labels on the backend's own page, so it has no project."""
    sampled: set[str] = set()
    """Where work is dealt on demand, the items that were dealt as part of the random sample."""
    skipped: set[str] = set()
    """There too, those that its owner skipped."""
    waiting_since: float = 0
    """When its owner was last given work after having none."""
    quit_at: float = 0
    """When its owner was last found to have stopped with work left."""

    @property
    def name(self) -> str:
        return batch_name(self.stage, self.number, self.annotator)

    @property
    def reported_setup(self) -> str:
        """The setup in outputs, where training and adjudication must not pass for `no-pre` work."""
        return {TRAINING: f"{TRAINING}-{self.number}", ADJUDICATION: ADJUDICATION}.get(self.stage, self.setup)

    def withdraw(self, keys: set[str]) -> None:
        self.withdrawn |= keys.intersection(self.items)
        self.items = [key for key in self.items if key not in keys]

    def add(self, keys: list[str]) -> None:
        self.items += keys
        self.withdrawn.difference_update(keys)


class Terms(BaseModel, frozen=True):
    """What cannot change once people have begun, by its key in the study file."""

    answer: str = "one"
    scales: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    scheme: tuple[str, ...]
    design: str
    setups: tuple[str, ...]
    context_column: bool


class Plan(BaseModel):
    """Everything that was dealt."""

    name: str
    terms: Terms
    labels_per_text: int = 0
    """0 in a Latin square, where everyone labels everything."""
    batches: list[Batch] = []
    sets: dict[str, int] = {}
    """In a Latin square, each item's set."""
    rows: dict[str, int] = {}
    """In a Latin square, each person's row."""
    departed: set[str] = set()
    votes: dict[str, str] = {}
    """For each item under adjudication, the votes as the adjudicator sees them."""
    owed: set[str] = set()
    """Items for which one more label was bought, and which nobody was left to take."""
    ids: dict[str, str] = {}
    """The user's own id for each item, by which it is still known once its row has been changed."""
    on_demand: bool = False
    """Whether the work is dealt while people work. Its batches are then called hands, and are stored apart."""
    texts: int = 0
    """If so, how many there are to label."""
    extra_seeds: set[str] = set()
    """If so, the seeds that are none of those texts."""
    budget: int | None = None
    sample: dict[str, int] = {}
    """In an adaptive study, the texts of the random sample in order, each with its number of blind labels."""
    raised: dict[str, int] = {}
    """If so, the items for which more labels were bought, each with the number that it is to reach."""

    def take_hands(self, hands: Mapping[str, Batch]) -> None:
        """Put the hands as they are now in place of the work that the plan holds."""
        empty = {
            batch.annotator: Batch(annotator=batch.annotator, stage="work", setup=batch.setup, on_page=batch.on_page)
            for batch in self.stage("work")
        }
        self.batches = [*(batch for batch in self.batches if batch.stage != "work"), *(empty | dict(hands)).values()]

    def labels_held(self) -> Counter[str]:
        """By item, the answers that the hands have given or have yet to give."""
        return Counter(key for hand in self.stage("work") for key in hand.items if key not in hand.skipped)

    def stage(self, stage: Stage) -> Iterator[Batch]:
        return (batch for batch in self.batches if batch.stage == stage)

    def items(self, stage: Stage) -> set[str]:
        return set().union(*(batch.items for batch in self.stage(stage)))

    @property
    def annotators(self) -> list[str]:
        """Everyone who was ever dealt work, in order of joining."""
        return list(dict.fromkeys(batch.annotator for batch in self.stage("work")))

    @property
    def with_projects(self) -> list[str]:
        """Those of them who label in Label Studio."""
        return list(dict.fromkeys(batch.annotator for batch in self.stage("work") if not batch.on_page))

    def in_working_order(self) -> list[Batch]:
        """The batches that become projects, person by person: training, then the work, then any adjudication."""
        people = list(dict.fromkeys([*self.annotators, *(batch.annotator for batch in self.batches)]))
        stages = get_args(Stage)
        return sorted(
            (batch for batch in self.batches if not batch.on_page),
            key=lambda batch: (people.index(batch.annotator), stages.index(batch.stage), batch.number),
        )


@dataclass
class Work:
    """What has been done, as far as dealing needs to know. Batches go by name."""

    labelled: dict[str, set[str]] = field(default_factory=dict)
    skipped: dict[str, set[str]] = field(default_factory=dict)
    seen_by: dict[str, set[str]] = field(default_factory=dict)
    """For each item, the accounts that labelled or skipped it, in whichever project."""
    texts: dict[str, str] = field(default_factory=dict)
    """The text of each of those items, as Label Studio has it."""

    def unlabelled(self, batch: Batch) -> list[str]:
        done = self.labelled.get(batch.name, set())
        return [key for key in batch.items if key not in done]

    def waiting(self, batch: Batch) -> list[str]:
        """The items that the batch's stream has yet to show, in order."""
        if batch.name not in self.skipped:
            return self.unlabelled(batch)
        return [key for key in self.unlabelled(batch) if key not in self.skipped[batch.name]]


def late_seeds(seeds: list[str], new_texts: int) -> tuple[list[str], list[str]]:
    """The seeds that can be dealt now, and a note on any that must wait.

    New tasks go to the end of a project, where a run of seeds would stand out. So they go in only
    among at least as many new texts.

    >>> late_seeds(["a", "b", "c"], new_texts=2)[0]
    ['a', 'b']
    """
    if len(seeds) <= new_texts:
        return seeds, []
    return seeds[:new_texts], [
        "Some new seeds wait until more texts are added: alone at the end of a project, they would stand out."
    ]
