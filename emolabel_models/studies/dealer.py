"""Dealing while people work: the next few items for one person, in an adaptive study or one with guests.

Whatever the design, the work is a queue of items, each with the number of labels that it is to reach. An item has
as many labels, given or to come, as there are hands that hold it.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, repeat
from random import Random
from typing import Self

from emolabel_models.setups import NO_SHORTLIST
from emolabel_models.studies.keys import fingerprint, shuffled
from emolabel_models.studies.material import Material
from emolabel_models.studies.plan import Batch, Plan
from emolabel_models.studies.study_file import DEFAULT_LABELS_PER_TEXT, StudyFile

SEED_SHARE = 0.1
SKIPS_TO_GIVE_UP = 3
# With three labels for one text in four, half of the sample's answers can be compared with another.
_SHARED_ONE_IN = 4
# The sample runs ahead of its share, so that it is whole before the money ends.
_SAMPLE_LEAD = 1.25
_SEED_HORIZON = 20
_STINTS_IN_ROUNDS = 2


@dataclass(frozen=True)
class Stock:
    """What there is to deal. It changes only with the study's files and plan, so it can be kept.

    Attributes:
        texts: Every text's key, in a random order.
        seeds: The seeds' keys.
        labels_per_text: What each text is to get, whether or not it is wanted.
        budget: The most answers, seeds included. None for no limit.
        sample: The share of the budget that goes to the random sample.
        sampled: The sample's texts in order, each with its number of blind labels.
        blind: The share of the other tasks that show no shortlist.
        seeds_per_person: The most seeds in one hand. None for all.
        raised: The texts for which more labels were bought, each with the number that it is to reach.
        departed: Those who get nothing more.
        stint: How many items a guest who joins now is to get, seeds included. 0 without guests.
    """

    texts: tuple[str, ...]
    seeds: frozenset[str] = frozenset()
    labels_per_text: int = 1
    budget: int | None = None
    sample: float = 0
    sampled: Mapping[str, int] = field(default_factory=dict)
    blind: float = 0
    seeds_per_person: int | None = None
    raised: Mapping[str, int] = field(default_factory=dict)
    departed: frozenset[str] = frozenset()
    stint: int = 0

    @classmethod
    def of(cls, study: StudyFile, material: Material, plan: Plan) -> Self:
        """The stock of a planned study. Its training sentences are no part of it."""
        is_adaptive = study.design == "adaptive"
        return cls(
            texts=tuple(shuffled(material.texts.keys() - plan.items("training"), plan.name, "deal")),
            seeds=frozenset(material.seeds),
            labels_per_text=plan.labels_per_text,
            budget=plan.budget,
            sample=study.sample if is_adaptive else 0,
            sampled=plan.sample,
            blind=0 if is_adaptive else study.blind,
            seeds_per_person=study.seeds_per_person,
            raised=plan.raised,
            departed=frozenset(plan.departed),
            stint=_stint(study, material, plan),
        )

    @cached_property
    def keys(self) -> frozenset[str]:
        return self.seeds.union(self.texts)


def _stint(study: StudyFile, material: Material, plan: Plan) -> int:
    if not (study.guests and study.places):
        return 0
    share = math.ceil((plan.budget or plan.texts * plan.labels_per_text) / (study.places + len(study.annotators)))
    seeds = study.seeds_per_person or math.ceil(share * SEED_SHARE / (1 - SEED_SHARE))
    # One to spare, as the last texts may be ones that a guest has had.
    return study.guests.answers or share + (0 if plan.budget else min(seeds, len(material.seeds)) + 1)


def draw_sample(texts: Sequence[str], share: float, budget: int, at_least: int = 0) -> dict[str, int]:
    """The first of the texts, which are in a random order, each with its number of blind labels."""
    # A budget that the texts could never use must not make the whole study blind.
    left = max(round(share * min(budget, DEFAULT_LABELS_PER_TEXT * len(texts))), at_least)
    labels = {}
    for key in texts:
        if left <= 0:
            break
        labels[key] = DEFAULT_LABELS_PER_TEXT if int(fingerprint(key), 16) % _SHARED_ONE_IN == 0 else 1
        left -= labels[key]
    return labels


class Dealer:
    """Adds items to people's hands, and takes them back. The hands are changed in place.

    Args:
        stock: What there is to deal.
        hands: Everyone's work so far, named annotators and guests alike. A hand's `items` are those that it has
            answered, skipped or still holds.
        wanted: The items that need more than `labels_per_text`, or need it first: the most urgent first, each with
            the number of labels that it is to reach.
        random: Decides where seeds and blind tasks fall. By default nobody can foretell it.

    >>> dealer = Dealer(Stock(("x", "y", "z"), labels_per_text=2))
    >>> [dealer.deal(dealer.hand(person, "default"), 2) for person in ("ann", "ben", "cy")]
    [['x', 'y'], ['x', 'y'], ['z']]
    """

    def __init__(
        self, stock: Stock, hands: Iterable[Batch] = (), wanted: Mapping[str, int] = {}, random: Random | None = None
    ) -> None:
        self.stock, self.wanted = stock, wanted
        self.hands = {hand.annotator: hand for hand in hands}
        self.changed: set[str] = set()
        """The people whose hands must be stored again."""
        self._random = random or Random()
        self._labels: Counter[str] = Counter()
        self._sampled: Counter[str] = Counter()
        self._skips: Counter[str] = Counter()
        self.committed = self._committed_to_sample = 0
        """The answers that were given, or will be once every hand is worked through."""
        for hand in self.hands.values():
            self._skips.update(hand.skipped)
            self._count(hand, set(hand.items), 1)

    def hand(self, person: str, setup: str, *, on_page: bool = False) -> Batch:
        """Someone's hand, which for a newcomer is empty. `on_page` is for those who label on the backend's page."""
        if person not in self.hands:
            self.hands[person] = Batch(annotator=person, stage="work", setup=setup, on_page=on_page)
            self.changed.add(person)
        return self.hands[person]

    def deal(self, hand: Batch, count: int, *, length: int | None = None, seen: Collection[str] = ()) -> list[str]:
        """Add up to `count` items to a hand, and return them. Fewer mean that there is no more for this person now.

        Args:
            hand: Whose. Its `blind` and `sampled` tell how each item is to be shown and marked.
            count: How many.
            length: How many items this person is to get in all, if that is known. Their seeds are then
                spread over them.
            seen: Items that they have met outside this hand, and must not meet again.
        """
        had, dealt = {*hand.items, *seen}, list[str]()
        sample, others = self._sample_for(had), self._others_for(had)
        seeds = len(self.stock.seeds.intersection(hand.items))
        while len(dealt) < count and self._has_money and hand.annotator not in self.stock.departed:
            is_behind = self._committed_to_sample < _SAMPLE_LEAD * self.stock.sample * (self.committed + 1)
            if seed := self._seed_for(hand, had, seeds, length):
                key, source = seed, None
            else:
                queues = (sample, others) if is_behind else (others, sample)
                key, source = next(((key, queue) for queue in queues for key in queue), ("", None))
                if not key:
                    break
            seeds += key in self.stock.seeds
            self._give(hand, key, is_sampled=source is sample, is_seed=source is None)
            had.add(key)
            dealt.append(key)
        return dealt

    def has_work_for(self, seen: Collection[str] = ()) -> bool:
        """Whether someone who has met these items could be dealt a text now."""
        return self._has_money and self.has_text_for(set(seen))

    def has_text_for(self, seen: set[str]) -> bool:
        """The same, whatever is left of the budget."""
        return any(self._sample_for(seen)) or any(self._others_for(seen))

    def skip(self, hand: Batch, keys: Iterable[str]) -> None:
        """Record what someone skipped, in place of what was recorded. A skip costs nothing, and goes to another."""
        if (now := set(keys).intersection(hand.items)) != hand.skipped:
            self._count(hand, now - hand.skipped, -1)
            answered_after_all = hand.skipped - now
            self._skips.subtract(hand.skipped)
            self._skips.update(now)
            hand.skipped = now
            self._count(hand, answered_after_all, 1)
            self.changed.add(hand.annotator)

    def take_back(self, hand: Batch, keys: Iterable[str]) -> None:
        """Return items to the pool that their holder has neither answered nor skipped."""
        if held := set(keys).intersection(hand.items) - hand.skipped:
            self._count(hand, held, -1)
            hand.withdraw(held)
            self.changed.add(hand.annotator)

    def restore(self, hand: Batch, keys: Iterable[str]) -> None:
        """Count items that someone answered although their hand lacks them, as when they were just taken back."""
        if late := set(keys).difference(hand.items) & self.stock.keys:
            hand.add(sorted(late))
            self._count(hand, late, 1)
            self.changed.add(hand.annotator)

    @property
    def _has_money(self) -> bool:
        return self.stock.budget is None or self.committed < self.stock.budget

    def _count(self, hand: Batch, keys: set[str], step: int) -> None:
        keys = keys - hand.skipped
        sampled = keys & hand.sampled & self.stock.sampled.keys()
        for counter, counted in ((self._labels, keys), (self._sampled, sampled)):
            (counter.update if step > 0 else counter.subtract)(counted)
        self.committed += step * len(keys)
        self._committed_to_sample += step * len(sampled)

    def _give(self, hand: Batch, key: str, *, is_sampled: bool, is_seed: bool) -> None:
        # Seeds are blind as often as texts are, so that blindness does not tell them apart.
        chance = self.stock.blind + (self.stock.sample if is_seed else 0)
        is_blind = hand.setup != NO_SHORTLIST and (is_sampled or self._random.random() < chance)
        if key in hand.withdrawn and key not in hand.blind and hand.setup != NO_SHORTLIST:
            is_blind = is_sampled = False  # Its shortlist may have been on their screen before it was taken back.
        (hand.blind.add if is_blind else hand.blind.discard)(key)
        (hand.sampled.add if is_sampled else hand.sampled.discard)(key)
        hand.add([key])
        self._count(hand, {key}, 1)
        self.changed.add(hand.annotator)

    def _is_open(self, key: str, had: set[str]) -> bool:
        return key not in had and self._skips[key] < SKIPS_TO_GIVE_UP

    def _sample_for(self, had: set[str]) -> Iterator[str]:
        for key, labels in self.stock.sampled.items():
            if self._sampled[key] < labels and self._is_open(key, had):
                yield key

    def _others_for(self, had: set[str]) -> Iterator[str]:
        stock = self.stock
        for key, labels in chain(stock.raised.items(), self.wanted.items()):
            if self._labels[key] < labels and key in stock.keys and self._is_free(key) and self._is_open(key, had):
                yield key
        # Else the last guest would be left with texts that each lack several labels, and could give only one.
        last = stock.texts[-_STINTS_IN_ROUNDS * stock.stint :] if stock.stint else ()
        first = zip(islice(stock.texts, len(stock.texts) - len(last)), repeat(stock.labels_per_text))
        in_rounds = ((key, labels) for labels in range(1, stock.labels_per_text + 1) for key in last)
        for key, labels in chain(first, in_rounds):
            if self._labels[key] < labels and self._is_free(key) and self._is_open(key, had):
                yield key

    def _is_free(self, key: str) -> bool:
        """The sample's texts are kept for it until it has had them, as whoever has seen one is lost to it."""
        return self._sampled[key] >= self.stock.sampled.get(key, 0)

    def _seed_for(self, hand: Batch, had: set[str], seeds: int, length: int | None) -> str | None:
        """Any task may be a seed, the more likely the further the hand is behind. None comes where no text would."""
        stock, place = self.stock, len(hand.items)
        most = stock.seeds_per_person or (max(round(SEED_SHARE * length), 1) if length else len(stock.seeds))
        if length:
            chance = (most - seeds) / max(length - place, 1)
        else:
            chance = SEED_SHARE + (SEED_SHARE * place - seeds) / _SEED_HORIZON
        if seeds >= most or self._random.random() >= chance or not self.has_text_for(had):
            return None
        left = sorted(stock.seeds - had)
        return self._random.choice(left) if left else None
