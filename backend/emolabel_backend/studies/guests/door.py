"""A study as its guests meet it: what it asks of them, and how much."""

import math
from dataclasses import dataclass

from emolabel_backend.state.interface import Store
from emolabel_backend.studies.guests.tables import Card, Guest, Tables
from emolabel_backend.studies.hands import OnDemand, on_demand
from emolabel_backend.studies.record import LEDGERS
from emolabel_config.question import Question
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.dealer import SEED_SHARE
from emolabel_models.studies.guests import GUESTS, Guests
from emolabel_models.studies.keys import shuffled
from emolabel_models.studies.plan import batch_name

_MOST_SEEDS_TO_QUALIFY = 10


@dataclass(frozen=True)
class Practice:
    """A text of the qualifying round."""

    round: int
    expected: str


@dataclass(frozen=True)
class Door:
    tables: Tables
    study: OnDemand
    guests: Guests
    is_closed: bool

    @property
    def question(self) -> Question:
        return self.study.settings.asked

    @property
    def quota(self) -> int:
        """How many texts a guest who joins now is to label, seeds included."""
        stock, people = self.study.stock, self.guests.places + len(self.study.settings.annotators)
        share = math.ceil((stock.budget or len(stock.texts) * stock.labels_per_text) / people)
        seeds = stock.seeds_per_person or math.ceil(share * SEED_SHARE / (1 - SEED_SHARE))
        return self.guests.answers or share + (0 if stock.budget else min(seeds, len(stock.seeds)))

    def qualifying(self, guest: Guest | None = None) -> dict[str, Practice]:
        """By item: the study's training rounds or, for a guest of a study without any, a third of its seeds."""
        plan, material = self.study.plan, self.study.material
        owner = guest.name if guest and guest.source == "annotator" else GUESTS
        rounds = [batch for batch in plan.stage("training") if batch.annotator == owner]
        if rounds or owner != GUESTS:
            return {key: Practice(batch.number, material.practice[key]) for batch in rounds for key in batch.items}
        count = min(len(material.seeds) // 3, _MOST_SEEDS_TO_QUALIFY)
        return {key: Practice(1, material.seeds[key]) for key in shuffled(material.seeds, plan.name, GUESTS)[:count]}

    def card(self, key: str, setup: str = NO_SHORTLIST, number: int = 0) -> Card:
        text, context = (str(self.study.material.items.at[key, column]) for column in ("text", "context"))
        return Card(number=number, item=key, text=text, context=context, setup=setup)


def door_of(store: Store, name: str) -> Door | None:
    """None unless the backend has a study of this name, with guests."""
    ledger = LEDGERS.get(store, name)
    if not (ledger and batch_name("guests", 1, GUESTS) in ledger.projects):
        return None
    study = on_demand(store, name)
    return Door(Tables(store, name), study, study.settings.guests, ledger.closed) if study.settings.guests else None
