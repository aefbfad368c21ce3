"""Topping up the hands of those who label in Label Studio, for a command and for the backend's job.

A hand is stored before its project is filled, and a project is only ever made to match its hand. So whenever this is
killed, the next run finishes it, and deals nothing twice.
"""

import time
from collections.abc import Collection

from emolabel_backend.studies.hands import dealing
from emolabel_backend.studies.record import Record
from emolabel_backend.studies.study import Study
from emolabel_models.studies.dealer import Stock
from emolabel_models.studies.material import BATCH
from emolabel_models.studies.queues import Queues


def top_up_hands(record: Record, stock: Stock, with_projects: Collection[str]) -> bool:
    """Deal, and put the hands as they then are into the record's plan. Returns whether any queue has tasks.

    Args:
        record: The study, whose lock is held.
        stock: What there is to deal.
        with_projects: The batches whose projects are on the server.
    """
    plan, study = record.plan, Study(record.store, record.name)
    study.record = record
    work, rows = study.pulled.work(for_dealing=True), study.pulled.rows
    answered_at = {str(batch): float(at) for batch, at in rows.groupby(BATCH)["changed_at"].max().items()}
    with dealing(record.store, record.name, stock) as (dealer, _):
        for batch in plan.stage("work"):
            dealer.hand(batch.annotator, batch.setup, on_page=batch.on_page)
        hands = [hand for hand in dealer.hands.values() if hand.name in with_projects]
        for hand in dealer.hands.values():
            is_at_work = hand.on_page and hand.annotator not in stock.departed and not record.ledger.closed
            if hand.name not in with_projects:
                dealer.take_back(hand, [key for key in work.waiting(hand) if not (is_at_work and key in stock.keys)])
        Queues(dealer, hands, work, answered_at, time.time()).top_up(with_guests=any(plan.stage("guests")))
    plan.take_hands(dealer.hands)
    return any(map(work.waiting, hands))
