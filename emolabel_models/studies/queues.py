"""The queues of those who label in Label Studio, where work is dealt on demand: kept full, and never stranded.

Label Studio shows a project's tasks in order, so the first of a queue may be on its owner's screen.
"""

from collections.abc import Collection, Mapping

from emolabel_models.studies.dealer import Dealer
from emolabel_models.studies.plan import Batch, Work

AHEAD = 36
IDLE_SECONDS = 600
# Tasks are added a dozen at a time, as each import costs Label Studio the same.
_REFILL_AT = 24
_RUNNING_LOW = 6
# Someone at work may be this far ahead of the answers that have reached us.
_IN_REACH = 3


class Queues:
    """One look at everyone's queue. It changes the dealer's hands.

    Args:
        dealer: With everyone's hands.
        hands: Those whose owners have a project.
        work: What is done, with who has seen what.
        answered_at: By hand, when its owner last answered or skipped.
        now: On the same clock, in seconds.
    """

    def __init__(
        self, dealer: Dealer, hands: Collection[Batch], work: Work, answered_at: Mapping[str, float], now: float
    ) -> None:
        self._dealer, self._answered_at, self._now = dealer, answered_at, now
        for hand in hands:
            dealer.restore(hand, {*work.labelled.get(hand.name, ()), *work.skipped.get(hand.name, ())})
            dealer.skip(hand, work.skipped.get(hand.name, ()))
        self._queues = {hand.annotator: work.waiting(hand) for hand in hands}
        for hand in hands:
            was_offered_more = 0 < self._last_answer(hand) < hand.waiting_since
            if self._queue(hand) and self._is_idle(hand) and not (was_offered_more or self._has_quit(hand)):
                hand.quit_at = now
                dealer.changed.add(hand.annotator)
        self._hands = sorted(hands, key=self._promise, reverse=True)
        self._seen: dict[str, set[str]] = {hand.annotator: set() for hand in hands}
        for key, people in work.seen_by.items():
            for person in people & self._seen.keys():
                self._seen[person].add(key)

    def top_up(self, *, with_guests: bool = False) -> None:
        """Fill each queue from the pool and, when that is empty, from the queues of others."""
        dealer, stock = self._dealer, self._dealer.stock
        for hand in self._hands:
            queue, seen = self._queue(hand), self._seen[hand.annotator]
            is_gone = hand.annotator in stock.departed
            self._take(hand, [key for key in queue if is_gone or key in seen or key not in stock.keys])
        while stock.budget is not None and dealer.committed > stock.budget and any(self._queues.values()):
            longest = max(self._hands, key=lambda hand: len(self._queue(hand)))
            self._take(longest, self._queue(longest)[-1:])
        present = [hand for hand in self._hands if hand.annotator not in stock.departed]
        for hand in present:
            if self._wants(hand, _REFILL_AT):
                self._deal(hand, AHEAD - len(self._queue(hand)))
        for hand in present:
            if self._wants(hand, _RUNNING_LOW):
                self._take_over(hand)
        if with_guests and not dealer.has_work_for():
            for hand in filter(self._is_idle, present):
                self._take(hand, self._queue(hand)[1:])

    def _queue(self, hand: Batch) -> list[str]:
        return self._queues[hand.annotator]

    def _last_answer(self, hand: Batch) -> float:
        return self._answered_at.get(hand.name, 0)

    def _has_quit(self, hand: Batch) -> bool:
        return hand.quit_at > self._last_answer(hand)

    def _is_idle(self, hand: Batch) -> bool:
        return self._has_quit(hand) or self._now - max(self._last_answer(hand), hand.waiting_since) >= IDLE_SECONDS

    def _promise(self, hand: Batch) -> tuple[bool, float]:
        """Who is likelier to do a task. The last ones only move up this order, and so come to rest."""
        return not self._has_quit(hand), self._last_answer(hand)

    def _wants(self, hand: Batch, level: int) -> bool:
        """Someone who is away needs only something to come back to: an answer tells that they are back."""
        return len(self._queue(hand)) <= (0 if self._is_idle(hand) else level)

    def _deal(self, hand: Batch, count: int) -> None:
        queue = self._queue(hand)
        dealt = self._dealer.deal(hand, count, seen=self._seen[hand.annotator])
        if dealt and not queue:
            hand.waiting_since = self._now
        queue += dealt

    def _take(self, hand: Batch, keys: list[str]) -> None:
        self._dealer.take_back(hand, keys)
        self._queues[hand.annotator] = [key for key in self._queue(hand) if key not in keys]

    def _take_over(self, taker: Batch) -> None:
        """Move tasks one at a time, from the ends of other queues."""
        had = {*taker.items, *self._seen[taker.annotator]}
        is_nearly_dry = len(self._queue(taker)) <= _IN_REACH
        # Someone who is away keeps a few tasks to come back to, for as long as others can spare them.
        kept = {
            giver.annotator: _RUNNING_LOW * (not is_nearly_dry or len(self._queue(giver)) > 2 * _RUNNING_LOW)
            for giver in self._hands
            if self._is_idle(giver) and self._promise(giver) < self._promise(taker)
        }
        givers = [giver for giver in self._hands if self._is_idle(giver) or not self._has_quit(taker)]

        def spare(giver: Batch) -> list[str]:
            queue = self._queue(giver)
            if giver.annotator in kept:
                return queue[kept[giver.annotator] :]
            return queue[_IN_REACH:] if len(queue) > len(self._queue(taker)) + 1 else []

        while len(self._queue(taker)) < AHEAD:
            # Where only money is short, any task that is given up pays for one that the taker has not seen.
            needs_money = self._dealer.has_text_for(had)
            givers.sort(key=lambda giver: (giver.annotator in kept, len(self._queue(giver))), reverse=True)
            offers = (
                (giver, key)
                for giver in givers
                for key in reversed(spare(giver))
                if needs_money or (key not in had and key not in self._dealer.stock.seeds)
            )
            if (offer := next(offers, None)) is None:
                return
            self._take(offer[0], [offer[1]])
            self._deal(taker, 1)
            had.update(self._queue(taker))
