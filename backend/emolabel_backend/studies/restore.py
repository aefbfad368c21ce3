"""Catching a restored study up with what was dealt and answered after its copy was made.

Label Studio has all of that. Without this, guests would be asked again and paid for too little, and tasks that no
hand holds would outlast the budget. Where nothing was lost it changes nothing.
"""

import time

import pandas as pd

from emolabel_backend.studies.guests.links import guest_id
from emolabel_backend.studies.guests.tables import Guest, Tables, guests_project
from emolabel_backend.studies.hands import dealing, stock_of
from emolabel_backend.studies.record import Record
from emolabel_backend.studies.session import Session
from emolabel_backend.studies.study import Study
from emolabel_models.studies.dealer import Stock
from emolabel_models.studies.material import BATCH, KEY
from emolabel_models.studies.plan import batch_name


def catch_up_hands(session: Session, record: Record) -> None:
    """For a study that is dealt on demand, and whose annotations are up to date."""
    stock = stock_of(session.settings, session.material, record.plan, record.ledger)
    for batch in record.plan.stage("work"):
        made = record.ledger.projects.get(batch.name)
        if made and batch.name in session.projects and session.gateway.counts(made.id).tasks != made.size:
            keys = {task["data"].get("item") for task in session.gateway.tasks(made.id, annotations=False)}
            with dealing(record.store, record.name, stock) as (dealer, _):
                hand = dealer.hand(batch.annotator, batch.setup)
                dealer.restore(hand, keys.difference(hand.withdrawn))
    study = Study(record.store, record.name, brief=True)
    if shared := guests_project(study.roster):
        rows = study.pulled.rows
        # What is not delivered yet may still be undone.
        rows = rows[(rows["project"] == shared.id) & (rows["task_id"] > 0)]
        tables = Tables(record.store, record.name)
        known = {guest.name: (own_id, guest.done) for own_id, guest in tables.guests.read(record.store).items()}
        for name, own in rows[rows[BATCH] == batch_name("work", 1, "") + rows["annotator"]].groupby("annotator"):
            own_id, done = known.get(str(name)) or (guest_id(record.store, record.name, str(name)), 0)
            if own[KEY].nunique() > done:
                lost = Guest(name=str(name), source="unknown", quota=stock.stint, is_away=True)
                record.store.setdefault(tables.guests.name, own_id, lost.model_dump_json().encode())
                _catch_up_guest(session, tables, stock, own_id, own)


def _catch_up_guest(session: Session, tables: Tables, stock: Stock, own_id: str, rows: pd.DataFrame) -> None:
    answered, settings = set(rows[KEY]), session.settings
    with tables.changing(own_id) as (guest, changes), dealing(tables.store, tables.name, stock) as (dealer, also):
        changes += tables.post_last(guest)
        guest.done, guest.skipped, guest.seen_at = len(answered), rows[KEY][rows["was_cancelled"]].tolist(), time.time()
        guest.step = "work"
        if guest.quota and guest.done >= guest.quota and settings.guests:
            guest.step, guest.is_away, guest.code = "finished", False, settings.guests.code or ""
        hand = dealer.hand(guest.name, settings.chosen_setups[0], on_page=True)
        dealer.restore(hand, answered)
        dealer.skip(hand, guest.skipped)
        dealer.take_back(hand, set(hand.items) - answered)
        also.append(tables.queues.drop(own_id))
