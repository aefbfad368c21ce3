"""What a guest does on their page. Each step is stored before it returns, and can safely be asked for twice."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Self

from pydantic import BaseModel, Field

from emolabel_backend.state.interface import Change
from emolabel_backend.studies.guests.door import Door
from emolabel_backend.studies.guests.places import check_room, counting_places, is_among
from emolabel_backend.studies.guests.tables import Answered, Card, Guest, Queue, Step
from emolabel_config.answer import Answer, join_labels
from emolabel_config.results import Response
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.qualifying import Feedback, give_feedback, passes

UNDO_SECONDS = 30
# The one on screen, and the one that is shown while its answer travels.
_TASKS_SENT = 2
# A longer gap between two steps is a break, and counts as this much work.
_LONGEST_STEP_SECONDS = 120
_LONGEST_VIEW_SECONDS = 3600
# In an adaptive study, more work can follow from the answers that are just coming in.
_DRY_SECONDS = 5


class Undone(BaseModel):
    item: str


class Given(BaseModel):
    """What the page sends about a text."""

    item: str
    answer: dict[str, Annotated[float, Field(allow_inf_nan=False)]] | None
    """Each label with its level. Empty is "No emotion", and None a skip."""
    opened_other: bool = False
    seconds: float = Field(ge=0, allow_inf_nan=False)


class Shown(BaseModel):
    """All that a browser learns of a task."""

    item: str
    text: str
    context: str
    shortlist: tuple[str, ...]


class State(BaseModel):
    step: str
    tasks: list[Shown] = []
    done: int = 0
    total: int | None = None
    undo: str | None = None
    """The item whose answer can be taken back."""
    undo_seconds: int = UNDO_SECONDS
    is_dry: bool = False
    feedback: Feedback | None = None


@dataclass
class Visit:
    """One request by a guest's own link."""

    door: Door
    own_id: str
    secret: str
    guest: Guest

    @classmethod
    def of(cls, door: Door, own_id: str, secret: str) -> Self | None:
        guest = door.tables.guests.get(door.tables.store, own_id)
        is_valid = guest and not guest.is_revoked and is_among(secret, [guest.secret, *guest.stand_ins])
        return cls(door, own_id, secret, guest) if guest and is_valid else None

    @property
    def is_owner(self) -> bool:
        return self.secret == self.guest.secret

    @property
    def code(self) -> str:
        """Empty until the end, and for any browser but the guest's own or the one that did the last of the work."""
        return self.guest.code if self.is_owner or self.secret == self.guest.answered_with else ""

    def state(self) -> State:
        guest, is_closed = self.guest, self.door.is_closed
        queue = self.door.tables.queues.get(self.door.tables.store, self.own_id) or Queue()
        cards = [] if is_closed else queue.from_position(guest.position)
        is_dry = not cards and time.time() > (queue.dry_since or time.time()) + _DRY_SECONDS
        if guest.is_present and guest.source != "annotator" and (is_closed or (guest.step == "work" and is_dry)):
            with self._changing() as (guest, changes):
                changes += self._end(guest)
        if guest.is_away:
            return State(step="away")
        if guest.step == "qualifying" and not is_closed:
            left = self._left_to_practise()
            tasks = [_shown(self.door.card(key)) for key in left[:1]]
            return State(
                step=guest.step, tasks=tasks, done=len(guest.practised), total=len(guest.practised) + len(left)
            )
        if guest.step != "work":
            return State(step=guest.step)
        return State(
            step=guest.step,
            tasks=list(map(_shown, cards[:_TASKS_SENT])),
            done=guest.done,
            total=guest.quota,
            undo=self._undoable(),
            is_dry=is_dry or is_closed,
        )

    def go_on(self) -> None:
        """From a page of words to what follows it. Someone who was away takes a place again."""
        returns = self.guest.is_away
        with counting_places(self.door) if returns else nullcontext(), self._changing() as (guest, _):
            if returns and guest.is_away:
                if guest.source != "annotator":
                    check_room(self.door, is_new=False)
                guest.is_away = False
            if guest.step in ("instructions", "qualifying"):
                guest.step = "qualifying" if self._left_to_practise() else "work"
            elif guest.step == "qualified":
                guest.step = "work"

    def answer(self, given: Given) -> Feedback | None:
        """Store an answer to the guest's current task. One to any other changes nothing."""
        tables = self.door.tables
        with self._changing() as (guest, changes):
            if not guest.is_present or self.door.is_closed:
                return None
            if guest.step == "qualifying":
                return self._practise(guest, given, changes)
            cards = (tables.queues.get(tables.store, self.own_id) or Queue()).from_position(guest.position)
            if guest.step == "work" and cards and cards[0].item == given.item:
                changes += tables.post_last(guest)
                guest.last, guest.answered_with = self._answered(cards[0], given), self.secret
                guest.position, guest.done = cards[0].number + 1, guest.done + 1
                guest.skipped += [given.item] * (given.answer is None)
                if guest.done == guest.quota:
                    changes += self._end(guest)
        return None

    def undo(self, item: str) -> None:
        with self._changing() as (guest, _):
            if item == self._undoable() and guest.is_present and not self.door.is_closed:
                guest.last, guest.position, guest.done = None, guest.position - 1, guest.done - 1
                guest.skipped = [key for key in guest.skipped if key != item]

    def _undoable(self) -> str | None:
        last = self.guest.last
        return last["data"]["item"] if last and self.secret == self.guest.answered_with else None

    def _left_to_practise(self) -> list[str]:
        return [key for key in self.door.qualifying(self.guest) if key not in self.guest.practised]

    def _practise(self, guest: Guest, given: Given, changes: list[Change]) -> Feedback | None:
        if given.answer is None or [given.item] != (left := self._left_to_practise())[:1]:
            return None
        practice = self.door.qualifying(guest)[given.item]
        guest.last, guest.answered_with = self._answered(self.door.card(given.item), given, practice.round), self.secret
        changes += self.door.tables.post_last(guest)
        feedback = give_feedback(self.door.question, practice.expected, Answer(given.answer))
        guest.practised[given.item] = feedback.is_right
        if len(left) == 1:
            is_in = guest.source == "annotator" or passes(guest.practised.values(), self.door.guests.pass_mark)
            guest.step = "qualified"
            changes += [] if is_in else self._end(guest, "screened out")
        return feedback

    def _answered(self, card: Card, given: Given, training_round: int = 0) -> Answered:
        answer, shown = None if given.answer is None else Answer(given.answer), _shown(card).shortlist
        result = self.door.question.encode(Response(answer, shown, given.opened_other and bool(shown)))
        data = card.model_dump(include={"item", "text", "setup", *["context"] * self.door.study.settings.has_context})
        data |= {
            "suggested": join_labels(card.suggested),
            "guest": self.guest.name,
            "round": training_round,
            "answered_at": datetime.now(UTC).isoformat(),
            "receipt": f"r{secrets.token_hex(8)}",
        }
        seconds = min(given.seconds, _LONGEST_VIEW_SECONDS)
        annotation = {"result": result, "lead_time": seconds, "was_cancelled": answer is None, "ground_truth": False}
        return {"data": data, "annotations": [annotation]}

    def _end(self, guest: Guest, step: Step = "finished") -> list[Change]:
        """The study's own code may approve a payment, so it is only for those who finish."""
        if guest.is_present:
            shared = self.door.guests.code if step == "finished" else self.door.guests.screened_out_code
            guest.step, guest.code = step, shared or f"C{secrets.token_hex(4).upper()}X"
        return self.door.tables.post_last(guest)

    @contextmanager
    def _changing(self) -> Iterator[tuple[Guest, list[Change]]]:
        """Only a step that changes something counts as work, so an open page neither earns nor keeps a place."""
        with self.door.tables.changing(self.own_id) as (guest, changes):
            self.guest, before, now = guest, (guest.step, guest.is_away, guest.done, len(guest.practised)), time.time()
            yield guest, changes
            if before != (guest.step, guest.is_away, guest.done, len(guest.practised)):
                guest.active_seconds += 0 if before[1] else min(now - guest.seen_at, _LONGEST_STEP_SECONDS)
                guest.seen_at = now


def _shown(card: Card) -> Shown:
    shortlist = () if card.setup == NO_SHORTLIST else card.suggested
    return Shown(item=card.item, text=card.text, context=card.context, shortlist=shortlist)
