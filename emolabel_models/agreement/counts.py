"""How many votes each answer got on each item. Only the pairs that occur are kept, so work is linear."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from emolabel_models.votes.cells import Codes, Floats, Mask, occurrences, totals


@dataclass(frozen=True, eq=False)
class Counts:
    item: Codes
    """Ascending. With `answer` and `count`, it has an entry for each answer that an item was given."""
    answer: Codes
    count: Floats
    weight: Floats
    """For each item, how many alike it stands for."""
    answer_count: int

    @classmethod
    def of(cls, item: Codes, answer: Codes, answer_count: int) -> Counts:
        """Count votes, given each one's `item` and its `answer`, one of `answer_count`."""
        cells, count = occurrences(item * answer_count + answer)
        item, answer = np.divmod(cells, answer_count)
        item = np.cumsum(np.diff(item, prepend=-1) > 0) - 1  # Items with no vote here get no number.
        return cls(item, answer, count.astype(float), np.ones(item[-1] + 1), answer_count)

    @cached_property
    def size(self) -> Floats:
        """Each item's number of votes."""
        return self.by_item(self.count)

    @cached_property
    def pairable(self) -> Floats:
        """Each item's weight, and 0 where a lone vote can agree with nothing."""
        return self.weight * (self.size > 1)

    @cached_property
    def agreeing_pairs(self) -> Floats:
        """For each item, the ordered pairs of votes that are the same."""
        return self.by_item(self.count * (self.count - 1))

    def by_item(self, values: Floats) -> Floats:
        return totals(self.item, values, len(self.weight))

    def by_answer(self, values: Floats) -> Floats:
        return totals(self.answer, values, self.answer_count)

    def differing_pairs(self) -> Iterator[tuple[Codes, Codes]]:
        """Batches of two entries of one item. Each pair of different answers comes once."""
        first, gap = np.arange(len(self.item)), 1
        items = np.append(self.item, -1)
        while len(first := first[items[first + gap] == items[first]]):
            yield first, first + gap
            gap += 1

    def coincidences(self) -> Floats:
        """Krippendorff's matrix: how often each two answers met on an item, each vote counting once."""
        share = self.weight[self.item] / np.maximum(self.size[self.item] - 1, 1)
        matrix = np.zeros((self.answer_count, self.answer_count))
        for first, second in self.differing_pairs():
            meetings = self.count[first] * self.count[second] * share[first]
            np.add.at(matrix, (self.answer[first], self.answer[second]), meetings)
        return matrix + matrix.T + np.diag(self.by_answer(self.count * (self.count - 1) * share))

    def for_one_label(self, includes: Mask) -> Counts:
        """Yes and no, where `includes` tells which answers are a yes."""
        entries = np.flatnonzero(includes[self.answer])
        yes = totals(self.item[entries], self.count[entries], len(self.weight))
        return Counts.of_yes(yes.astype(np.intp), self.size.astype(np.intp))

    @classmethod
    def of_yes(cls, yes: Codes, size: Codes) -> Counts:
        """Yes and no, from each item's `size` in votes and how many say `yes`. Items that are alike are merged."""
        base = size.max() + 1
        patterns, weight = occurrences(size * base + yes)
        size, yes = np.divmod(patterns[patterns > 0], base)
        count = np.column_stack([size - yes, yes]).astype(float)
        item, answer = np.nonzero(count)
        return cls(item, answer, count[item, answer], weight[patterns > 0].astype(float), 2)
