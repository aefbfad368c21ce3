"""Answers that are numbers: an intensity for each emotion, or a rating on each scale.

The long table has a column for each, such as `intensity_anger` or `rating_valence`. Where one cell must hold a whole
answer, as a seed's does, it reads `anger=2|fear=1`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from emolabel_config.answer import NO_EMOTION, Answer, join_labels, split_labels
from emolabel_config.emotions import known_emotion, label_key
from emolabel_config.errors import EmoLabelError
from emolabel_config.kinds import Kind
from emolabel_models.phrases import listed
from emolabel_models.votes.cells import NO, NO_VALUE, YES, Codes, Floats, Mask, as_text, factorize, named

type LevelKind = Literal["intensities", "ratings"]

_PREFIXES: dict[LevelKind, str] = {"intensities": "intensity_", "ratings": "rating_"}
NUMBER = re.compile(r"[-+]?(?:[0-9]{0,15}[.,][0-9]+|[0-9]{1,15})(?:e-[0-9]+)?")
_WITH_NUMBER = re.compile(rf"(?:(.*?)\s*[=:]\s*)?({NUMBER.pattern})")
RATED = "rated"
"""Stands in for the label of an answer that only its numbers can spell."""
_LARGEST = 1e15


@dataclass(frozen=True, eq=False)
class Levels:
    """Each array has a row for each emotion or scale, and NaN where it was not rated."""

    kind: LevelKind
    names: tuple[str, ...]
    given: Floats
    """A column for each vote."""
    seed: Floats
    """A column for each item. `gold` and `decision` are alike."""
    gold: Floats
    decision: Floats

    @cached_property
    def span(self) -> Floats:
        """From each scale's lowest rating to its highest. Intensities share one scale, which starts at 0."""
        lowest, highest = np.fmin.reduce(self.given, axis=1), np.fmax.reduce(self.given, axis=1)
        span = highest - lowest if self.kind == "ratings" else np.full(len(highest), np.fmax.reduce(highest))
        return np.where(span > 0, span, 1)

    def scaled(self, numbers: Floats) -> Floats:
        """`numbers` as shares of each scale's range, so that scales can be added up."""
        return numbers / self.span[:, None]

    @cached_property
    def whole(self) -> bool:
        """Whether all ratings are whole numbers."""
        return not any((row > np.floor(row)).any() for row in self.given)

    def near(self, one: Iterable[Floats], other: Iterable[Floats]) -> Mask:
        """Whether two answers are within a quarter of the range, in whole steps, on every scale that both rate."""
        reach = np.round(self.span / 4) if self.whole else self.span / 4
        far = [np.abs(first - second) > limit for first, second, limit in zip(one, other, reach, strict=True)]
        near: Mask = ~np.logical_or.reduce(far)
        return near

    def spelt(self, numbers: Floats) -> NDArray[np.object_]:
        """Each column of `numbers` as one cell, which is empty where nothing is rated."""
        return spell_answers(numbers, self.names, self.kind, bare=self.kind == "ratings" and len(self.names) == 1)


def level_answers(numbers: Floats, names: Sequence[str], kind: Kind) -> tuple[Codes, list[Answer | None]]:
    """What a table with a column for each emotion or scale says: each row's code, and the answer of each code.

    An emotion at 0 is no part of an answer. What was not rated has the level NaN, and a blank row is None.

    Args:
        numbers: What `read_levels` made of those columns.
        names: The emotion or scale of each.
        kind: The kind of answer.
    """
    pattern, examples = patterns(numbers)
    return pattern, [
        None
        if np.isnan(row).all()
        else Answer({name: level for name, level in zip(names, row, strict=True) if level or kind == "ratings"})
        for row in numbers[:, examples].T.tolist()
    ]


def spell_answers(numbers: Floats, names: Sequence[str], kind: Kind, bare: bool = False) -> NDArray[np.object_]:
    """The `level_answers` of these `numbers`, `names` and `kind`, as one cell for each row.

    A `bare` cell is just the number of a single scale.

    >>> spell_answers(np.array([[2, 0, np.nan], [np.nan, 0, np.nan]]), ["anger", "fear"], "intensities").tolist()
    ['anger=2', 'neutral', '']
    """

    def spelt(answer: Answer) -> str:
        rated = {name: level for name, level in answer.items() if level == level}
        if bare:
            return as_text(rated[names[0]])
        return spell_levels(rated) if kind in _PREFIXES else str(Answer(n for n in rated if rated[n] > 0))

    pattern, answers = level_answers(numbers, names, kind)
    return named(pattern, ["" if answer is None else spelt(answer) for answer in answers])


def level_column(kind: LevelKind, name: str) -> str:
    """The long table's heading for the emotion or scale `name`, in answers of this `kind`."""
    return _PREFIXES[kind] + name


def level_columns(table: pd.DataFrame) -> tuple[LevelKind, dict[str, str]] | None:
    """The kind of a long `table` of levels, and by column its emotions or scales. None for a table of labels."""
    for kind, prefix in _PREFIXES.items():
        names = {column: column.removeprefix(prefix) for column in table.columns if column.startswith(prefix)}
        if names and "label" not in table:
            return kind, names
    return None


def spell_levels(answer: Mapping[str, float]) -> str:
    """An `answer` with levels as one cell.

    >>> spell_levels({"anger": 2, "fear": 1.0}), spell_levels({})
    ('anger=2|fear=1', 'neutral')
    """
    return join_labels(f"{name}={as_text(level)}" for name, level in answer.items()) or NO_EMOTION


def parse_levels(cell: str, names: Sequence[str], kind: LevelKind) -> list[float] | None:
    """A number for each name, or None for a blank. It is NaN for a scale left out, or an emotion given no level.

    Args:
        cell: What `spell_levels` wrote. Emotions may also stand alone, and so may the number of a single scale.
        names: The emotions or scales.
        kind: The kind of answer.

    >>> parse_levels("Fear: 2 | joy", ["anger", "fear", "joy"], "intensities")
    [0.0, 2.0, nan]
    """
    if label_key(cell) in NO_VALUE:
        return None
    places = {known_emotion(name) or "": place for place, name in enumerate(names) if known_emotion(name)}
    places |= {label_key(name): place for place, name in enumerate(names)} | ({"": 0} if len(names) == 1 else {})
    numbers = [0.0 if kind == "intensities" else np.nan] * len(names)
    for part in split_labels(re.sub(r";|,(?![0-9])", "|", cell) if "," not in "".join(names) else cell):
        found = None if label_key(part) in places else _WITH_NUMBER.fullmatch(part)
        name, level = (found[1] or "", _number(found[2])) if found else (part, np.nan)
        place = places.get(label_key(name), places.get(known_emotion(name) or label_key(name)))
        if place is not None and (found or kind == "intensities"):
            numbers[place] = level
        elif kind == "ratings" or not Answer([name]).is_neutral:
            example = spell_levels(dict(zip(names, (2, 1), strict=False)))
            raise EmoLabelError(f"{cell!r} is no answer on {listed(names)}. Write it as in {example}.")
    return numbers


def read_levels(table: pd.DataFrame, columns: Sequence[str]) -> Floats:
    """These `columns` of a `table` as numbers, a row for each, with NaN for a gap."""
    numbers = np.empty((len(columns), len(table)))
    for row, name in zip(numbers, columns, strict=True):
        column = table[name]
        if pd.api.types.is_numeric_dtype(column):
            row[:] = column.to_numpy(float, na_value=np.nan)
        else:
            codes, texts = factorize(column)
            np.take([_number(text) for text in texts], codes, out=row, mode="clip")
        if (faulty := np.abs(row) > _LARGEST).any():
            cell = as_text(column.iloc[int(faulty.argmax())])
            raise EmoLabelError(f"{cell!r} under {name} is no rating. Write a number there, or leave the cell empty.")
    return numbers


def patterns(numbers: Floats | Mask) -> tuple[Codes, Codes]:
    """A code for each column of `numbers`, which equal columns share, and one column with each code."""
    key, size = np.zeros(numbers.shape[1], dtype=np.intp), 1
    for row in numbers:
        codes, values = (row, (0, 1)) if row.dtype == bool else pd.factorize(row, use_na_sentinel=False)
        if size * len(values) >= 2**62:
            key, size = pd.factorize(key)[0], len(key)
        key *= len(values)
        key += codes
        size *= len(values)
    pattern, distinct = pd.factorize(key)
    examples = np.empty(len(distinct), dtype=np.intp)
    examples[pattern] = np.arange(len(pattern))
    return pattern, examples


def _number(text: str) -> float:
    """NaN for a gap, 1 and 0 for a tick and its absence, and infinity for what is no number."""
    if (key := label_key(text)) in YES | NO:
        return float(key in YES)
    try:
        return np.nan if key in NO_VALUE else float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return np.inf
