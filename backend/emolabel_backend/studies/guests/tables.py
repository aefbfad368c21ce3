"""What a store keeps of a study's guests."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from pydantic import BaseModel, Field

from emolabel_backend.models.groups import Member, Roster
from emolabel_backend.state.interface import Change, Store, Table
from emolabel_backend.state.marks import CHANGED, mark
from emolabel_backend.studies.client import shared_lock
from emolabel_backend.studies.imports import SentImport
from emolabel_backend.studies.record import GUEST_TABLES, own_table

type Source = Literal["prolific", "mturk", "volunteer", "annotator", "unknown"]
"""It is unknown for someone of whom a restored study has only the answers."""
type Step = Literal["instructions", "qualifying", "qualified", "work", "finished", "screened out"]
type Answered = dict[str, Any]
"""A task with one annotation, as Label Studio imports it. `data.receipt` is its own, and `data.guest` says whose."""


def new_secret() -> str:
    return secrets.token_hex(16)


class Card(BaseModel, frozen=True):
    """One task, ready to be shown."""

    number: int = 0
    item: str
    text: str
    context: str = ""
    setup: str
    suggested: tuple[str, ...] = ()
    """What the model ranked first, which a blind task does not show."""


class Queue(BaseModel):
    """A guest's next tasks, after the one that undo could bring back. Only the job writes it."""

    cards: list[Card] = []
    revision: int = 0
    """That of the plan when it was last compared with their hand."""
    dry_since: float | None = None
    """Since when the dealer has had nothing more for them."""

    def from_position(self, position: int) -> list[Card]:
        return [card for card in self.cards if card.number >= position]


class Guest(BaseModel):
    """A worker, a volunteer or a named annotator with a link of their own. Change it only while it is locked."""

    name: str
    source: Source
    secret: str = Field(default_factory=new_secret)
    stand_ins: list[str] = []
    """The secrets of browsers that came back with the worker's id alone. They can carry on, and read nothing."""
    submission: str = ""
    """Prolific's session or Mechanical Turk's assignment, which only the worker and the platform know."""
    submit_to: str = ""
    quota: int | None = None
    step: Step = "instructions"
    is_away: bool = False
    is_revoked: bool = False
    practised: dict[str, bool] = {}
    """By item of the qualifying round, whether the answer was near enough."""
    position: int = 0
    """Cards with a lower number are done."""
    done: int = 0
    """Answers and skips."""
    skipped: list[str] = []
    last: Answered | None = None
    """The answer that undo can take back. It goes to the outbox once it no longer can."""
    answered_with: str = ""
    """The secret that the latest answer came with."""
    code: str = ""
    seen_at: float = 0
    active_seconds: float = 0

    @property
    def has_ended(self) -> bool:
        return self.step in ("finished", "screened out")

    @property
    def is_present(self) -> bool:
        return not (self.has_ended or self.is_away or self.is_revoked)

    @property
    def has_a_place(self) -> bool:
        return self.source != "annotator" and (self.is_present or (self.step == "finished" and not self.is_revoked))


class Tables:
    """Those of one study. Guests and queues go by the guest's id, and the outbox by receipt."""

    def __init__(self, store: Store, name: str) -> None:
        self.store, self.name = store, name
        guests, queues, outbox, sent, self.join_secret = (own_table(name, what) for what in GUEST_TABLES)
        self.guests, self.queues = Table(guests, Guest), Table(queues, Queue)
        self.outbox, self.sent = Table[Answered](outbox, dict[str, Any]), Table(sent, SentImport)

    @contextmanager
    def changing(self, guest_id: str) -> Iterator[tuple[Guest, list[Change]]]:
        """Lock a guest, and store in one write what the block does to them and adds to the list."""
        with shared_lock(self.store, f"guest {guest_id} of {self.name}"):
            before = self.guests.get_many(self.store, [guest_id])[guest_id]
            guest, changes = before.model_copy(deep=True), list[Change]()
            yield guest, changes
            if guest != before or changes:
                self.store.write([self.guests.put(guest_id, guest), *changes, mark(CHANGED, self.name)])

    def post_last(self, guest: Guest) -> list[Change]:
        """End the chance to undo."""
        last, guest.last = guest.last, None
        return [self.outbox.put(last["data"]["receipt"], last)] if last else []

    def undelivered(self) -> list[Answered]:
        """Answers move from a guest to the outbox to the mirror. Read in that order, none can be missed."""
        held = [guest.last for guest in self.guests.read(self.store).values() if guest.last]
        return [*held, *self.outbox.read(self.store).values()]


def guests_project(roster: Roster | None) -> Member | None:
    """The one project that holds the answers, if the study has guests."""
    return next((member for member in roster.projects if member.stage == "guests"), None) if roster else None
