"""Where a study is dealt on demand: who holds what, under one lock for named annotators and guests alike."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from emolabel_backend.state.interface import Change, Store, Table
from emolabel_backend.state.marks import CHANGED, mark
from emolabel_backend.studies.client import shared_lock
from emolabel_backend.studies.hosted import files_version, read_files, unpacked
from emolabel_backend.studies.record import DEALING, LEDGERS, PLANS, Ledger, hands_table, own_table
from emolabel_config.errors import EmoLabelError
from emolabel_models.studies.dealer import Dealer, Stock
from emolabel_models.studies.material import Material, read_material
from emolabel_models.studies.plan import Batch, Plan
from emolabel_models.studies.study_file import StudyFile, read_study


@dataclass(frozen=True)
class OnDemand:
    """What dealing needs, and that changes only when the study is published. Do not change it."""

    settings: StudyFile
    material: Material
    plan: Plan
    """With empty hands, and without the user's ids."""
    stock: Stock
    files: str
    revision: int


_loaded: dict[tuple[Store, str], OnDemand] = {}
_loading = threading.Lock()


def on_demand(store: Store, name: str) -> OnDemand:
    """A study's files and plan. A large study takes seconds to read, so each process keeps them."""
    ledger, files = LEDGERS.get(store, name), files_version(store, name)
    if (kept := _loaded.get((store, name))) and ledger and (kept.files, kept.revision) == (files, ledger.revision):
        return kept
    with _loading:
        kept = _loaded.pop((store, name), None)
        if ledger and kept and (kept.files, kept.revision) == (files, ledger.revision):
            return _loaded.setdefault((store, name), kept)
        if ledger is None or (plan := PLANS.get(store, name)) is None:
            raise EmoLabelError("The backend has no plan of this study. Run emolabel create on its study file.")
        if kept and kept.files == files:
            settings, material = kept.settings, kept.material
        else:
            with unpacked(read_files(store, name)) as path:
                settings = read_study(path)
                material = read_material(settings)
        plan.ids = {}
        plan.take_hands({})
        stock = stock_of(settings, material, plan, ledger)
        return _loaded.setdefault((store, name), OnDemand(settings, material, plan, stock, files, ledger.revision))


def stock_of(settings: StudyFile, material: Material, plan: Plan, ledger: Ledger) -> Stock:
    """A closed study has nothing to spend."""
    stock = Stock.of(settings, material, plan)
    return replace(stock, budget=0) if ledger.closed else stock


def read_hands(store: Store, name: str, people: Iterable[str] | None = None) -> dict[str, Batch]:
    """Everyone's hand, or those of some `people`."""
    return hands_table(name).read(store) if people is None else hands_table(name).get_many(store, people)


def wanted_table(name: str) -> Table[dict[str, int]]:
    """Under "wanted", the items that most need an answer, as a `Dealer` takes them."""
    return Table(own_table(name, DEALING), dict[str, int])


@contextmanager
def dealing(store: Store, name: str, stock: Stock) -> Iterator[tuple[Dealer, list[Change]]]:
    """The study's dealer, and a list for changes that are to be stored in one write with the hands."""
    with shared_lock(store, f"hands of {name}"):
        dealer = Dealer(stock, read_hands(store, name).values(), wanted_table(name).get(store, "wanted") or {})
        changes: list[Change] = []
        yield dealer, changes
        changes += [hands_table(name).put(person, dealer.hands[person]) for person in dealer.changed]
        store.write([*changes, mark(CHANGED, name)] if dealer.changed else changes)
