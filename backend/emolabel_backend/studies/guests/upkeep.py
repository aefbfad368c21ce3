"""Keeping a few tasks ahead of each guest, and taking back those of guests who have gone."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime

from emolabel_backend.studies.guests.door import Door
from emolabel_backend.studies.guests.tables import Card, Guest, Queue
from emolabel_backend.studies.guests.visit import UNDO_SECONDS
from emolabel_backend.studies.hands import dealing
from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.dealer import Dealer

type Rank = Callable[[Sequence[Card]], list[tuple[str, ...]]]
"""Gives each card's shortlist."""

# Few, so that a small pool still has work for everyone, and shortlists come from a recent model.
_MOST_AHEAD = 8
_FEWEST_AHEAD = 5


def tend(door: Door, rank: Rank) -> None:
    """Do all that is due for a study's guests. After a kill, the next call finds what is left."""
    tables, store = door.tables, door.tables.store
    guests, queues = tables.guests.read(store), tables.queues.read(store)
    for own_id, guest in guests.items():
        if _is_idle(door, guest) or _is_past_undo(guest) or (own_id in queues and not guest.is_present):
            _settle(door, own_id)
    due = [key for key, guest in guests.items() if _is_due(door, guest, queues.get(key, Queue()))]
    if not due or door.is_closed:
        return
    with dealing(store, tables.name, door.study.stock) as (dealer, also):
        at_work = {key: guest for key, guest in tables.guests.get_many(store, due).items() if guest.is_present}
        queues = tables.queues.get_many(store, at_work)
        new = {key: _top_up(door, dealer, guest, queues.get(key, Queue())) for key, guest in at_work.items()}
        unranked = [card for _, cards in new.values() for card in cards]
        shortlists = iter(rank(unranked) if unranked else ())
        for key, (queue, cards) in new.items():
            queue.cards += [card.model_copy(update={"suggested": next(shortlists)}) for card in cards]
            if queue != queues.get(key):
                also.append(tables.queues.put(key, queue))


def _is_idle(door: Door, guest: Guest) -> bool:
    return guest.is_present and time.time() > guest.seen_at + 60 * door.guests.idle_minutes


def _is_past_undo(guest: Guest) -> bool:
    if not guest.last:
        return False
    return time.time() > datetime.fromisoformat(guest.last["data"]["answered_at"]).timestamp() + UNDO_SECONDS


def _is_due(door: Door, guest: Guest, queue: Queue) -> bool:
    is_at_work = guest.is_present and guest.step in ("qualified", "work")
    return is_at_work and (_wanted(guest, queue) > 0 or queue.revision != door.study.revision)


def _wanted(guest: Guest, queue: Queue) -> int:
    ahead = len(queue.from_position(guest.position))
    most = _MOST_AHEAD if guest.quota is None else min(_MOST_AHEAD, guest.quota - guest.done)
    return most - ahead if ahead <= _FEWEST_AHEAD else 0


def _settle(door: Door, own_id: str) -> None:
    """Under the guest's lock, so that a task is never both answered and taken back."""
    tables, store = door.tables, door.tables.store
    with tables.changing(own_id) as (guest, changes):
        guest.is_away = guest.is_away or _is_idle(door, guest)
        if _is_past_undo(guest) or not guest.is_present:
            changes += tables.post_last(guest)
        if not guest.is_present and (queue := tables.queues.get(store, own_id)):
            with dealing(store, tables.name, door.study.stock) as (dealer, also):
                hand = dealer.hand(guest.name, door.study.settings.chosen_setups[0], on_page=True)
                dealer.skip(hand, guest.skipped)
                dealer.take_back(hand, [card.item for card in queue.from_position(guest.position)])
                also += [tables.queues.drop(own_id), tables.guests.put(own_id, guest), *changes]


def _top_up(door: Door, dealer: Dealer, guest: Guest, queue: Queue) -> tuple[Queue, list[Card]]:
    """The queue with the cards that it keeps, and the new ones."""
    hand = dealer.hand(guest.name, door.study.settings.chosen_setups[0], on_page=True)
    dealer.skip(hand, guest.skipped)
    # A command may have withdrawn some.
    held = set(hand.items)
    cards = [card for card in queue.from_position(guest.position - 1) if card.item in held]
    kept = Queue(cards=cards, revision=door.study.revision)
    keys = dealer.deal(hand, wanted := _wanted(guest, kept), length=guest.quota, seen=guest.practised)
    if wanted > 0 and not keys:
        kept.dry_since = queue.dry_since or time.time()
    first = max([guest.position, *(card.number + 1 for card in queue.cards)])
    setups = [NO_SHORTLIST if key in hand.blind else hand.setup for key in keys]
    return kept, [door.card(key, setups[place], first + place) for place, key in enumerate(keys)]
