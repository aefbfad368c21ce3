"""A study as its guests meet it: what it asks of them, and how much."""

from dataclasses import dataclass
from functools import lru_cache

from emolabel_backend.state.interface import Store
from emolabel_backend.studies.guests.tables import Card, Guest, Tables
from emolabel_backend.studies.hands import OnDemand, on_demand
from emolabel_backend.studies.hosted import files_version
from emolabel_backend.studies.record import LEDGERS
from emolabel_config.question import Question
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.guests import GUESTS, Guests
from emolabel_models.studies.plan import batch_name
from emolabel_models.studies.qualifying import Practice, qualifying_texts

# Making the tables' parsers takes a sixth of a request's time.
_tables = lru_cache(Tables)


@dataclass(frozen=True)
class Door:
    tables: Tables
    study: OnDemand
    guests: Guests
    is_closed: bool

    @property
    def question(self) -> Question:
        return self.study.settings.asked

    def qualifying(self, guest: Guest | None = None) -> dict[str, Practice]:
        owner = guest.name if guest and guest.source == "annotator" else GUESTS
        return qualifying_texts(self.study.plan, self.study.material, owner)

    def card(self, key: str, setup: str = NO_SHORTLIST, number: int = 0) -> Card:
        text, context = (str(self.study.material.items.at[key, column]) for column in ("text", "context"))
        return Card(number=number, item=key, text=text, context=context, setup=setup)


def door_of(store: Store, name: str) -> Door | None:
    """None unless the backend has a study of this name, with guests. One that is being restored gets its files last."""
    ledger = LEDGERS.get(store, name)
    if not (ledger and batch_name("guests", 1, GUESTS) in ledger.projects and files_version(store, name)):
        return None
    study = on_demand(store, name)
    return Door(_tables(store, name), study, study.settings.guests, ledger.closed) if study.settings.guests else None
