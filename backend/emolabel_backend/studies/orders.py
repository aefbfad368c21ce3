"""Work that a manager asks for in the browser, kept in the store until a job has done it.

An order never changes, and its id follows from the form that placed it, so placing it twice places it once.
It is waiting for as long as it has no result, which is why a restart loses nothing.
"""

import hashlib
import time
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, Field

from emolabel_backend.models.groups import Group
from emolabel_backend.state.interface import Change, Store, Table

KEPT_SECONDS = 24 * 3600

Call = Literal["create", "redeal", "adjudicate", "close", "revoke", "connect", "download"]


class Order(BaseModel):
    call: Call
    arguments: dict[str, Any] = {}
    study: str | None = None
    """The stored name of the study or project. A new study has none."""
    entries: dict[str, Any] = {}
    """Keys to set in the study file. `annotators` and the keys of `guests` are added to those that it has."""
    uploads: dict[str, str] = {}
    """For `texts` and `seeds`, the id of an attachment. Texts are added to those that the study has."""
    is_preview: bool = False
    title: str = ""
    form: str = ""
    """The page that placed it, which shows `typed` again if the order is refused."""
    typed: dict[str, list[str]] = {}
    placed_at: float = Field(default_factory=time.time)

    def is_about(self, group: Group) -> bool:
        """The order that starts a study, and its previews, know it only by its title."""
        return self.study in group.names or bool(group.roster and self.entries.get("name") == group.roster.name)


class Result(BaseModel):
    problem: str | None = None
    outcome: dict[str, Any] = {}
    study: str | None = None
    """The stored name of the study or project that it made."""


class Step(BaseModel):
    """How far a running order is."""

    description: str
    done: int = 0
    total: int | None = None


class Attachment(BaseModel):
    """An upload, or a download that an order made. Its bytes are in `CONTENTS`."""

    name: str
    made_at: float = Field(default_factory=time.time)
    rows: int = 0
    sample: list[dict[str, str]] = []
    columns: dict[str, str | None] = {}
    """Which columns would be taken for the `text`, `id`, `gold` and `context`."""


ORDERS = Table("orders", Order)
RESULTS = Table("order-results", Result)
STEPS = Table("order-steps", Step)
ATTACHMENTS = Table("attachments", Attachment)
CONTENTS = "attachment-contents"


def id_of(*parts: str | bytes) -> str:
    digests = (hashlib.sha256(part if isinstance(part, bytes) else part.encode()).digest() for part in parts)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:24]


def place(store: Store, order: Order, occasion: str) -> str:
    """Store the order, unless the same was placed on this `occasion` before, and return its id."""
    order_id = id_of(occasion, order.model_dump_json(exclude={"placed_at", "typed"}))
    store.setdefault(ORDERS.name, order_id, order.model_dump_json().encode())
    return order_id


def confirmation_of(preview_id: str) -> str:
    """The id of the order that carries out a preview. There can be only one."""
    return id_of("confirmed", preview_id)


def confirm(store: Store, preview_id: str, preview: Order) -> str:
    order = preview.model_copy(update={"is_preview": False, "placed_at": time.time()})
    store.setdefault(ORDERS.name, confirmation_of(preview_id), order.model_dump_json().encode())
    return confirmation_of(preview_id)


def waiting_orders(store: Store) -> dict[str, Order]:
    """Oldest first."""
    waiting = store.keys(ORDERS.name) - store.keys(RESULTS.name)
    return dict(sorted(ORDERS.get_many(store, waiting).items(), key=lambda each: each[1].placed_at))


def attached(attachment_id: str, attachment: Attachment, content: bytes) -> list[Change]:
    return [ATTACHMENTS.put(attachment_id, attachment), Change(CONTENTS, attachment_id, content)]


def dropped(ids: set[str]) -> list[Change]:
    """What removes these orders and attachments."""
    tables = (ORDERS.name, RESULTS.name, STEPS.name, ATTACHMENTS.name, CONTENTS)
    return [Change(table, each, None) for table in tables for each in ids]


def dropped_orders(store: Store, is_unwanted: Callable[[Order], bool]) -> list[Change]:
    """What removes some orders, with their uploads and downloads, which hold texts."""
    orders = {order_id: order for order_id, order in ORDERS.read(store).items() if is_unwanted(order)}
    return dropped({*orders, *(upload for order in orders.values() for upload in order.uploads.values())})


def expired(store: Store) -> list[Change]:
    """What removes all that is over `KEPT_SECONDS` old, unless a waiting order needs it."""
    before, waiting = time.time() - KEPT_SECONDS, waiting_orders(store)
    old = {order_id for order_id, order in ORDERS.read(store).items() if order.placed_at < before}
    old |= {each for each, attachment in ATTACHMENTS.read(store).items() if attachment.made_at < before}
    return dropped(old - {*waiting, *(upload for order in waiting.values() for upload in order.uploads.values())})
