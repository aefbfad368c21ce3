"""Labels from elsewhere, such as a large language model's, as a ranker: `column:NAME` and `default+column:NAME`.

The column is evidence and never truth: people's labels teach how far to believe each thing that it says. Its cells
travel with the texts, by `with_cells`.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.schemes import Scheme
from emolabel_models.encoders.encoder import Vectors
from emolabel_models.rankers.base import Ranker
from emolabel_models.rankers.default.ranker import DefaultRanker, Reading
from emolabel_models.rankers.examples import Examples, Floats, Mask
from emolabel_models.rankers.own_words import COLUMN_MARK, CONTEXT_MARK, cell_of, own_words, with_cells
from emolabel_models.tables.columns import column_named
from emolabel_models.votes.answers import split_answers
from emolabel_models.votes.cells import NO_VALUE, as_text
from emolabel_models.votes.columns import own_name

# Before any label is seen, the column is taken to be right this often, with the weight of this many examples.
USUAL_ACCURACY, PRIOR_EXAMPLES = 0.7, 4
# Beside the default ranker's sources. It is large, so that labels can move its weight as far as a column deserves.
EVIDENCE, WEIGHT = 8.0, 0.3
MOST_WORDINGS, WORDING_SCALE = 100, 0.4


@lru_cache(maxsize=10_000)
def _wordings(cell: str, scheme: Scheme) -> tuple[str, ...]:
    """What a cell says, in the scheme's spelling where it has a label for that. Levels are left out, and 0 is no."""
    same_emotion = {known_emotion(name): name for name in scheme.names if known_emotion(name)}
    parts = [part.partition("=") for part in split_answers([cell], scheme)[0]]
    keys = [label_key(name).strip("\"'*. ") for name, _, level in parts if level.strip() != "0"]
    found = (scheme.find(key) or same_emotion.get(known_emotion(key), key) for key in keys)
    return tuple(wording for wording in found if wording in scheme.names or wording not in NO_VALUE)


def with_field(text: str | None, fields: Mapping[Any, object], column: str) -> str | None:
    """A `text` with its cell of this `column`, from the `fields` of its task or its row. A missing one is blank."""
    found = column_named(list(fields), [own_name(column), column])
    return text and with_cells(text, {column: as_text(fields[found]) if found else ""})


def _marks(said: list[tuple[str, ...]], wordings: list[str]) -> Vectors:
    """By text, 1 for each of the `wordings` that it has."""
    rows = {each: [wording in each for wording in wordings] for each in set(said)}
    return np.array([rows[each] for each in said], np.float32).reshape(len(said), len(wordings))


def _commonest(said: list[tuple[str, ...]], scheme: Scheme) -> list[str]:
    """The scheme's labels, and then the column's own words, which labels may give a meaning."""
    counts = Counter(wording for each in said for wording in each if wording not in scheme.names)
    return [*scheme.names, *sorted(counts, key=lambda wording: (-counts[wording], wording))[:MOST_WORDINGS]]


@dataclass(eq=False)
class ColumnRanker(Ranker):
    """Goes by the column alone: how often people gave each label where it said the same.

    Args:
        scheme: The labels to rank.
        column: The column's name.

    >>> ColumnRanker(column="llm").predict([with_cells("Thank you!", {"llm": "Angry"})]).tolist()
    ['anger']
    """

    name = "column"

    column: str = ""

    def _own_words(self, texts: list[str]) -> list[str]:
        return [cell_of(text, self.column) for text in texts]

    def readable(self, texts: list[str]) -> Mask:
        """A blank cell, or one that means nothing yet, gives no shortlist."""
        return np.asarray(self.ensure_fitted()._marks(self._own_words(texts)).any(axis=1))

    def _marks(self, cells: list[str]) -> Vectors:
        return _marks([_wordings(cell, self.scheme) for cell in cells], self.wordings_)

    def _learn(self, examples: Examples) -> None:
        labelled, size = examples.labelled(), len(self.scheme.names)
        self.wordings_ = _commonest([_wordings(cell, self.scheme) for cell in labelled.texts], self.scheme)
        marks, given = self._marks(labelled.texts), np.eye(size)[labelled.targets] * labelled.weights[:, None]
        counts = (marks / marks.sum(axis=1, keepdims=True).clip(min=1)).T @ given
        self.shares_: Floats = (given.sum(axis=0) + 1) / (given.sum() + size)
        right = (np.trace(counts) + PRIOR_EXAMPLES * USUAL_ACCURACY) / (counts[:size].sum() + PRIOR_EXAMPLES)
        named = np.eye(len(self.wordings_), size)
        others = self.shares_ * (1 - named)
        usual = right * named + (1 - right * named.sum(axis=1, keepdims=True)) * others / others.sum(1, keepdims=True)
        self.chances_: Floats = (counts + PRIOR_EXAMPLES * usual) / (counts.sum(axis=1, keepdims=True) + PRIOR_EXAMPLES)

    def _scores(self, texts: list[str]) -> Floats:
        marks = self._marks(texts)
        count = marks.sum(axis=1, keepdims=True)
        return np.where(count > 0, np.vecmat(marks, self.chances_) / count.clip(min=1), self.shares_)


@dataclass(eq=False)
class CombinedRanker(DefaultRanker):
    """The default ranker, with the column as one more source of evidence.

    Args:
        scheme: The labels to rank.
        encoder: As for the default ranker.
        column: The column's name.
    """

    name = "default+column"
    source_weights = (*(0.6 * weight for weight in DefaultRanker.source_weights), WEIGHT)

    column: str = ""

    def _own_words(self, texts: list[str]) -> list[str]:
        # The cell goes where a context would, so that nothing takes it for the writer's words.
        words = (CONTEXT_MARK.join(own_words(text, True).partition(CONTEXT_MARK)[::2]) for text in texts)
        return [f"{own}{COLUMN_MARK}{cell_of(text, self.column)}" for own, text in zip(words, texts, strict=True)]

    def _said(self, texts: list[str]) -> list[tuple[str, ...]]:
        return [_wordings(text.partition(COLUMN_MARK)[2], self.scheme) for text in texts]

    def _learn(self, examples: Examples) -> None:
        self.wordings_ = _commonest(self._said(examples.labelled().texts), self.scheme)
        super()._learn(examples)

    def _trust(self) -> Vectors:
        return np.vstack([super()._trust(), np.ones(len(self.scheme.names))], dtype=np.float32)

    def read(self, texts: list[str]) -> Reading:
        found = super().read([text.partition(COLUMN_MARK)[0] for text in texts])
        marks = _marks(self._said(texts), self.wordings_) * found.is_read[:, None]
        return found._replace(
            vectors=np.hstack([found.vectors, WORDING_SCALE * marks]),
            evidence=np.hstack([found.evidence, EVIDENCE * marks[:, None, : len(self.scheme.names)]]),
        )
