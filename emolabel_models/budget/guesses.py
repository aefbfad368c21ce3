"""Cross-fitting: a ranker's chances for every text, from a fit that never saw that text's votes.

Texts without votes are dealt to the folds too, and are not scored by all fits together. So a sampled text is scored
just as any other is, and what the sample shows of the model holds for the corpus.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import batched
from zlib import crc32

import numpy as np
import pandas as pd

from emolabel_config.kinds import Kind
from emolabel_config.schemes import Scheme
from emolabel_models.encoders import language_notice
from emolabel_models.rankers import Examples, RankerSpec, fit_ranker, needs_labels
from emolabel_models.rankers.examples import clean_texts
from emolabel_models.rankers.own_words import own_words
from emolabel_models.votes.cells import MISSING, Codes, Floats, named, totals
from emolabel_models.votes.votes import Votes

FOLDS = 5
# More answers than this would slow the fits and teach them little.
_MOST_EXAMPLES = 10_000
_ADAPTATION_TEXTS, _TEXTS_AT_ONCE, _LARGE_CORPUS = 2_000, 4_096, 20_000

type Advance = Callable[[int, int], None]


@dataclass(frozen=True, eq=False)
class Guesses:
    items: Sequence[str]
    labels: tuple[str, ...]
    chances: Floats
    """By item and label, as `label_scores` gives them. A text that is blank or cannot be read has NaN."""
    kind: Kind

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.items, dtype=object)

    def rows(self, items: Sequence[str]) -> Codes:
        """Where each of these `items` is, or MISSING."""
        return self._index.get_indexer(pd.Index(items, dtype=object))

    def about(self, items: Sequence[str], labels: Sequence[str]) -> Floats:
        """The chances for these `items` and `labels`, with NaN for any that was not guessed at."""
        columns = [self.labels.index(label) if label in self.labels else MISSING for label in labels]
        rows = self.rows(items)
        known = (rows[:, None] != MISSING) & (np.array(columns) != MISSING)
        return np.where(known, self.chances[rows][:, columns], np.nan)


def guess_answers(
    texts: Mapping[str, str],
    votes: Votes | None,
    scheme: Scheme,
    spec: RankerSpec,
    advance: Advance = lambda steps, total: None,
) -> Guesses:
    """Score every text by a ranker that has learned from the votes on other texts.

    Args:
        texts: By item. Any part of a corpus will do, and votes on items that are not in it are not learned from.
        votes: The answers so far, if there are any.
        scheme: The labels.
        spec: The ranker, and the kind of answer. Without labels, `default` stands in for one that needs some.
        advance: Is told how many more texts are done, and of how many.
    """
    codes, found = pd.factorize(np.array(clean_texts(texts.values()), dtype=object))
    distinct: list[str] = found.tolist()
    examples = Examples.collect(scheme, []) if votes is None or spec.is_saved else _examples(texts, votes, scheme)
    folds = _folds(distinct) if len(examples) else np.zeros(len(distinct), dtype=np.intp)
    example_folds, corpus = _folds(examples.texts), distinct[:: 1 + len(distinct) // _ADAPTATION_TEXTS]
    chances = np.full((len(distinct), len(scheme.names)), np.nan)
    for fold in np.unique(folds):
        training = examples.select(example_folds != fold)
        is_lacking = needs_labels(spec.model) and not len(training.labelled())
        own = spec.model_copy(update={"model": "default"}) if is_lacking else spec
        ranker = fit_ranker(own, scheme, training, corpus, quick=len(distinct) > _LARGE_CORPUS)
        columns = [ranker.scheme.names.index(name) for name in scheme.names]
        for rows in map(list, batched(np.flatnonzero((folds == fold) & (found != "")).tolist(), _TEXTS_AT_ONCE)):
            given = [distinct[row] for row in rows]
            chances[rows] = ranker.label_scores(given)[:, columns]
            # Asking takes a pass over the words, and otherwise the answer is known.
            if language_notice() or ranker.name == "column":
                chances[np.array(rows)[~ranker.readable(given)]] = np.nan
            advance(len(rows), len(distinct))
    return Guesses(list(texts), scheme.names, chances[codes], spec.answer)


def _folds(texts: list[str]) -> Codes:
    """By the words alone, so that copies of a text share a fold."""
    return np.array([crc32(own_words(text).encode()) % FOLDS for text in texts], dtype=np.intp)


def _examples(texts: Mapping[str, str], votes: Votes, scheme: Scheme) -> Examples:
    """An item's votes share its weight, which grows a little with their number."""
    count = totals(votes.item)[votes.item]
    words = named(votes.item, [texts.get(item, "") for item in votes.items])
    table = pd.DataFrame({"text": words, "answer": votes.spelt("answer"), "weight": count**-0.75})
    alike = table.groupby(["text", "answer"], as_index=False)["weight"].sum()
    examples = Examples.collect(scheme, alike["text"], alike["answer"], alike["weight"])
    return examples.in_order().select(slice(_MOST_EXAMPLES))
