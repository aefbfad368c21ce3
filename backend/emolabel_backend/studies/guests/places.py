"""Taking a place, and coming back to it."""

import hmac
import time
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from http import HTTPStatus
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from emolabel_backend.state.marks import CHANGED, mark
from emolabel_backend.studies.guests.door import Door
from emolabel_backend.studies.guests.links import guest_id
from emolabel_backend.studies.guests.tables import Guest, Source
from emolabel_backend.studies.hands import read_hands, wanted_table
from emolabel_backend.studies.leaderboard import Identities
from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.dealer import Dealer
from emolabel_models.studies.guests import GUESTS

# Those who leave or fail to qualify give their place back, and stay on record.
JOINS_A_PLACE = 10
_MOST_STAND_INS = 10
_PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"

_PlatformId = Annotated[str, Field(pattern=r"^([A-Za-z0-9][A-Za-z0-9_-]{0,63})?$")]


class NoEntryError(EmoLabelError):
    status = HTTPStatus.FORBIDDEN


class Arrival(BaseModel, frozen=True):
    """What a platform adds to the join link."""

    source: Source
    worker: _PlatformId
    submission: _PlatformId
    submit_to: Literal["", "https://www.mturk.com", "https://workersandbox.mturk.com"]

    @classmethod
    def of(cls, query: Mapping[str, str]) -> Self:
        given = {key.lower(): value.strip() for key, value in query.items()}
        prolific, mturk = given.get("prolific_pid", ""), given.get("workerid", "")
        try:
            return cls.model_validate(
                {
                    "source": "prolific" if prolific else "mturk" if mturk else "volunteer",
                    "worker": prolific or mturk,
                    "submission": given.get("session_id") or given.get("assignmentid", ""),
                    "submit_to": given.get("turksubmitto", "").rstrip("/"),
                }
            )
        except ValidationError:
            raise NoEntryError(
                "The worker's id in this link cannot be read. Open the study from its platform."
            ) from None

    @property
    def is_preview(self) -> bool:
        """Mechanical Turk shows the page to workers who have not accepted it yet."""
        return self.submission == _PREVIEW


def is_among(secret: str, secrets: Collection[str]) -> bool:
    return bool(secret) and any(hmac.compare_digest(secret.encode(), each.encode()) for each in secrets)


def check_room(door: Door, *, is_new: bool = True) -> list[Guest]:
    """Refuse unless there is a place. Returns those who have joined."""
    joined = [guest for guest in door.tables.guests.read(door.tables.store).values() if guest.source != "annotator"]
    places = door.guests.places
    is_full = sum(guest.has_a_place for guest in joined) >= places or (is_new and len(joined) >= JOINS_A_PLACE * places)
    if is_full or door.is_closed:
        raise NoEntryError(door.question.words.closed if door.is_closed else door.question.words.full)
    return joined


def counting_places(door: Door) -> AbstractContextManager[bool]:
    """Take it before any guest's own lock."""
    return door.tables.store.lock(f"places of {door.tables.name}", wait=True)


def join(door: Door, arrival: Arrival, secret: str, remembered: str) -> tuple[str, str]:
    """Give someone who has consented a place, or the one that they had.

    Args:
        door: The study.
        arrival: Who they say that they are.
        secret: A new one, which came with the form. So the same form sent twice takes one place.
        remembered: The secret in their browser's cookie, if any.

    Returns:
        Their id, and the secret for this browser.
    """
    tables, store = door.tables, door.tables.store
    if arrival.is_preview or arrival.worker == GUESTS:
        raise NoEntryError("Accept the task on its platform first.")
    own_id = guest_id(store, tables.name, arrival.worker or secret)
    # Without the dealer's lock, for which a burst of newcomers would take up every thread.
    hands, wanted = read_hands(store, tables.name).values(), wanted_table(tables.name).get(store, "wanted") or {}
    has_work = Dealer(door.study.stock, hands, wanted).has_work_for(door.qualifying())
    with counting_places(door):
        if store.get(tables.guests.name, own_id):
            return own_id, _resume(door, own_id, arrival, secret, remembered)
        if not has_work:
            raise NoEntryError(door.question.words.full)
        taken = {guest.name for guest in check_room(door)}
        guest = Guest(
            name=arrival.worker or Identities(store, tables.name).pseudonym(own_id, taken),
            secret=secret,
            quota=door.study.stock.stint,
            seen_at=time.time(),
            **arrival.model_dump(exclude={"worker"}),
        )
        store.write([tables.guests.put(own_id, guest), mark(CHANGED, tables.name)])
    return own_id, secret


def _resume(door: Door, own_id: str, arrival: Arrival, secret: str, remembered: str) -> str:
    """A worker's id is no secret. With nothing else, it lets someone carry on only where there is no better proof."""
    with door.tables.changing(own_id) as (guest, _):
        if guest.is_revoked:
            raise NoEntryError("The study's manager has ended your part in it.")
        if guest.source == "unknown" and not guest.has_ended:
            guest.source, guest.submission, guest.submit_to = arrival.source, arrival.submission, arrival.submit_to
            return guest.secret
        if is_among(guest.secret, (secret, remembered)) or is_among(guest.submission, [arrival.submission]):
            # Someone who returned an assignment and accepted it anew must hand in the new one.
            if arrival.submission and not guest.has_ended:
                guest.submission = arrival.submission
            return guest.secret
        if guest.submission:
            raise NoEntryError(
                "This id has joined already. Open the study from its platform, or in the browser that you began in."
            )
        if is_among(remembered, guest.stand_ins):
            return remembered
        guest.stand_ins = [*(each for each in guest.stand_ins if each != secret), secret][-_MOST_STAND_INS:]
        return secret
