"""The production design: each text goes to several people, and some assignments are blind."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.keys import shuffled
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Batch, Plan, Work, late_seeds
from emolabel_models.studies.study_file import StudyFile


class Dealer:
    """Hands out items one at a time, on top of what people already hold.

    >>> dealer = Dealer(["ann", "ben", "cy"], {})
    >>> [dealer.deal(item, 2) for item in "xyz"]
    [['ann', 'ben'], ['cy', 'ann'], ['ben', 'cy']]
    """

    def __init__(self, people: Sequence[str], holdings: Mapping[str, Collection[str]]) -> None:
        self._people = list(people)
        self._places = {person: place for place, person in enumerate(people)}
        self._holders: dict[str, list[int]] = {}
        self._loads = np.zeros(len(people))
        self._shared = np.zeros((len(people), len(people)))
        for person, keys in holdings.items():
            for key in keys:
                self._give(key, self._places[person])

    def deal(self, key: str, count: int, barred: Collection[str] = ()) -> list[str]:
        """Up to `count` more people for an item: the least loaded, then the least tied to its holders."""
        holders = self._holders.setdefault(key, [])
        closed = [self._places[person] for person in barred if person in self._places]
        chosen = []
        for _ in range(min(count, len(self._people) - len({*holders, *closed}))):
            shared = self._shared[holders].sum(axis=0)
            cost = self._loads + shared / (shared.max() + 1)
            cost[holders + closed] = np.inf
            place = int(cost.argmin())
            self._give(key, place)
            chosen.append(self._people[place])
        return chosen

    def strangers(self) -> int:
        """How many pairs of people share no item."""
        return int(np.triu(self._shared == 0, k=1).sum())

    def _give(self, key: str, place: int) -> None:
        holders = self._holders.setdefault(key, [])
        for holder in holders:
            self._shared[place, holder] += 1
            self._shared[holder, place] += 1
        holders.append(place)
        self._loads[place] += 1


def deal_overlap(
    plan: Plan, study: StudyFile, material: Material, work: Work, one_more: Collection[str] = ()
) -> list[str]:
    """Bring every text up to its number of labels, and add a label to `one_more`. Returns notes."""
    people = [person for person in study.annotators if person not in plan.departed]
    veterans = [person for person in plan.annotators if person in people]
    newcomers = [person for person in people if person not in veterans]
    plan.batches += [Batch(annotator=person, stage="work", setup=study.chosen_setups[0]) for person in newcomers]
    batches = {batch.annotator: batch for batch in plan.stage("work")}
    added = {person: _seeds_due(study, material, batches[person]) if person in newcomers else [] for person in people}

    holdings = {person: batches[person].items + added[person] for person in people}
    held = Counter(key for person, batch in batches.items() for key in holdings.get(person, batch.items))
    dealer = Dealer(people, holdings)
    short, owed = 0, plan.owed.union(one_more).difference(plan.votes)
    for key in shuffled(material.texts, plan.name, "deal"):
        if (wanted := max(plan.labels_per_text - held[key], int(key in owed))) > 0:
            chosen = dealer.deal(key, wanted, barred=work.seen_by.get(key, ()))
            short += len(chosen) < wanted
            if chosen:
                owed.discard(key)
            for person in chosen:
                added[person].append(key)
    plan.owed = owed & material.texts.keys()
    if veterans and newcomers:
        _share_with_newcomers([batches[person] for person in veterans], newcomers, added, material, work)

    notes = []
    for person in people:
        batch = batches[person]
        if person in veterans:
            due = _seeds_due(study, material, batch, added[person])
            seeds, waiting = late_seeds(due, len(added[person]))
            added[person] += seeds
            notes += waiting
        _add(batch, added[person], 0 if batch.setup == NO_SHORTLIST else study.blind, plan.name)
    if short:
        notes.append(
            f"{short:,} texts lack a label that nobody is left to give, as everyone has them already. "
            "Add an annotator to the study file and run emolabel create."
        )
    if not veterans and (strangers := dealer.strangers()):
        notes.append(
            f"{strangers} pairs of annotators share no text, so they cannot be compared directly. "
            "More texts, more labels_per_text or seeds would join them."
        )
    return list(dict.fromkeys(notes))


def _seeds_due(study: StudyFile, material: Material, batch: Batch, added: Collection[str] = ()) -> list[str]:
    held = material.seeds.keys() & {*batch.items, *added}
    room = (study.seeds_per_person or len(material.seeds)) - len(held)
    return shuffled(material.seeds.keys() - held, study.name, batch.name, "seeds")[: max(room, 0)]


def _share_with_newcomers(
    veterans: list[Batch], newcomers: list[str], added: dict[str, list[str]], material: Material, work: Work
) -> None:
    """Move texts that nobody has reached from the longest queues to the newcomers, until queues are even."""
    queues = {batch.annotator: work.waiting(batch) for batch in veterans}
    lengths = {person: len(queues.get(person, ())) + len(keys) for person, keys in added.items()}
    # The first in a queue may be on its owner's screen.
    movable = {person: [key for key in queue[1:] if key not in material.seeds] for person, queue in queues.items()}
    has = {person: set(added[person]) for person in newcomers}
    taken: dict[str, set[str]] = {person: set() for person in queues}
    while givers := [person for person in movable if movable[person]]:
        giver = max(givers, key=lengths.__getitem__)
        if lengths[giver] <= min(lengths[person] for person in newcomers) + 1:
            break
        key = movable[giver].pop()
        takers = [
            person
            for person in newcomers
            if key not in has[person]
            and person not in work.seen_by.get(key, ())
            and lengths[person] + 1 < lengths[giver]
        ]
        if takers:
            taker = min(takers, key=lengths.__getitem__)
            added[taker].append(key)
            has[taker].add(key)
            taken[giver].add(key)
            lengths[giver] -= 1
            lengths[taker] += 1
    for batch in veterans:
        batch.withdraw(taken[batch.annotator])


def _add(batch: Batch, keys: list[str], blind: float, study_name: str) -> None:
    """Seeds and texts go through the same two shuffles, so neither place nor blindness tells them apart."""
    batch.blind.difference_update(keys)
    batch.add(shuffled(keys, study_name, batch.name))
    due = round(blind * len(batch.items)) - len(batch.blind.intersection(batch.items))
    batch.blind.update(shuffled(keys, study_name, batch.name, "blind")[: max(due, 0)])
